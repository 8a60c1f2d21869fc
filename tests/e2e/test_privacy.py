"""The real app, with its default models on disk, contacts no one and keeps to its own folders."""

import runpy
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig import needs
from tests.rig.app import PROGRAM, Saywell
from tests.rig.sound.recordings import YOUNG_MAN, reading

CHECK = Path(__file__).parents[2] / "packaging/check_privacy.py"
# Loaded before Saywell can set the switch. It must only ever run in the check, which has no network.
WITH_TELEMETRY = [sys.executable, "-Pc", "import onnxruntime; from saywell.app.main.cli import main; main()"]

pytestmark = pytest.mark.xdist_group("privacy")


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """Two runs of half a minute, side by side."""
    for name, package in (("bwrap", "bubblewrap"), ("Xvfb", "xvfb"), ("paplay", "pulseaudio-utils")):
        needs.program(name, package)
    for name in ("strace", "pulseaudio"):
        needs.program(name, name)
    Saywell(tmp_path_factory.mktemp("fetching") / "home").talk(reading(YOUNG_MAN))  # fetches the models
    command = [sys.executable, CHECK, reading(YOUNG_MAN)]
    with (
        subprocess.Popen([*command, PROGRAM], stdout=subprocess.PIPE, text=True) as released,
        subprocess.Popen([*command, *WITH_TELEMETRY], stdout=subprocess.PIPE, text=True) as switched_on,
    ):
        return [(run.communicate()[0].splitlines(), run.returncode) for run in (released, switched_on)]


def test_a_recording_is_answered_aloud_with_no_connection_and_no_stray_file(verdicts):
    (spoken, *findings), code = verdicts[0]
    assert spoken.startswith("Spoken: ")
    assert (findings, code) == (["No connection, and no file outside Saywell's folders."], 0)


def test_the_check_fails_when_onnx_runtimes_telemetry_is_back_on(verdicts):
    findings, code = verdicts[1]
    assert code == 1
    assert any(line.startswith("Asked the proxy") and "microsoft.com" in line for line in findings)
    assert any(line.startswith("Wrote") and line.endswith(".onnxruntime/deviceid") for line in findings)


def test_the_check_sees_a_child_go_round_the_proxy_and_a_file_that_is_gone_again(tmp_path):
    needs.program("strace", "strace")
    check, traces = runpy.run_path(str(CHECK)), tmp_path / "traces"
    traces.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(type=socket.SOCK_DGRAM) as resolver:
        resolver.bind(("127.0.0.1", 0))
        addresses = [server.getsockname(), resolver.getsockname()]
        code = f"""if 1:
            import os, socket
            socket.create_connection({addresses[0]})
            socket.socket(type=socket.SOCK_DGRAM).sendto(b"as a DNS query goes", {addresses[1]})
            own = socket.create_server(("127.0.0.1", 0))
            socket.create_connection(own.getsockname())
            open("id", "w").close()
            os.remove("id")
        """
        as_a_child = ["sh", "-c", '"$@"; true', "sh", sys.executable, "-Bc", code]
        subprocess.run(check["under_strace"](traces / "run", *as_a_child), cwd=tmp_path, check=True)
    trace = check["read_traces"](traces)
    assert check["connections"](trace) == {f"{host}:{port}" for host, port in addresses}
    assert check["stray_files"](trace) == {tmp_path / "id"}
