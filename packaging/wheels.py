"""Checks that Saywell installs on each supported system with no compiler.

uv run packaging/wheels.py          the versions in uv.lock, and those that `uv tool install` takes today
uv run packaging/wheels.py floors   prints each library's lowest version, where a later one is installed
"""

import argparse
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from packaging import tags

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PYTHONS = [(3, 11), (3, 12), (3, 13)]
PURE_SOURCE = {"docopt"}  # it has no wheel, and needs no compiler


@dataclass(frozen=True)
class System:
    name: str
    target: str  # as uv's --python-platform has it
    sys_platform: str
    machine: str
    macos: int = 0

    def markers(self, python: tuple[int, int]) -> dict[str, str]:
        return {
            "sys_platform": self.sys_platform,
            "platform_system": {"win32": "Windows"}.get(self.sys_platform, self.sys_platform.title()),
            "os_name": "nt" if self.sys_platform == "win32" else "posix",
            "platform_machine": self.machine,
            "platform_release": f"{self.macos + 9}.6.0" if self.macos else "10",
            "python_version": "{}.{}".format(*python),
            "python_full_version": "{}.{}.9".format(*python),
        }

    def wheel_tags(self, python: tuple[int, int]) -> set[tags.Tag]:
        if self.macos:
            platforms = list(tags.mac_platforms((self.macos, 0), self.machine))
        elif self.sys_platform == "linux":
            glibcs = ["1", "2010", "2014", *(f"_2_{minor}" for minor in range(37))]
            platforms = [f"manylinux{glibc}_{self.machine}" for glibc in glibcs]
        else:
            platforms = ["win_amd64"]
        abi = "cp{}{}".format(*python)
        return {*tags.cpython_tags(python, [abi], platforms), *tags.compatible_tags(python, abi, platforms)}


SYSTEMS = [
    System("Windows x64", "x86_64-pc-windows-msvc", "win32", "AMD64"),
    System("macOS 13 on Intel", "x86_64-apple-darwin", "darwin", "x86_64", macos=13),
    System("macOS 13 on Apple silicon", "aarch64-apple-darwin", "darwin", "arm64", macos=13),
    System("macOS 14 on Intel", "x86_64-apple-darwin", "darwin", "x86_64", macos=14),
    System("macOS 14 on Apple silicon", "aarch64-apple-darwin", "darwin", "arm64", macos=14),
    System("Linux x64 with glibc 2.36", "x86_64-manylinux_2_36", "linux", "x86_64"),
    System("Linux ARM with glibc 2.36", "aarch64-manylinux_2_36", "linux", "aarch64"),
]


def locked() -> list[dict[str, Any]]:
    """What `uv run` and the bundles install: the extras and the tools of development too."""
    return _packages("export", "--frozen", "--all-extras", "--all-groups", "--no-emit-project")


def newest(system: System, python: tuple[int, int]) -> list[dict[str, Any]]:
    """What an installer takes without the lock. uv cannot feign a release, so markers are read here."""
    wanted = "\n".join(f"{each.name}{each.specifier}" for each in _requirements(system.markers(python)))
    target = ["--python-platform", system.target, "--python-version", "{}.{}".format(*python)]
    macos = {"MACOSX_DEPLOYMENT_TARGET": f"{system.macos}.0"} if system.macos else {}
    # Run elsewhere, or the constraints that only the lock gets would apply.
    return _packages("pip", "compile", "--directory", "/", *target, "-", stdin=wanted, **macos)


def without_a_wheel(packages: list[dict[str, Any]], system: System, python: tuple[int, int]) -> list[str]:
    markers, usable = system.markers(python), system.wheel_tags(python)
    return [
        f"{package['name']} {package['version']}"
        for package in packages
        if package["name"] not in PURE_SOURCE
        and ("marker" not in package or Marker(package["marker"]).evaluate(markers))
        and not any(parse_wheel_filename(_file(wheel))[3] & usable for wheel in package.get("wheels", []))
    ]


def floors() -> Iterator[str]:
    for each in _requirements({}):
        for bound in each.specifier:
            if bound.operator == ">=" and Version(bound.version) != Version(version(each.name)):
                yield f"{each.name}=={bound.version}"


def _requirements(markers: dict[str, str]) -> list[Requirement]:
    declared = map(Requirement, PROJECT["dependencies"])
    return [each for each in declared if not each.marker or each.marker.evaluate(markers)]


def _file(wheel: dict[str, Any]) -> str:
    return wheel.get("name") or wheel["url"].rpartition("/")[2]


def _packages(*arguments: str, stdin: str = "", **variables: str) -> list[dict[str, Any]]:
    command = [os.environ.get("UV", "uv"), *arguments, "--format", "pylock.toml"]
    done = subprocess.run(
        command, input=stdin, cwd=ROOT, env=os.environ | variables, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        sys.exit(f"{done.stderr}This failed: {' '.join(command)}")
    return tomllib.loads(done.stdout)["packages"]


def check() -> None:
    in_the_lock = locked()
    gaps = [
        f"{system.name}, Python {python[0]}.{python[1]}, {source}: no wheel of {', '.join(missing)}"
        for system, python in product(SYSTEMS, PYTHONS)
        for source, packages in [("uv.lock", in_the_lock), ("with no lock", newest(system, python))]
        if (missing := without_a_wheel(packages, system, python))
    ]
    if gaps:
        sys.exit(
            "\n".join([*gaps, "Bound each in pyproject.toml, for that system, to a version that has one."])
        )
    print(f"Wheels exist for {len(SYSTEMS)} systems and {len(PYTHONS)} versions of Python.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", nargs="?", choices=["floors"])
    if parser.parse_args().what:
        print(*floors(), sep="\n")
    else:
        check()
