import pytest

from tests.rig.agents.letta_stand_in import StandIn
from tests.rig.agents.letta_user import User


@pytest.fixture
async def letta():
    async with StandIn().running() as stand_in:
        yield stand_in


@pytest.fixture
async def user(letta):
    async with User(letta.url) as connected:
        yield connected
