"""The channel between `saywell ctl` and the app, over the Unix socket and over the port that Windows uses."""

import asyncio
import json
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from saywell.app.main import cli
from saywell.app.main.commands import ctl
from saywell.app.main.control import address, client, listener
from saywell.app.main.control.actions import CTL_ACTIONS
from saywell.app.main.control.client import NotRunning
from saywell.app.main.control.listener import listening
from saywell.app.main.options import build_parser
from saywell.app.system import folders

LIMIT = 1 << 20
IDLE = {
    "activity": "idle", "agent": "builtin", "microphone_open": False, "switches": ["speak"], "waiting": [],
    "approval": None, "ambient_waiting": 0, "problems": [],
}  # fmt: skip


class App:
    def __init__(self, status=IDLE):
        self.heard, self.status = [], status

    async def serve(self, reader, writer):
        self.heard.append(json.loads(await reader.readline())["text"])
        writer.write(json.dumps(self.status).encode() + b"\n")
        writer.close()


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def port(home, monkeypatch):
    for module in (address, client):
        monkeypatch.setattr(module, "uses_port", lambda: True)
    return Path(address.port_file())


def say(text):
    return asyncio.to_thread(client.request, "say", text)


@pytest.mark.parametrize("way", ["socket", "deep socket", "port"])
async def test_a_request_is_answered_through_a_private_file_that_is_gone_afterwards(
    way, home, request, monkeypatch
):
    if way == "deep socket":
        monkeypatch.setenv("SAYWELL_HOME", str(home / ("deep" * 40)))
    elif way == "port":
        request.getfixturevalue("port")
    app, folder = App(), folders.control_folder()
    (folder / ("control.port" if way == "port" else "control.sock")).write_text("left by a crash")
    async with listening(app.serve, LIMIT):
        assert await say("é" * 100_000) == IDLE
        assert [file.stat().st_mode & 0o777 for file in folder.iterdir()] == [0o600]
    assert app.heard == ["é" * 100_000]
    assert not list(folder.iterdir())
    with pytest.raises(NotRunning):
        await say("Hello")


@pytest.mark.parametrize("sent", [b"", b"0" * 64 + b'{"text": "Hi"}\n', b"GET / HTTP/1.1\r\n\r\n"])
async def test_the_port_hangs_up_on_a_caller_without_the_password(port, monkeypatch, sent):
    monkeypatch.setattr(listener, "_PASSWORD_SECONDS", 0.05)
    app = App()
    async with listening(app.serve, LIMIT):
        reader, writer = await asyncio.open_connection(address.LOOPBACK, int(port.read_text().split()[0]))
        with closing(writer):
            writer.write(sent)
            assert await reader.read() == b""
    assert app.heard == []


async def test_no_words_go_to_a_program_that_has_taken_the_port_after_a_crash(port):
    received = asyncio.Future()

    async def other_program(reader, writer):
        writer.write(b"welcome")
        received.set_result(await reader.read())
        writer.close()

    async with await asyncio.start_server(other_program, address.LOOPBACK, 0) as server:
        port.write_text(f"{server.sockets[0].getsockname()[1]} callers theapps")
        with pytest.raises(NotRunning):
            await say("My words")
        assert await received == b"callers"


@pytest.mark.parametrize(
    "variables",
    [{}, {"XDG_DATA_HOME": "{}/data"}, {"XDG_DATA_HOME": "relative"}, {"SAYWELL_HOME": "~/mine"}],
)
def test_ctl_finds_the_apps_folder_without_platformdirs(tmp_path, monkeypatch, variables):
    for name in ("SAYWELL_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, value in (variables | {"HOME": "{}"}).items():
        monkeypatch.setenv(name, value.format(tmp_path))
    assert Path(address.port_file()).parent == folders.control_folder()


def test_the_short_cut_past_argparse_gives_what_argparse_gives():
    for argv in [["ctl", action, *option] for action in CTL_ACTIONS for option in ([], ["--json"])]:
        assert vars(cli.parse(argv)).items() <= vars(build_parser().parse_args(argv)).items()


@pytest.mark.parametrize("variable", ["SAYWELL_HOME", "XDG_DATA_HOME"])
async def test_ctl_status_imports_nothing_slow(tmp_path, monkeypatch, variable):
    monkeypatch.delenv("SAYWELL_HOME", raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    folders.control_folder()
    code = (
        "import sys; before = set(sys.modules); from saywell.app.main.cli import run; run(['ctl', 'status']);"
        "print(*set(sys.modules) - before)"
    )
    asking = App(IDLE | {"approval": {"lines": ["bash", "$ ls"]}})
    async with listening(asking.serve, LIMIT):
        output = await asyncio.to_thread(subprocess.check_output, [sys.executable, "-c", code], text=True)
    assert output.startswith("idle\n")
    assert "approval: bash\n    $ ls\n" in output
    assert not {"argparse", "pathlib", "platformdirs", "typing", "dataclasses"} & set(output.split())


def test_status_tells_of_a_latched_key_a_pause_and_a_call(monkeypatch, capsys):
    held = {"latched": True, "playback": {"paused": True}, "discretion": ["call", "locked"]}
    monkeypatch.setattr(ctl, "request", lambda *_: IDLE | held)
    assert cli.run(["ctl", "status"]) == 0
    assert capsys.readouterr().out.endswith("talk key: latched\nplayback: paused\ndiscretion: call, locked\n")


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.run(["--version"])
    assert capsys.readouterr().out == f"saywell {version('saywell')}\n"
