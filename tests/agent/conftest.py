from contextlib import AsyncExitStack

import pytest

from saywell.agent.model.agent import ModelAgent
from saywell.agent.openai.chat import OpenAIChat
from saywell.app.ports.agent import Finished, Request, Text
from saywell.app.system.errors import AgentError
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.agents.web_agent import User, address


class Talk:
    def __init__(self, model, chat, agent):
        self.model, self.chat, self.agent = model, chat, agent
        self.events = []

    async def says(self, words="Hello", **fields):
        """The text of a reply that must end well."""
        self.events = []
        async for event in self.agent.reply(Request(words, **fields), approve=None):
            self.events.append(event)
        assert self.events[-1] == Finished()
        return "".join(event.text for event in self.of(Text))

    async def fails(self, words="Hello", **fields):
        """The message of a reply that must fail."""
        with pytest.raises(AgentError) as failure:
            await self.says(words, **fields)
        assert not self.of(Finished)
        return str(failure.value)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def sent(self):
        return self.model.requests[-1]["messages"]


@pytest.fixture
def dialect():
    return OpenAIChat


@pytest.fixture
async def talk_to(dialect):
    """A model agent on a scripted model. `server` and `agent` hold their options; the rest are the chat's."""
    async with AsyncExitStack() as stack:

        def talk_to(script=(), *, server=None, agent=None, url="{url}", name=None, **options):
            model = stack.enter_context(ScriptedModel(script, **server or {}))
            chat = dialect(url.format(url=model.url, port=model.port), name or model.name, **options)
            stack.push_async_callback(chat.close)
            return Talk(model, chat, ModelAgent(chat, **agent or {}))

        yield talk_to


@pytest.fixture
async def connect(adapter):
    """A user of a web agent whose server sends these streams, one for each run."""
    async with AsyncExitStack() as stack:

        def connect(*runs, key=None, bookmark=None, **options):
            server = stack.enter_context(ScriptedModel(runs, key=key))
            agent = adapter(address(server), bookmark, **options)
            stack.push_async_callback(agent.close)
            return User(agent, server)

        yield connect
