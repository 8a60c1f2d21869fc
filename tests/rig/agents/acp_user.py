"""Someone who talks to an ACP agent, and keeps all that comes from it."""

import asyncio
from contextlib import aclosing, asynccontextmanager

import pytest

from saywell.agent.acp.agent import AcpAgent
from saywell.app.conversation.session import SessionState
from saywell.app.conversation.tools import Decision, Verdict
from saywell.app.ports.agent import Bookmark, Finished, Request, Subagent, Text
from saywell.app.system.errors import AgentError


class User:
    def __init__(self, command, folder, bookmark=None, env=(), **options):
        self.state, self.subagents = None, []
        self.events, self.between, self.asked, self.reports = [], [], [], []
        self.reason = ""
        self.verdict = Verdict.APPROVED  # with None, they answer through `answer`, or never
        self.answer = None
        self.bookmark = bookmark
        self.agent = AcpAgent(command, folder, bookmark, self.reports.append, dict(env), **options)

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.agent.close()

    async def start(self):
        await self.agent.start(self.unprompted, self.approve)

    def unprompted(self, event):
        if isinstance(event, SessionState):
            self.state = event
        else:
            (self.subagents if isinstance(event, Subagent) else self.between).append(event)

    def using(self, kind):
        return self.state.option(kind).current.id

    async def approve(self, call):
        self.asked.append(call)
        self.answer = asyncio.Future()
        return Decision(self.verdict or await self.answer, self.reason)

    async def says(self, words="Hello", **fields):
        """The text of a reply that ends well."""
        self.events = []
        async with aclosing(self.agent.reply(Request(words, **fields), self.approve)) as events:
            async for event in events:
                self.events.append(event)
                if isinstance(event, Bookmark):
                    self.bookmark = event.token
        assert self.events[-1] == Finished()
        return written(self.events)

    async def is_told(self):
        """The message of a reply that fails."""
        with pytest.raises(AgentError) as failure:
            await self.says()
        assert not self.of(Finished)
        return str(failure.value)

    @asynccontextmanager
    async def stopping(self):
        """A reply that runs beside the block, and is stopped at its end."""
        self.events = []
        reply = asyncio.create_task(self.says())
        yield
        reply.cancel()
        with pytest.raises(asyncio.CancelledError):
            await reply

    def of(self, *kinds):
        return [event for event in self.events if isinstance(event, kinds)]


def written(events, kind=Text):
    return "".join(event.text for event in events if isinstance(event, kind))
