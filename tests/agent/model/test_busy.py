"""A request is sent again only when the server has provably not taken it."""

import asyncio
import time
from email.utils import formatdate

import pytest

from saywell.agent.anthropic.chat import AnthropicChat
from saywell.agent.http.busy import retry_after
from saywell.agent.model import agent
from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.responses.chat import ResponsesChat
from saywell.app.ports.agent import Accepted, AppTool, Delayed
from tests.rig.agents.scripted_model import calls, error, status
from tests.rig.waiting import until


@pytest.fixture(params=[OpenAIChat, AnthropicChat, ResponsesChat])
def dialect(request, monkeypatch):
    monkeypatch.setattr(agent, "BUSY_WAITS", (0.001, 0.002, 0.003))
    return request.param


async def test_a_busy_server_is_waited_for_as_long_as_it_asks_and_no_tool_runs_twice(talk_to):
    ran = []

    async def note(text):
        ran.append(text)
        return "Noted"

    slow_down = status(429, headers={"retry-after": "0.05"})
    talk, began = talk_to([status(529), calls("note", text="a"), slow_down, "Done."]), time.monotonic()
    assert await talk.says(tools=(AppTool("note", "", "text", note),)) == "Done."
    assert time.monotonic() - began > 0.05
    assert (talk.of(Delayed | Accepted), ran) == ([Delayed(0.001), Accepted(), Delayed(0.05)], ["a"])
    assert talk.model.requests[2] == talk.model.requests[3]


async def test_a_server_that_stays_busy_fails_the_turn(talk_to):
    talk = talk_to(lambda body: status(529))
    assert "is overloaded" in await talk.fails()
    assert len(talk.model.requests) == 4


NOT_REPEATED = {
    "too long a wait": (status(429, "Slow down", headers={"retry-after": 90}), "Slow down. Wait 90 seconds"),
    "no credit": (status(429, {"error": {"message": "Pay up", "code": "insufficient_quota"}}), "Pay up"),
    "told not to": (status(429, headers={"x-should-retry": "false"}), "rate limit"),
    "503": (status(503, headers={"retry-after": 0}), "HTTP 503"),
    "in the stream": (error("Overloaded", type="overloaded_error", code=429), "Overloaded"),
}


@pytest.mark.parametrize("case", NOT_REPEATED)
async def test_what_may_have_been_taken_or_will_not_pass_is_not_repeated(talk_to, case):
    reply, cause = NOT_REPEATED[case]
    talk = talk_to(lambda body: reply)
    assert cause in await talk.fails()
    assert (len(talk.model.requests), talk.of(Delayed)) == (1, [])


async def test_stop_ends_the_wait(talk_to):
    talk = talk_to([status(429, headers={"retry-after": 50}), "Too late"])
    turn = asyncio.create_task(talk.says())
    await until(lambda: talk.of(Delayed))
    turn.cancel()
    await asyncio.wait([turn])
    assert (turn.cancelled(), len(talk.model.requests)) == (True, 1)


def test_the_wait_is_read_in_each_of_its_forms():
    assert retry_after({"retry-after": "2", "retry-after-ms": "1500"}) == 1.5
    assert 20 < retry_after({"retry-after": formatdate(time.time() + 30, usegmt=True)}) <= 30
    assert {retry_after({"retry-after": odd}) for odd in ("", "soon", "-1", "nan", "inf", formatdate(0))} == {
        0
    }
