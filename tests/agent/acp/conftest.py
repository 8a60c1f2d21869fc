import pytest

from saywell.agent.acp.launch import program
from saywell.agent.acp.reply import ambient, output
from tests.rig.agents.acp_agent import StandIn
from tests.rig.agents.acp_user import User


@pytest.fixture
async def user_of():
    users = []

    def user_of(*arguments, **options):
        users.append(User(*arguments, **options))
        return users[-1]

    yield user_of
    for user in users:
        await user.agent.close()


@pytest.fixture
def meet(user_of, tmp_path, monkeypatch):
    """The user of a stand-in agent, which is their `peer`."""
    monkeypatch.setattr(ambient, "QUIET_SECONDS", 0.05)
    monkeypatch.setattr(output, "DETAILS_SECONDS", 0)
    monkeypatch.setattr(program, "TERMINATE_SECONDS", 0.1)

    async def meet(*prompts, bookmark=None, env=(), **methods):
        peer = StandIn(tmp_path, *prompts, **methods)
        user = user_of(peer.command, tmp_path, bookmark, env)
        user.peer = peer
        await user.start()
        return user

    return meet
