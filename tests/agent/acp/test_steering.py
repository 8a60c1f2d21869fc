"""Corrections, subagents and a slow Stop, in the cases that the real agents cannot be made to show."""

import asyncio
import json
from dataclasses import replace

import pytest

from saywell.agent.acp import failures
from saywell.agent.acp.reply import turn
from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.session import OptionKind
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import JobStatus
from saywell.app.ports.agent import Retracted, Text
from tests.rig.agents.acp_agent import (
    SESSION,
    answers,
    asks,
    ends,
    exits,
    listens,
    prints,
    says,
    update,
    waits,
)
from tests.rig.waiting import until

SHOT = TurnImage("image/png", b"shot", "small")
STEERS = [answers(protocolVersion=1, _meta={"steering": {"supported": True}})]
CLAUDE = [answers(protocolVersion=1, agentInfo={"name": "claude-agent-acp", "version": "1"})]


def subagent(state, **fields):
    return update("subagent_update", sessionId="child", title="Count", state={"state": state, **fields})


async def test_a_correction_that_comes_too_late_to_steer_is_the_next_prompt(meet):
    too_late = prints('{"jsonrpc": "2.0", "id": 3, "result": {"outcome": "promptRequired"}}')
    first = [says("It is sum", "m1"), listens(), says(".", "m1"), ends(), too_late]
    user = await meet(first, [says("It is total.", "m2"), ends()], initialize=STEERS)
    wrong = asyncio.create_task(user.is_told())
    await until(lambda: user.of(Text))
    assert await user.says("No, total", steers=True) == "It is total."
    assert "correction" in await wrong
    assert (user.peer.noted("params")[-1]["prompt"][0]["text"], user.between) == ("No, total", [])


async def test_two_such_corrections_go_together_and_the_first_keeps_its_image(meet):
    def too_late(id):
        return prints(json.dumps({"jsonrpc": "2.0", "id": id, "result": {"outcome": "promptRequired"}}))

    first = [says("It is sum"), listens(), too_late(3), listens(), listens(), too_late(4), ends("cancelled")]
    user = await meet(first, [says("It is the total."), ends()], initialize=STEERS)
    replies = [asyncio.create_task(user.says())]
    await until(lambda: user.of(Text))
    replies.append(
        asyncio.create_task(user.says("No, this", steers=True, images=(SHOT,), context=("News.",)))
    )
    await until(lambda: "session/cancel" in user.peer.noted("method"))
    assert await user.says("The total", steers=True) == "It is the total."
    await asyncio.gather(*replies, return_exceptions=True)
    words, image, told = user.peer.noted("params")[-1]["prompt"]
    assert (words["text"], image["type"], "News." in told["text"]) == ("No, this\n\nThe total", "image", True)


async def test_codex_is_not_sent_an_image_again_when_a_change_of_mode_interrupts_it(meet):
    codex = {"name": "codex-acp", "version": "1"}
    sees = {"promptCapabilities": {"image": True}}
    modes = {
        "currentModeId": "read-only",
        "availableModes": [{"id": m, "name": m} for m in ("read-only", "auto")],
    }
    user = await meet(
        [says("Looking"), listens(), prints('{"jsonrpc": "2.0", "id": 4, "result": {}}'), listens(), ends()],
        [says("Done."), ends()],
        initialize=[answers(protocolVersion=1, agentInfo=codex, agentCapabilities=sees)],
        new=[answers(sessionId=SESSION, modes=modes)],
        set_mode=[answers()],
    )
    await user.agent.choose(OptionKind.MODE, "auto")
    reply = asyncio.create_task(user.says("Look", images=(SHOT,)))
    await until(lambda: user.of(Text))
    await user.agent.choose(OptionKind.MODE, "read-only")
    await reply
    assert [block["type"] for block in user.peer.noted("params")[-1]["prompt"]] == ["text"]


async def test_claude_code_may_take_its_time_to_stop_and_is_not_started_again(meet, monkeypatch, tmp_path):
    monkeypatch.setattr(turn, "CANCEL_SECONDS", 0.01)
    slowly = [says("Once"), listens(), says(" upon"), waits(tmp_path / "stopped"), ends("cancelled")]
    user = await meet(slowly, [says("Better."), ends()], initialize=CLAUDE)
    async with user.stopping():
        await until(lambda: user.of(Text))
    reply = asyncio.create_task(user.says())
    await asyncio.sleep(20 * turn.CANCEL_SECONDS)
    (tmp_path / "stopped").touch()
    assert (await reply, user.peer.noted("method").count("initialize")) == ("Better.", 1)


async def test_but_not_for_ever(meet, monkeypatch, tmp_path):
    monkeypatch.setattr(turn, "CANCEL_SECONDS", 0.01)
    monkeypatch.setattr(failures, "PRESETS", [replace(failures.PRESETS[0], cancel_seconds=0.1)])
    user = await meet([says("Once"), listens(), listens()], [says("Better."), ends()], initialize=CLAUDE)
    async with user.stopping():
        await until(lambda: user.of(Text))
    assert (await user.says(), user.peer.noted("method").count("initialize")) == ("Better.", 2)


@pytest.mark.parametrize(
    ("end", "status", "why"),
    [
        (
            subagent("idle", stopReason="error", error={"code": 1, "message": "No quota"}),
            "failed",
            "No quota",
        ),
        (subagent("idle", stopReason="max_tokens"), "failed", "max_tokens"),
        (exits(3), "interrupted", "exited with code 3"),
    ],
)
async def test_a_subagent_that_does_not_end_well_is_never_done(meet, end, status, why):
    user = await meet([subagent("running"), says("Started."), ends(), says("Four", session="child"), end])
    assert await user.says() == "Started."
    await until(lambda: not user.subagents[-1].status.open)
    assert (user.subagents[-1].status, why in user.subagents[-1].detail) == (JobStatus(status), True)
    assert user.between == []


async def test_the_reason_for_a_denial_between_turns_goes_by_steering(meet):
    request = asks(rawInput={"command": "make"}, kind="execute")
    user = await meet([says("Started."), ends(), request, listens(), listens()], initialize=STEERS)
    user.verdict, user.reason = Verdict.DENIED, "use pytest"
    await user.says()
    await until(lambda: "_session/steering" in user.peer.noted("method"))
    assert "use pytest" in user.peer.noted("params")[-1]["prompt"][0]["text"]


async def test_what_the_agent_wrote_before_it_had_the_reason_for_a_denial_is_withdrawn(meet):
    user = await meet([asks(), listens(), says("I give up."), ends()], [says("Using pytest."), ends()])
    user.verdict, user.reason = Verdict.DENIED, "use pytest"
    await user.says()
    assert user.of(Text, Retracted) == [Text("I give up."), Retracted(), Text("Using pytest.")]
