"""The lock has wheels for every supported system. .ci/run also asks the index, which no test does."""

import runpy
from pathlib import Path

import pytest

from tests.rig import needs

WHEELS = runpy.run_path(str(Path(__file__).parents[2] / "packaging/wheels.py"))


def systems_without_a_wheel(packages, python=(3, 11)):
    found = {each.name: WHEELS["without_a_wheel"](packages, each, python) for each in WHEELS["SYSTEMS"]}
    return {name: missing for name, missing in found.items() if missing}


def test_every_locked_library_has_a_wheel_on_every_system():
    needs.program("uv", "pipx && pipx install uv")
    locked = WHEELS["locked"]()
    assert {"onnxruntime", "pipecat-ai", "pyinstaller"} <= {package["name"] for package in locked}
    for python in WHEELS["PYTHONS"]:
        assert systems_without_a_wheel(locked, python) == {}


@pytest.mark.parametrize(
    ("marker", "left_out"),
    [
        ("os_name != ''", ["macOS 13 on Intel", "macOS 13 on Apple silicon", "Linux ARM with glibc 2.36"]),
        ("'22.' not in platform_release", ["Linux ARM with glibc 2.36"]),
    ],
)
def test_a_wheel_for_a_later_system_does_not_count(marker, left_out):
    platforms = ["win_amd64", "macosx_14_0_universal2", "manylinux_2_34_x86_64", "manylinux_2_39_aarch64"]
    wheels = [{"name": f"qt-1-cp310-abi3-{platform}.whl"} for platform in platforms]
    package = {"name": "qt", "version": "1", "marker": marker, "wheels": wheels}
    assert systems_without_a_wheel([package]) == {name: ["qt 1"] for name in left_out}
