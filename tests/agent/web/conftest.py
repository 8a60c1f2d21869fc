from contextlib import AsyncExitStack

import pytest

from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.agents.web_agent import User, address


@pytest.fixture
async def connect(adapter):
    """A user of an agent whose server sends these streams, one for each run."""
    async with AsyncExitStack() as stack:

        def connect(*runs, key=None, bookmark=None, **options):
            server = stack.enter_context(ScriptedModel(runs, key=key))
            agent = adapter(address(server), bookmark, **options)
            stack.push_async_callback(agent.close)
            return User(agent, server)

        yield connect
