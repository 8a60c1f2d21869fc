"""Plans, slash commands, files, images and earlier conversations, with the real coding agents."""

import base64
import re
from pathlib import Path

import pytest

from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.session import OptionKind
from saywell.app.conversation.tools import ToolCall, Verdict
from saywell.app.system.errors import AgentError
from tests.contracts.peers.acp import ClaudeCodePeer, CodexPeer, GeminiCliPeer
from tests.contracts.test_coding_agents import of
from tests.rig.agents.acp_user import User, written
from tests.rig.agents.scripted_model import calls

pytestmark = pytest.mark.timeout(90)

PLAN = "# Paint the shed\n\n1. Buy paint"
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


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


@of(ClaudeCodePeer, CodexPeer, GeminiCliPeer)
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


@of(ClaudeCodePeer, CodexPeer, GeminiCliPeer)
async def test_a_mentioned_file_and_an_image_reach_the_model(peer):
    notes = peer.server.folder / "my notes.md"
    notes.write_text("Buy quinces.")
    async with User(peer.server.lent_command, peer.server.folder) as user:
        peer.model.play(then="Seen.")
        await user.says('Look at @"my notes.md"')
        # Gemini CLI reads the file. The others pass the link on to their model.
        assert ("Buy quinces." if peer.name == "gemini" else notes.as_uri()) in str(peer.model.requests[-1])
        await user.says(
            'Is @"my notes.md" like this?', images=(TurnImage("image/png", base64.b64decode(DOT), ""),)
        )
        assert DOT in str(peer.model.requests[-1])


@of(ClaudeCodePeer, CodexPeer, GeminiCliPeer)
async def test_a_spoken_slash_command_is_carried_out_without_the_voice_instructions(peer):
    command = "about" if peer.name == "gemini" else "compact"
    async with User(peer.server.lent_command, peer.server.folder) as user:
        peer.model.play(then="A summary.")
        await user.says("Hello")
        assert command in [each.name for each in user.state.commands]
        await user.says(f"/{command}", voice=True)
        assert "<spoken>" not in str(peer.model.requests)
        assert user.of(ToolCall) or "Version" in written(user.events)


@of(ClaudeCodePeer, CodexPeer, GeminiCliPeer)
async def test_an_earlier_conversation_is_listed_replayed_and_gone_on_with(peer):
    model, folder = peer.model, peer.server.folder
    (folder / "word.md").write_text("Quince.")
    async with User(peer.server.command, folder) as first:  # a run of its own, since Codex locks what is open
        model.play("Noted. <spoken>Noted.</spoken>")
        await first.says("Remember @word.md", voice=True)

    async with User(peer.server.lent_command, folder) as second:
        if peer.name == "gemini":
            with pytest.raises(AgentError, match="does not list"):
                await second.agent.earlier_conversations()
        else:
            assert first.bookmark in [each.id for each in await second.agent.earlier_conversations()]
    with pytest.raises(AgentError, match="no longer has that conversation"):
        await User(peer.server.lent_command, folder).agent.history_of("11111111-2222-4333-8444-555555555555")

    [turn] = await User(peer.server.command, folder).agent.history_of(first.bookmark)
    assert re.fullmatch(r"Remember @word.md( @\S+)?", turn.words)
    assert written(turn.events) == "Noted. <spoken>Noted.</spoken>"
    assert len(model.requests) == 1

    async with User(peer.server.lent_command, folder, first.bookmark) as last:
        model.play("Quince.")
        assert (await last.says("Which word?"), last.reports) == ("Quince.", [])
        assert "Remember @word.md" in str(model.requests[-1])
