"""The agent's questions, and its request to start on a plan."""

import json

import pytest

from saywell.agent.acp.reply import turn
from saywell.app.conversation.questions import OwnWords
from saywell.app.conversation.tools import Verdict
from tests.rig.agents.acp_agent import asks, elicits, ends, exits, listens, says, waits, withdraws
from tests.rig.agents.answerer import DECLINES, Answerer, picks
from tests.rig.waiting import until

COLOUR = {"type": "string", "enum": ["mauve", "ochre"]}
ASYNC = {"codex": {"delivery": "async"}}


@pytest.mark.parametrize(
    ("result", "sent"),
    [(picks(1), {"action": "accept", "content": {"colour": "ochre"}}), (DECLINES, {"action": "decline"})],
)
async def test_the_users_answer_goes_back(meet, result, sent):
    user, answerer = (
        await meet([elicits("Which?", colour=COLOUR), listens(), says("Done."), ends()]),
        Answerer(result),
    )
    assert await user.says(ask=answerer.ask) == "Done."
    assert user.peer.noted("result") == [sent]
    assert user.peer.noted("params")[0]["clientCapabilities"]["elicitation"] == {"form": {}}


async def test_numbers_booleans_and_codexs_marks_pass_through_the_sdk(meet):
    fields = {"n": {"type": "integer"}, "on": {"type": "boolean"}}
    secret = {"type": "string", "_meta": {"codex": {"isSecret": True}}}
    user = await meet([elicits("Set it up.", **fields, key=secret), listens(), says("Done."), ends()])
    answerer = Answerer(picks("1", 1, "7"))
    await user.says(ask=answerer.ask)
    assert answerer.forms[0].questions[2].own_words is OwnWords.SECRET
    assert json.dumps(user.peer.noted("result")[0]["content"]) == '{"n": 1, "on": false, "key": "7"}'


async def test_an_agent_that_waits_for_the_user_has_not_stalled(meet, monkeypatch):
    checks = []
    monkeypatch.setattr(turn, "STALL_CHECK_SECONDS", 0.01)
    user = await meet([elicits("Which?", colour=COLOUR), listens(), says("Done."), ends()])

    async def ask(form):
        with monkeypatch.context() as impatient:
            impatient.setattr(turn, "STALL_SECONDS", 0)
            await until(lambda: checks.append(None) or len(checks) > 10)
        return picks(0)

    assert await user.says(ask=ask) == "Done."


@pytest.mark.parametrize(
    "end", [[withdraws("form"), listens(), says("No matter."), ends()], [says("No matter."), ends()]]
)
async def test_a_question_that_the_agent_gives_up_leaves_the_screen(meet, tmp_path, end):
    user, answerer = (
        await meet([elicits("Which?", colour=COLOUR), waits(tmp_path / "asked"), *end]),
        Answerer(),
    )

    def ask(form):
        (tmp_path / "asked").touch()
        return answerer.ask(form)

    assert await user.says(ask=ask) == "No matter."
    await until(lambda: answerer.withdrawn)


async def test_a_question_that_does_not_block_outlasts_its_turn_but_not_the_program(meet, tmp_path):
    asking = elicits("Which?", meta=ASYNC, colour=COLOUR)
    user, answerer = (
        await meet([asking, says("Begun."), ends(), listens(), asking, waits(tmp_path / "end"), exits(1)]),
        Answerer(),
    )
    assert await user.says(ask=answerer.ask) == "Begun."
    await until(lambda: answerer.forms)
    answerer.waiting.set_result(picks(0))
    await until(lambda: len(answerer.forms) == 2)
    assert [form.blocks for form in answerer.forms] == [False, False]
    assert user.peer.noted("result")[0]["content"] == {"colour": "mauve"}
    (tmp_path / "end").touch()
    await until(lambda: answerer.withdrawn)


@pytest.mark.parametrize(
    ("labels", "verdict", "chosen", "more"),
    [
        (
            ("Yes, and bypass permissions", "Yes, and use auto mode", "Yes, auto-accept edits", "Yes"),
            Verdict.APPROVED,
            "3",
            {},
        ),
        (
            ("Yes, and bypass permissions", "Yes, and use auto mode", "Yes, auto-accept edits", "Yes"),
            Verdict.ALWAYS,
            "1",
            {},
        ),
        (
            ("All", "All", "Yes, without asking", "Yes, bypass"),
            Verdict.APPROVED,
            "2",
            {"approving_means": "Yes, without asking"},
        ),
    ],
)
async def test_a_plan_is_approved_into_the_narrowest_mode_and_a_wider_one_is_shown(
    meet, labels, verdict, chosen, more
):
    kinds = ("allow_always", "allow_always", "allow_once", "allow_once")
    request = asks(kinds=kinds, labels=labels, kind="switch_mode", rawInput={"plan": "Paint it"})
    user = await meet([request, listens(), says("Done."), ends()])
    user.verdict = verdict
    await user.says()
    assert json.loads(user.asked[0].arguments) == {"plan": "Paint it"} | more
    assert user.peer.noted("result")[0]["outcome"]["optionId"] == chosen
