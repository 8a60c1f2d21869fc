"""The real Ollama, with the built-in model's file. It would cut these prompts, and say so only in its log."""

import base64
import random
import socket
import subprocess
import time
from contextlib import suppress
from types import SimpleNamespace

import httpx
import pytest

from saywell.agent.anthropic.chat import AnthropicChat
from saywell.agent.builtin.catalogue import AUTO, resolve
from saywell.agent.http.endpoint import Endpoint
from saywell.agent.model import ollama
from saywell.agent.model.agent import ModelAgent
from saywell.agent.model.chat import AssistantMessage, UserMessage
from saywell.agent.model.tokens import text_tokens
from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.responses.chat import ResponsesChat
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import Exchange, Finished, Request, Text
from saywell.app.system.errors import AgentError
from tests.rig import needs

pytestmark = pytest.mark.xdist_group("llama")

CONTEXT_TOKENS = 256
# By our estimate it fits, and it does not.
DENSE = base64.b64encode(random.Random(0).randbytes(255)).decode()
TEMPLATE = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    program, home = needs.peer("ollama", "bin/ollama"), tmp_path_factory.mktemp("ollama")
    model = resolve(AUTO).locate(lambda download: None)
    (home / "Modelfile").write_text(f'FROM {model}\nTEMPLATE """{TEMPLATE}"""\nPARAMETER num_thread 1')
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    env = {"HOME": str(home), "OLLAMA_HOST": url, "OLLAMA_CONTEXT_LENGTH": str(CONTEXT_TOKENS)}
    with socket.socket() as nowhere, (home / "log").open("w") as log:
        nowhere.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{nowhere.getsockname()[1]}"
        env |= {"OLLAMA_NO_CLOUD": "1", "OLLAMA_DEBUG": "1", "HTTPS_PROXY": proxy}
        with subprocess.Popen([program, "serve"], env=env, stdout=log, stderr=log) as process:
            try:
                while not is_ready(url):
                    assert process.poll() is None, (home / "log").read_text()
                    time.sleep(0.1)
                subprocess.run(
                    [program, "create", "smol"], env=env, cwd=home, capture_output=True, check=True
                )
                yield SimpleNamespace(url=f"{url}/v1", log=home / "log")
            finally:
                process.terminate()  # so that it ends its runner


def is_ready(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


@pytest.fixture(params=[OpenAIChat, AnthropicChat, ResponsesChat])
async def answer(request, server):
    """Given more room than the server has, as when another program has loaded the model with that much."""
    chat = request.param(server.url, "smol", None, 4096, {"temperature": 0, "max_tokens": 48})

    async def answer(words, **fields):
        events = [event async for event in ModelAgent(chat).reply(Request(words, **fields), approve=None)]
        assert events[-1] == Finished()
        return "".join(event.text for event in events if isinstance(event, Text))

    yield answer
    await chat.close()


async def test_a_message_that_ollama_would_cut_is_refused(answer, server):
    assert text_tokens(DENSE) < CONTEXT_TOKENS * 3 / 4
    with pytest.raises(AgentError, match="The message is too long for the model's context of 256 tokens"):
        await answer(DENSE)
    assert "truncating input prompt" not in server.log.read_text()


async def test_a_history_that_it_would_cut_is_shortened_by_whole_exchanges(answer):
    history = (Exchange(DENSE, "Noted."), Exchange("My name is Ada.", "Hello, Ada."))
    assert "Ada" in await answer("What is my name?", history=history)


async def test_a_reply_that_pushes_the_prompt_out_of_the_context_fails(answer, monkeypatch):
    monkeypatch.setattr(ollama, "_MARKED", (UserMessage(ollama._MARK),))  # or the reply would have to be long
    with pytest.raises(AgentError, match="outgrew the model's context of 256 tokens"):
        await answer(f"Write a long story about the number {'1' * 200}.")


@pytest.mark.parametrize(("output", "cut"), [("Done.", False), (DENSE, True)])
async def test_a_tools_result_that_would_push_the_question_out_is_noticed(server, output, cut):
    call = ToolCall("1", "files__read", '{"path": "key"}')
    messages = [UserMessage("Read it."), AssistantMessage("", (call,)), ToolResult("1", True, output)]
    endpoint = Endpoint(server.url, {})
    assert await ollama.would_cut(endpoint, "smol", messages, ()) is cut
    await endpoint.close()
