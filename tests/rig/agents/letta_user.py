"""Someone who talks to a LettaAgent, and all that they get from it."""

import asyncio
from contextlib import aclosing

from saywell.agent.letta.agent import LettaAgent
from saywell.app.conversation.tools import Decision
from saywell.app.ports.agent import Bookmark, Request, Text


class User:
    def __init__(self, url, agent=None, bookmark=None, key=None):
        self.reports, self.events, self.between, self.asked, self.withdrawn = [], [], [], [], []
        self.bookmark = bookmark
        self.verdict = asyncio.Future()
        self.agent = LettaAgent(url, agent, bookmark, self.reports.append, key)

    async def __aenter__(self):
        await self.agent.start(self._unprompted, self._approve)
        return self

    async def __aexit__(self, *_):
        await self.agent.close()

    def says(self, words="Hello"):
        """A task whose result is the reply's text."""
        self.events = []
        return asyncio.create_task(self._read(Request(words)))

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    async def _read(self, request):
        async with aclosing(self.agent.reply(request, self._approve)) as events:
            async for event in events:
                self.events.append(event)
        return "".join(event.text for event in self.of(Text))

    def _unprompted(self, event):
        if isinstance(event, Bookmark):
            self.bookmark = event.token
        else:
            self.between.append(event)

    async def _approve(self, call):
        self.asked.append(call)
        try:
            return Decision(await asyncio.shield(self.verdict))
        except asyncio.CancelledError:
            self.withdrawn.append(call)
            raise


async def stop(reply):
    reply.cancel()
    await asyncio.wait([reply])
    assert reply.cancelled()
