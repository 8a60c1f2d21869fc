"""Each dialect against llama.cpp's own server, with the built-in model's file."""

import socket
import subprocess
import time
from contextlib import aclosing, suppress

import httpx
import pytest

from saywell.agent.anthropic.chat import AnthropicChat
from saywell.agent.builtin.catalogue import AUTO, resolve
from saywell.agent.model.agent import ModelAgent
from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.responses.chat import ResponsesChat
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import Exchange, Finished, Request, Text
from saywell.app.system.errors import AgentError
from tests.rig import needs

pytestmark = pytest.mark.xdist_group("llama")

INSTRUCTIONS = "Answer in one short sentence."  # the same for every turn, so that it is read once
KEY = "llama-test-key"
CONTEXT_TOKENS = 1024


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    program = needs.peer("llama", "bin/llama-server")
    model = resolve(AUTO).locate(lambda download: None)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home = tmp_path_factory.mktemp("llama")
    # One thread, since llama.cpp's threads spin and crawl when they share a core with anything else.
    options = f"--offline --no-webui --no-warmup --alias smol --port {port} -c {CONTEXT_TOKENS} -np 1 -t 1"
    command, env = [program, "--model", model, *options.split()], {"HOME": str(home), "LLAMA_API_KEY": KEY}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, env=env, stdout=log, stderr=log) as server,
    ):
        try:
            while not is_ready(port):
                assert server.poll() is None, (home / "log").read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_ready(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


@pytest.fixture(params=[OpenAIChat, AnthropicChat, ResponsesChat])
def dialect(request):
    return request.param


@pytest.fixture
async def chat(address, dialect):
    chat = dialect(address, "smol", KEY, extra_body={"temperature": 0})
    yield chat
    await chat.close()


async def answer(chat, words, **fields):
    agent = ModelAgent(chat, instructions=INSTRUCTIONS)
    events = [event async for event in agent.reply(Request(words, **fields), approve=None)]
    assert events[-1] == Finished()
    return "".join(event.text for event in events if isinstance(event, Text))


async def test_a_turn_follows_from_the_history(chat):
    used = (ToolCall("c1", "note", '{"text": "Ada"}'), ToolResult("c1", True, "Noted"))
    history = (Exchange("My name is Ada.", "Hello, Ada.", tools=(used,)),)
    assert "Ada" in await answer(chat, "What is my name?", history=history)
    assert (chat.context_tokens, await chat.list_models()) == (CONTEXT_TOKENS, ["smol"])


async def test_what_belongs_to_one_turn_reaches_the_model(chat):
    assert "Ada" in await answer(chat, "What is my name?", context=("The user's name is Ada.",))


async def test_stop_frees_the_server_for_the_next_turn(chat):
    agent = ModelAgent(chat, instructions=INSTRUCTIONS)
    async with aclosing(agent.reply(Request("Tell a long story."), approve=None)) as events:
        await anext(event async for event in events if isinstance(event, Text))
    assert "Paris" in await answer(chat, "What is the capital of France?")


@pytest.mark.parametrize(
    ("options", "words", "message"),
    [
        ({"api_key": "wrong"}, "Hello", "rejected the API key"),
        ({"extra_body": {"max_tokens": 1, "temperature": 0}}, "Tell a long story.", "token limit"),
        ({"context_tokens": 100_000}, "word " * 2000, "too long for the model's context of 1,024 tokens"),
    ],
    ids=["wrong key", "token limit", "too long"],
)
async def test_the_servers_own_failures_are_understood(address, dialect, options, words, message):
    chat = dialect(address, "smol", **{"api_key": KEY} | options)
    with pytest.raises(AgentError, match=message):
        await answer(chat, words)
    await chat.close()
