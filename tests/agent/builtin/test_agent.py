"""The real model, in its real child process."""

import asyncio
import subprocess
import sys
import threading
import time

import httpx
import psutil
import pytest

from saywell.agent.builtin.agent import BuiltinAgent
from saywell.agent.builtin.catalogue import resolve
from saywell.agent.builtin.quoting import grammar
from saywell.agent.builtin.server import Server
from saywell.agent.errors import SaywellError
from saywell.agent.marks import read_marks
from saywell.agent.model.chat import UserMessage
from saywell.agent.port import AppTool, Exchange, Finished, Request, Text
from tests.rig.scripted_hub import scripted_hub

FRANCE = "What is the capital of France?"


def unheard(_):
    pass


@pytest.fixture(scope="module")
def gguf():
    return resolve("auto").locate(unheard)


@pytest.fixture
async def agent(gguf):
    agent = BuiltinAgent("auto", unheard)
    yield agent
    await agent.close()
    assert children() == []


def children(parent=None):
    found = psutil.Process(parent).children(recursive=True)
    return [child for child in found if is_alive(child) and "saywell.agent.builtin.child" in child.cmdline()]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    while not condition():  # the suite's timeout is the limit
        time.sleep(0.02)


async def ask(agent, words, **fields):
    events = [event async for event in agent.reply(Request(words, **fields), None)]
    assert events[-1] == Finished()
    return "".join(event.text for event in events if isinstance(event, Text))


async def test_a_short_conversation(agent):
    await agent.start(unheard, None)
    assert "nothing" in (await ask(agent, "What did I just ask?")).lower()

    marks = read_marks(await ask(agent, FRANCE, voice=True))
    assert "Paris" in marks.spoken
    assert marks.spoken in marks.response

    typed = await ask(
        agent, "What did I just ask?", history=(Exchange(FRANCE, marks.response, marks.spoken),)
    )
    assert "France" in typed
    assert "<spoken>" not in typed


async def test_the_guard_against_loops_leaves_a_quoted_number_alone(agent):
    number = "3141592653589793238462643383279502884197"
    assert number in await ask(agent, f"My code is {number}. What is my code?")


async def test_the_grammar_holds_any_text_exactly(agent):
    words = 'Say "né" \\ [你] | 5 < 6.'
    events = [e async for e in agent.chat.complete([UserMessage("Go.")], (), {"grammar": grammar([words])})]
    assert events[-1].text == f"<spoken>{words}</spoken>"


async def test_a_model_that_dies_fails_its_turn_and_is_back_for_the_next(agent):
    events = agent.reply(Request("Write a long story."), None)
    while not isinstance(await anext(events), Text):
        pass
    children()[-1].kill()
    with pytest.raises(SaywellError, match="built-in model stopped"):
        _ = [event async for event in events]
    assert "Paris" in await ask(agent, FRANCE)


async def test_a_users_own_file_gets_no_tools_that_its_template_cannot_call(gguf):
    agent = BuiltinAgent(str(gguf), unheard)
    try:
        written = await ask(agent, FRANCE, voice=True, tools=(AppTool("delegate", "Pass on.", "task", None),))
    finally:
        await agent.close()
    assert not agent.uses_tools
    assert written.strip()


async def test_the_server_is_on_loopback_behind_a_key_that_no_process_list_shows(gguf):
    server = await Server.start(gguf, 256, 1)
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


@pytest.mark.parametrize("moment", ["loading", "loaded"])
def test_the_child_does_not_outlive_an_app_that_is_killed(gguf, moment):
    script = """
import asyncio, sys
from saywell.agent.builtin.server import Server
async def main():
    server = await Server.start(sys.argv[1], 256, 1)
    print(server.address, flush=True)
    await asyncio.Event().wait()
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", script, gguf], stdout=subprocess.PIPE) as app:
        try:
            assert moment == "loading" or app.stdout.readline()
            eventually(lambda: len(children(app.pid)) == 2)
            family = children(app.pid)
        finally:
            app.kill()
        assert len(family) == 2
        eventually(lambda: not any(map(is_alive, family)))


@pytest.mark.parametrize("size", [0, 3_000_000], ids=["empty", "cut short"])
async def test_a_bad_file_is_explained(gguf, tmp_path, size):
    with gguf.open("rb") as whole:
        (tmp_path / "bad.gguf").write_bytes(whole.read(size))
    with pytest.raises(SaywellError, match=r"could not load .*bad\.gguf \(.+\)\. If the file is damaged"):
        await BuiltinAgent(str(tmp_path / "bad.gguf"), unheard).start(unheard, None)
    assert children() == []


async def test_closing_ends_a_download(monkeypatch, tmp_path):
    begun, closed = threading.Event(), threading.Event()

    def progress(download):
        begun.set()
        closed.wait()

    monkeypatch.setattr("saywell.agent.hub.REPORT_SECONDS", 0)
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
