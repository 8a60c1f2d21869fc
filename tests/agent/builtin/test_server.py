"""The real model's child process, from its download to its end."""

import asyncio
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import httpx
import psutil
import pytest

from saywell.agent.builtin.agent import BuiltinAgent
from saywell.agent.builtin.catalogue import resolve
from saywell.agent.builtin.server import LlamaServer
from saywell.app.system.errors import SaywellError
from tests.rig.scripted_hub import scripted_hub

pytestmark = pytest.mark.xdist_group("builtin")


def unheard(_):
    pass


@pytest.fixture(scope="module")
def gguf():
    return resolve("auto").locate(unheard)


def children(parent=None):
    found = psutil.Process(parent).children(recursive=True)
    return [child for child in found if is_alive(child) and "saywell.agent.builtin.child" in child.cmdline()]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def is_opening_a_pipe(process):
    waits = Path(f"/proc/{process.pid}/task").glob("*/wchan")
    return any(wait.read_text() in ("wait_for_partner", "fifo_open") for wait in waits)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


async def test_the_server_is_on_loopback_behind_a_key_that_no_process_list_shows(gguf):
    server = await LlamaServer.start(gguf, 256, 1)
    try:
        listening = [
            c.laddr.ip for child in children() for c in child.net_connections() if c.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        assert not any(server.key in f"{child.cmdline()}{child.environ()}" for child in children())
        async with httpx.AsyncClient(trust_env=False) as client:
            assert (await client.post(f"{server.address}/v1/chat/completions", json={})).status_code == 401
    finally:
        await server.stop()
    assert children() == []


@pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
@pytest.mark.parametrize("moment", ["loading", "loaded"])
def test_the_child_does_not_outlive_an_app_that_is_killed(gguf, tmp_path, moment):
    # A slow disk: opening a pipe that no one writes to never returns, and llama.cpp holds Python's lock.
    os.mkfifo(endless := tmp_path / "endless.gguf")
    script = """
import asyncio, sys
from saywell.agent.builtin.server import LlamaServer
async def main():
    server = await LlamaServer.start(sys.argv[1], 256, 1)
    print(server.address, flush=True)
    await asyncio.Event().wait()
asyncio.run(main())
"""
    model = endless if moment == "loading" else gguf
    with subprocess.Popen([sys.executable, "-c", script, model], stdout=subprocess.PIPE) as app:
        try:
            if moment == "loading":
                eventually(lambda: any(map(is_opening_a_pipe, children(app.pid))))
            else:
                assert app.stdout.readline()
            family = children(app.pid)
        finally:
            app.kill()
        assert len(family) == 2
        eventually(lambda: not any(map(is_alive, family)))


@pytest.mark.parametrize("size", [0, 3_000_000], ids=["empty", "cut short"])
async def test_a_bad_file_is_explained(gguf, tmp_path, size):
    with gguf.open("rb") as whole:
        (tmp_path / "bad.gguf").write_bytes(whole.read(size))
    with pytest.raises(
        SaywellError, match=r"could not load .*bad\.gguf \([a-z].+ .+\)\. If the file is damaged"
    ):
        await BuiltinAgent(str(tmp_path / "bad.gguf"), unheard).start(unheard, None)
    assert children() == []


async def test_closing_ends_a_download(monkeypatch, tmp_path):
    begun, closed = threading.Event(), threading.Event()

    def progress(download):
        begun.set()
        closed.wait()

    monkeypatch.setattr("saywell.app.system.models.hub.REPORT_SECONDS", 0)
    with scripted_hub(monkeypatch, tmp_path) as remote:
        remote.repos["acme/chat"] = {"chat.gguf": bytes(1_000_000)}
        agent = BuiltinAgent("acme/chat/chat.gguf", progress)
        starting = asyncio.create_task(agent.start(unheard, None))
        await asyncio.to_thread(begun.wait)
        await agent.close()
        closed.set()
        with pytest.raises(SaywellError, match="closed"):
            await starting
        await asyncio.get_running_loop().shutdown_default_executor()
    assert list(tmp_path.rglob("*.gguf")) == []


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        ("DLL load failed while importing xllamacpp", "Visual C"),
        ("libgomp.so.1: cannot open shared object file", "apt install libgomp1"),
        ("Library not loaded: libomp.dylib", "Install Saywell again"),
    ],
)
async def test_an_engine_that_cannot_load_is_not_blamed_on_the_model(tmp_path, monkeypatch, error, cure):
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({error!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(SaywellError, match=f"engine cannot run .*{cure}"):
        await LlamaServer.start(tmp_path / "good.gguf", 512, 1)
