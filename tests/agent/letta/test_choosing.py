"""Which agent is meant, and how its conversation begins."""

import pytest

from saywell.agent.letta.directory import list_agents
from saywell.agent.letta.server import LettaServer
from saywell.app.system.errors import AgentError
from tests.rig.agents.letta_user import User


def named(*names):
    return [{"id": f"agent-{number}", "name": name} for number, name in enumerate(names, 1)]


async def test_a_name_is_found_in_any_case_and_on_any_page(letta):
    letta.agents = named(*(f"Helper {number}" for number in range(120)), "Großmutter")
    async with User(letta.url, " GROSSMUTTER "):
        assert letta.got("runtime_start")[0]["agent_id"] == "agent-121"
        assert len(await list_agents(LettaServer(letta.url, None))) == 121


@pytest.mark.parametrize(
    ("names", "wanted", "message"),
    [
        ((), None, "has no agents. Create one"),
        (("Otto", "frita"), "Fritz", 'no agent named "Fritz".*: frita, Otto.'),
        (("Frita", "Otto", "frita"), "Frita", 'several agents named "Frita".*: agent-1, agent-3.'),
    ],
)
async def test_an_unclear_choice_lists_what_there_is(letta, names, wanted, message):
    letta.agents = named(*names)
    with pytest.raises(AgentError, match=message):
        await User(letta.url, wanted).says()
    assert not letta.got("conversation_create")


async def test_a_stricter_mode_is_left_alone(letta):
    letta.mode = "strict"
    async with User(letta.url):
        assert [command.get("mode") for command in letta.got("runtime_start")] == [None]


async def test_a_server_in_trouble_does_not_cost_the_bookmark(letta):
    trouble = {"success": False, "error": "The database is down"}
    letta.answers = {"conversation_retrieve": trouble, "conversation_create": trouble}
    user = User(letta.url, bookmark="conv-1")
    with pytest.raises(AgentError, match="The database is down"):
        await user.says()
    letta.answers.clear()
    async with user:
        assert (len(letta.got("conversation_create")), user.reports) == (1, [])
