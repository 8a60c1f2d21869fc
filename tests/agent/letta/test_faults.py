"""A server that misbehaves gives one clear message, and the next turn works."""

import asyncio
import logging
import socket

import pytest
from aiohttp import web

from saywell.agent.letta import agent, connection, conversation, turn
from saywell.app.conversation.tools import Verdict
from saywell.app.ports.agent import Aborted, Accepted, Finished, Text
from saywell.app.system.errors import AgentError
from saywell.app.system.network import websocket
from tests.rig.agents.letta_stand_in import StandIn, asks, finished, loop, says
from tests.rig.agents.letta_user import User, stop
from tests.rig.waiting import sleep_an_hour, until

KEY = "sk-very-secret"
MOMENT = 0.05  # stands in for each of the adapter's long waits


async def next_turn_works(letta, user):
    reply = user.says()
    await letta.send(loop("next", await letta.message()), says("next", "Better."), finished("next"))
    return await reply == "Better."


@pytest.mark.parametrize(
    ("status", "problem"),
    [(401, "rejected the token"), (429, "rate limit"), (503, "failed"), (200, "no websocket"), (302, "302")],
)
async def test_an_http_answer_is_explained_and_never_followed(letta, status, problem, caplog):
    caplog.set_level(logging.DEBUG, "saywell")
    letta.refusal = web.Response(status=status, text=KEY, headers={"location": "/elsewhere"})
    user = User(letta.url, key=KEY)
    with pytest.raises(AgentError, match=problem) as caught:
        await user.says()
    assert KEY not in str(caught.value) + caplog.text
    assert letta.upgrades == ["/ws"]
    async with user:
        assert await next_turn_works(letta, user)


async def test_a_server_that_is_not_running_is_named_without_its_query():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(AgentError, match=f"Cannot reach the Letta server at ws://{address}/ws. Check"):
            await User(f"http://{address}?key={KEY}").says()


async def test_a_plain_server_that_is_addressed_as_a_secure_one_is_explained(letta):
    with pytest.raises(AgentError, match=r"No secure connection.* may start with ws://"):
        await User(letta.url.replace("ws://", "wss://")).says()


@pytest.mark.parametrize("url", ["", "localhost:4500", "ftp://localhost", "ws://[", "ws://localhost:port"])
async def test_a_bad_address_is_refused(url):
    with pytest.raises(AgentError, match="not a valid URL"):
        await User(url).says()


async def test_a_key_that_cannot_be_sent_is_refused(letta):
    with pytest.raises(AgentError, match="Copy it again"):
        await User(letta.url, key="two\nlines").says()


async def test_a_refused_message_is_explained_without_the_key(letta):
    letta.answers["input"] = {"accepted": False, "error": f"The queue of {KEY}\nis full."}
    async with User(letta.url, key=KEY) as user:
        with pytest.raises(
            AgentError, match=r"would not take the message: The queue of \[key\] is full\. Try"
        ):
            await user.says()
        assert user.events == []


@pytest.mark.parametrize(
    "junk",
    ["<html>", "[]", "[" * 100_000, says("r1", 404), finished("r1", None), asks(None)],
    ids=["no JSON", "no object", "nested", "garbled text", "garbled end", "garbled approval"],
)
async def test_junk_fails_the_reply_and_keeps_its_text(letta, user, junk):
    reply = user.says()
    await letta.send(loop("r1", await letta.message()), says("r1", "Half"), junk, finished("r1"))
    with pytest.raises(AgentError, match="cannot read"):
        await reply
    assert user.events == [Accepted(), Text("Half")]
    assert await next_turn_works(letta, user)


async def test_a_message_whose_outcome_is_unknown_is_not_sent_again(letta, user):
    letta.answers["input"] = None
    reply = user.says()
    await letta.message()
    await letta.socket.close()
    with pytest.raises(AgentError, match="was cut"):
        await reply
    letta.answers.clear()
    assert await next_turn_works(letta, user)
    assert (len(letta.got("input")), len(letta.got("conversation_create"))) == (2, 1)


async def test_a_cut_between_turns_withdraws_its_approval_and_mends_itself(letta, user, monkeypatch):
    monkeypatch.setattr(agent, "FIRST_RECONNECT_SECONDS", MOMENT)
    await letta.send(loop("r1"), asks("c1", command="make"))
    await until(lambda: user.asked)
    letta.commands.clear()
    letta.refusal = web.Response(status=503)
    await letta.socket.close()
    await until(lambda: letta.got("runtime_start"))
    assert (type(user.between[-1]), user.withdrawn) == (Aborted, user.asked)
    await letta.send(loop("r2"), says("r2", "The build passed."), finished("r2"))
    await until(lambda: user.between[-2:] == [Text("The build passed."), Finished()])


async def test_after_a_sleep_a_live_connection_is_kept_and_a_dead_one_costs_no_turn(letta, user, monkeypatch):
    sleep_an_hour(monkeypatch)
    assert await next_turn_works(letta, user)
    assert len(letta.upgrades) == 1

    sleep_an_hour(monkeypatch)
    monkeypatch.setattr(conversation, "PROBE_SECONDS", MOMENT)
    letta.deaf_socket = letta.socket
    assert await next_turn_works(letta, user)
    assert (len(letta.upgrades), len(letta.got("input"))) == (2, 2)


async def test_a_stall_fails_the_reply_and_stops_the_turn(letta, user, monkeypatch):
    monkeypatch.setattr(conversation, "STALL_SECONDS", MOMENT)
    with pytest.raises(AgentError, match="stalled"):
        await user.says()
    assert len(letta.got("abort_message")) == 1


@pytest.mark.parametrize("status", ["WAITING_ON_APPROVAL", "EXECUTING_CLIENT_SIDE_TOOL"])
async def test_waiting_for_the_user_or_a_tool_is_no_stall(letta, user, monkeypatch, status):
    reply = user.says()
    await letta.send(loop("r1", await letta.message(), status=status), says("r1", "One. "))
    await until(lambda: user.of(Text))
    monkeypatch.setattr(conversation, "STALL_SECONDS", MOMENT)
    await letta.send(asks("c1"))
    await asyncio.sleep(3 * MOMENT)
    user.verdict.set_result(Verdict.APPROVED)
    await letta.send(says("r1", "Two."), finished("r1"))
    assert await reply == "One. Two."


async def test_a_command_with_no_answer_fails(letta, user, monkeypatch):
    monkeypatch.setattr(connection, "ANSWER_SECONDS", MOMENT)
    letta.answers["input"] = None
    with pytest.raises(AgentError, match="does not answer"):
        await user.says()


async def test_a_stop_that_is_not_confirmed_hangs_up(letta, user, monkeypatch):
    monkeypatch.setattr(conversation, "STOP_SECONDS", MOMENT)
    letta.answers["abort_message"] = None
    reply = user.says()
    await letta.message()
    await stop(reply)
    await until(lambda: letta.socket.closed)
    assert await next_turn_works(letta, user)


@pytest.mark.parametrize(("module", "limit"), [(turn, "MAX_REPLY_CHARS"), (connection, "MAX_FRAME_BYTES")])
async def test_a_reply_past_a_limit_is_refused(letta, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1_000)
    async with User(letta.url) as user:
        reply = user.says()
        await letta.send(loop("r1", await letta.message()), says("r1", "x" * 1_001), finished("r1"))
        with pytest.raises(AgentError, match="1,000"):
            await reply
        assert await next_turn_works(letta, user)


async def test_closing_during_a_start_ends_it_and_the_reply_that_waits_for_it(letta):
    letta.answers["agent_list"] = None
    user = User(letta.url)
    reply = user.says()
    await until(lambda: letta.commands)
    await user.agent.close()
    with pytest.raises(AgentError, match="closed"):
        await reply
    await until(lambda: letta.socket.closed)


@pytest.mark.parametrize(("scheme", "variable"), [("wss", "https_proxy"), ("ws", "http_proxy")])
async def test_a_remote_server_is_reached_through_the_environments_proxy(monkeypatch, scheme, variable):
    asked = []

    async def proxy(reader, writer):
        asked.append(await reader.readline())
        writer.write(b"HTTP/1.1 502 Bad Gateway\r\ncontent-length: 0\r\n\r\n")
        writer.close()

    monkeypatch.setattr(websocket, "is_loopback", lambda host: False)
    async with await asyncio.start_server(proxy, "127.0.0.1") as server, StandIn().running() as letta:
        monkeypatch.setenv(variable, f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(AgentError):
            await User(letta.url.replace("ws", scheme)).says()
    assert letta.url.removeprefix("ws://").encode() in asked[0]
    assert letta.upgrades == []
