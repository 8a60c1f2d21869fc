import asyncio
import socket
import threading

import pytest

from saywell.agent.http import endpoint
from saywell.agent.model import completion
from saywell.agent.model.agent import ModelAgent
from saywell.app.ports.agent import Accepted, Reasoning
from saywell.app.system.errors import AgentError
from tests.rig.agents.scripted_model import (
    ScriptedModel,
    cut,
    delta,
    empty,
    end,
    error,
    finish,
    raw,
    reasoning,
    status,
    token_limit,
    wait,
)

KEY = "sk-very-secret-1234"
NEVER = threading.Event()


def routed(cause):
    return {"message": "Provider returned error", "metadata": {"raw": cause}}


BAD_ENDS = {
    "cut": (["Half", cut()], "was cut before the reply ended"),
    "cut after the finish reason": (["All", finish(), cut()], "was cut before"),
    "closed without a finish reason": (["Half", end()], "was cut before"),
    "[DONE] without a finish reason": (["Half", end(done=True)], "was cut before"),
    "closed inside a line": (["Half", raw('data: {"choi'), end()], "cut or garbled"),
    "empty stream": (empty(), "empty stream"),
    "only [DONE]": (end(done=True), "empty stream"),
    "error": (["<spoken>Yes.</spoken>", error("Out of memory")], "during the reply: Out of memory."),
    "error after the finish reason": (["All", finish(), error("Late")], "during the reply: Late."),
    "error with no blank line": (["All", finish(), raw('data: {"error": "Late"}'), end()], ": Late."),
    "error event": (["Half", raw("event: error\ndata: Overloaded\n\n")], ": Overloaded."),
    "token limit": (["Half", token_limit()], "token limit"),
    "stop after the token limit": (["Half", token_limit(), finish()], "token limit"),
    "content filter": (["Half", finish("content_filter")], "content filter"),
    "unknown reason": (["Half", finish("abort")], 'the reason "abort"'),
    "refusal": ([delta(refusal="I cannot "), delta(refusal="help.")], "refused: I cannot help."),
    "no text": ([], "reply was empty"),
    "only reasoning": ([reasoning("Hmm"), "\n"], "reply was empty"),
    "tool call that never came": (["Wait", finish("tool_calls")], "named none"),
    "garbled": (raw('data: {"choices": 3}\n\n'), "garbled"),
    "nested for ever": (raw(f"data: {'[' * 100_000}\n\n"), "garbled"),
    "429": (status(429, "Too many tokens", headers={"retry-after": 70}), "Too many tokens. Wait 70 seconds"),
    "token limit in capitals": (["Half", finish("MAX_TOKENS")], "token limit"),
    "OpenRouter's cause": (
        status(400, {"error": routed('{"error": {"message": "No signature"}}')}),
        ": No signature.",
    ),
    "OpenRouter's cause in the stream": (
        ["Half", error(**routed("Upstream is down"))],
        ": Upstream is down.",
    ),
    "tools need Responses": (status(400, "To use tools, use /v1/responses"), 'the protocol "responses"'),
    "403": (status(403, "Not in your region"), "denied access (HTTP 403): Not in your region."),
    "400": (status(400, "Tools are not supported"), "refused the request (HTTP 400): Tools are not"),
    "502": (status(502, "<html>Bad gateway</html>", "text/html"), "failed (HTTP 502). Try again"),
    "web page": (status(200, "<html>Welcome</html>", "text/html"), "a web page"),
    "not streamed": (status(200, {"choices": [{"message": {"content": "Hi"}}]}), "plain JSON, not a stream"),
    "error as 200": (status(200, {"error": "Unexpected endpoint"}), "an error: Unexpected endpoint."),
    "redirect": (status(308, headers={"location": "/v2/chat?k=1"}), "redirects to /v2/chat. If"),
}


@pytest.mark.parametrize("case", BAD_ENDS)
async def test_each_bad_end_names_its_cause_and_the_next_turn_works(talk_to, case):
    reply, cause = BAD_ENDS[case]
    talk = talk_to([reply, "Fine."])
    assert cause in await talk.fails()
    assert await talk.says() == "Fine."


GOOD_ENDS = {
    "in capitals": ["Hi", finish("STOP")],
    "in Cohere's word": ["Hi", finish("COMPLETE")],
    "no [DONE]": ["Hi", finish(), end()],
    "left open after the finish reason": ["Hi", finish(), wait(NEVER)],
    "left open after [DONE]": ["Hi", finish(), raw("data: [DONE]\n\n"), wait(NEVER)],
    "cut after [DONE]": ["Hi", finish(), raw("data: [DONE]\n\n"), cut()],
    "usage last": ["Hi", finish(), raw('data: {"choices": [], "usage": {}, "error": null}\n\n')],
    "comments and CRLF": [raw(': ping\r\n\r\ndata:{"choices": [{"delta": {"content": "Hi"}}]}\r\n\r\n')],
    "content in parts": [delta(content=[{"type": "text", "text": "Hi"}], tool_calls=None, refusal=None)],
}


@pytest.mark.parametrize("case", GOOD_ENDS)
async def test_servers_may_end_well_in_their_own_way(talk_to, monkeypatch, case):
    monkeypatch.setattr(endpoint, "AFTER_FINISH_SECONDS", 0.1)
    assert await talk_to([GOOD_ENDS[case]]).says() == "Hi"


async def test_reasoning_is_told_once_under_either_name(talk_to):
    talk = talk_to([[delta(reasoning="a"), delta(reasoning="b", reasoning_content="b"), "Hi"]])
    assert await talk.says() == "Hi"
    assert talk.of(Reasoning) == [Reasoning("a"), Reasoning("b")]


async def test_a_stall_fails_but_a_slow_reply_does_not(talk_to, monkeypatch):
    monkeypatch.setattr(endpoint, "STALL_SECONDS", 0.5)
    talk = talk_to([["Half", wait(NEVER)], [".", lambda _: NEVER.wait(0.04)] * 15])
    assert "stalled" in await talk.fails()
    assert await talk.says() == "." * 15


async def test_an_endless_reply_or_line_is_cut_off(talk_to, monkeypatch):
    monkeypatch.setattr(completion, "MAX_REPLY_CHARS", 1000)
    monkeypatch.setattr(endpoint, "MAX_EVENT_BYTES", 4000)
    talk = talk_to([["x" * 600, "x" * 600, wait(NEVER)], [raw("data: " + "x" * 5000), wait(NEVER)]])
    assert "passed the limit" in await talk.fails()
    assert "passed the limit" in await talk.fails()


async def test_a_wrong_or_missing_key_names_its_variable(talk_to):
    wrong = talk_to(server={"key": "right"}, api_key=KEY, key_hint="MY_KEY")
    assert (await wrong.fails()).endswith("rejected the API key. Put a valid one in MY_KEY.")
    assert not wrong.of(Accepted)
    assert "needs an API key" in await talk_to(server={"key": "right"}).fails()
    assert "stray characters" in await talk_to(api_key="“sk-123”").fails()
    assert await talk_to(["Hi"], server={"key": KEY}, api_key=f"{KEY}\n").says() == "Hi"


@pytest.mark.parametrize(
    "echo", [status(401, KEY), status(403, KEY), status(500, "x" * 290 + KEY), error(KEY)]
)
async def test_the_key_is_never_shown_even_when_the_server_repeats_it(talk_to, echo):
    assert KEY[:7] not in await talk_to([echo], api_key=KEY).fails()


async def test_a_password_in_the_address_is_never_shown_or_logged(talk_to, caplog):
    caplog.set_level("DEBUG")
    talk = talk_to([status(500)], url="http://me:hunter2@127.0.0.1:{port}/v1?key=hunter2")
    assert f"at {talk.model.url} failed" in await talk.fails()
    assert "hunter2" not in caplog.text


async def test_a_wrong_model_name_lists_the_nearest(talk_to):
    talk = talk_to(server={"models": ["mistral", "llama3"]}, name="lama3")
    assert 'has no model "lama3". It has: llama3, mistral.' in await talk.fails()


async def test_a_404_may_be_a_missing_v1(talk_to):
    assert "may lack /v1" in await talk_to(url="http://127.0.0.1:{port}").fails()


@pytest.mark.parametrize(
    "url", ["{url}/", "{url}/chat/completions", " {url}?api-version=1", "{url}/chat/completions?v=1"]
)
async def test_the_address_may_be_written_in_several_ways(talk_to, url):
    assert await talk_to(["Hi"], url=url).says() == "Hi"


@pytest.mark.parametrize("url", ["", "localhost:80", "ftp://x", "http://", "http://[::1", "http://x:99999"])
async def test_a_bad_address_says_so(talk_to, url):
    assert "not a valid URL" in await talk_to(url=url).fails()


async def test_https_to_a_plain_server_says_so(talk_to):
    async def refuse(reader, writer):
        await reader.read(1 << 16)
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1") as server:
        port = server.sockets[0].getsockname()[1]
        assert "may start with http://" in await talk_to(url=f"https://127.0.0.1:{port}/v1").fails()


async def test_a_server_that_was_not_there_is_used_once_it_is(talk_to):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        talk = talk_to(url=f"http://127.0.0.1:{port}/v1")
        assert f"Cannot reach the model server at http://127.0.0.1:{port}/v1" in await talk.fails()
        with pytest.raises(AgentError, match="Cannot reach"):
            await ModelAgent(talk.chat).start(print, None)
    with ScriptedModel(["Hi"], port=port, models=[{"id": "scripted", "max_model_len": 900}]):
        assert await talk.says() == "Hi"
    assert talk.chat.context_tokens == 900


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_loopback_never_goes_through_a_proxy(talk_to, monkeypatch, host):
    with ScriptedModel() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        assert await talk_to(["Hi"], url=f"http://{host}:{{port}}/v1").says() == "Hi"
    assert proxy.requests == []


async def test_a_connection_is_kept_and_one_that_the_server_dropped_costs_no_turn(talk_to, monkeypatch):
    monkeypatch.setattr(endpoint, "DRAIN_SECONDS", 10)
    talk = talk_to(lambda body: "Hi")
    await talk.says()
    await talk.says()
    talk.model.drop_connections()
    await talk.says()
    first, second, third = talk.model.connections
    assert first == second != third


async def test_a_connection_to_llama_cpp_is_not_used_again_because_it_is_about_to_close(talk_to):
    stream = 'data: {"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}\n\ndata: [DONE]\n\n'
    talk = talk_to(lambda body: status(200, stream, "text/event-stream", {"server": "llama.cpp"}))
    await talk.says()
    await talk.says()
    assert len(set(talk.model.connections)) == 2
