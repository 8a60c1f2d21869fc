"""What is particular to OpenCode. test_agent.py has the rest."""

import pytest

from saywell.app.conversation.tools import ToolResult
from tests.contracts.peers.acp import OpenCodePeer
from tests.rig.agents.acp_user import User
from tests.rig.agents.scripted_model import calls, finish, status

pytestmark = pytest.mark.xdist_group(OpenCodePeer.group)


@pytest.fixture
def peer_class():
    return OpenCodePeer


async def test_an_approved_edit_a_restart_and_bad_ends(peer):
    model, opencode = peer.model, peer.server
    (opencode.folder / "fruit.txt").write_text("pear\n")
    edit = calls("edit", filePath="fruit.txt", oldString="pear", newString="plum")
    model.play(edit, "Changed. <spoken>Changed.</spoken>", "To plum.")

    async with User(opencode.lent_command, opencode.folder) as user:
        assert await user.says("Change the fruit", voice=True) == "Changed. <spoken>Changed.</spoken>"
        [asked], [result] = user.asked, user.of(ToolResult)
        assert (asked.name, asked.diff.endswith("-pear\n+plum\n"), result.ok) == ("edit", True, True)
        assert (opencode.folder / "fruit.txt").read_text() == "plum\n"

    async with User(opencode.command, opencode.folder, user.bookmark) as user:  # a new process
        assert await user.says("To what?") == "To plum."
        assert "Change the fruit" in str(model.requests[-1])
        assert (user.between, user.reports) == ([], [])

        model.play(
            finish(), ["Here is how", finish("content_filter")], status(401, "Incorrect API key: hunter2")
        )
        assert "without a reply" in await user.is_told()
        assert "refused" in await user.is_told()
        login = f'Run "{opencode.command[0]} auth login" in a terminal'
        assert await user.is_told() == f"OpenCode needs you to log in. {login}, then try again."
