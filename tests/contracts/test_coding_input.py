"""Plans, slash commands, files, images and earlier conversations, with the real coding agents."""

import re
from pathlib import Path

import pytest

from saywell.app.conversation.session import OptionKind
from saywell.app.conversation.tools import Verdict
from tests.contracts.peers.acp import ClaudeCodePeer, CodexPeer, GeminiCliPeer
from tests.rig.agents.acp_user import User
from tests.rig.agents.scripted_model import calls

pytestmark = pytest.mark.timeout(90)

PLAN = "# Paint the shed\n\n1. Buy paint"


def each_of(*peers):
    marked = [pytest.param(peer, id=peer.name, marks=pytest.mark.xdist_group(peer.group)) for peer in peers]
    return pytest.mark.parametrize("peer_class", marked)


def proposal(peer):
    """The step by which the model hands in its plan. Its last request has said where a plan is written."""
    if peer.name == "codex":
        return f"<proposed_plan>\n{PLAN}\n</proposed_plan>"
    told = re.search(rf"{peer.server.home}[\w./-]*/plans(/[\w-]+\.md)?", str(peer.model.requests[-1]))
    file = Path(told[0]) if told[1] else Path(told[0], "shed.md")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(PLAN)
    return (
        calls("ExitPlanMode") if peer.name == "claude" else calls("exit_plan_mode", plan_filename=file.name)
    )


@each_of(ClaudeCodePeer, CodexPeer, GeminiCliPeer)
async def test_a_plan_is_turned_down_and_then_approved_into_the_mode_that_asks(peer):
    async with User(peer.server.lent_command, peer.server.folder) as user:
        await user.agent.choose(OptionKind.MODE, "plan")
        peer.model.play("Ready.")
        await user.says("Plan it")
        modes = []
        for user.verdict in (Verdict.DENIED, Verdict.APPROVED):
            peer.model.play(proposal(peer), then="Very well.")
            await user.says("Show me the plan")
            modes.append(user.state.option(OptionKind.MODE).current)
    assert [call.plan for call in user.asked] == [PLAN, PLAN]
    assert not any("approving_means" in call.arguments for call in user.asked)
    assert [(mode.id == "plan", mode.unasked) for mode in modes] == [(True, False), (False, False)]
