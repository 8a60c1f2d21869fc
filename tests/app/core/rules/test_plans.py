"""A request to start on a plan is an approval, and one that lets more run unasked needs the number."""

import json

import pytest

from saywell.app.conversation.tools import ToolAction, ToolCall, Verdict
from saywell.app.core import effects
from tests.rig.chat import Chat

PLAN = "# Paint the shed\n\n- Buy paint\n- Paint"


def asked(**arguments):
    chat = Chat(folder="/shop")
    chat.user_says("Plan it")
    call = ToolCall(
        "c", "ExitPlanMode", json.dumps(arguments), action=ToolAction.SWITCH_MODE, always="Auto mode"
    )
    chat.agent_requests(call)
    chat.listen()
    return chat


def test_a_plan_is_named_read_on_request_and_approved_by_voice():
    chat = asked(plan=PLAN, planFilePath="/home/me/.claude/plans/shed.md", allowedPrompts=[])
    assert chat.spoken[0] == "The agent wants to start on its plan: Paint the shed."
    chat.user_says("Read the plan")
    assert chat.listen() == ["Paint the shed.", "Buy paint.", "Paint.", "Approve or deny?"]
    chat.user_says("Approve the plan")
    assert chat.verdicts == [Verdict.APPROVED]


@pytest.mark.parametrize(("words", "reason"), [("Deny", ""), ("No, use oil paint", "use oil paint")])
def test_a_plan_is_turned_down(words, reason):
    chat = asked(plan=PLAN)
    chat.user_says(words)
    [answer] = chat.done(effects.AnswerApproval)
    assert (answer.decision.verdict, answer.decision.reason) == (Verdict.DENIED, reason)


@pytest.mark.parametrize(
    ("arguments", "words", "verdict"),
    [
        ({"plan": PLAN}, "Always", Verdict.ALWAYS),
        ({"plan": PLAN, "approving_means": "Yes, bypass"}, "Approve", Verdict.APPROVED),
        ({"plan": PLAN, "allowedPrompts": [{"tool": "Bash"}]}, "Approve", Verdict.APPROVED),
        ({"mode": "yolo"}, "Approve", Verdict.APPROVED),
    ],
)
def test_what_would_widen_the_agents_permissions_needs_the_number(arguments, words, verdict):
    chat = asked(**arguments)
    chat.user_says(words)
    chat.listen()
    assert chat.verdicts == []
    chat.user_says(f"Confirm {chat.status.approval.number}")
    assert chat.verdicts == [verdict]
