"""Stand-ins for what AG-UI and AI SDK servers send, as steps of a ScriptedModel, and a user to hear them."""

import json
from contextlib import aclosing

from saywell.app.conversation.tools import Decision, Verdict
from saywell.app.ports.agent import AppTool, Bookmark, Request, Text
from tests.rig.agents.scripted_model import end, raw


def event(type, **fields):
    return raw(f"data: {json.dumps({'type': type, **fields})}\n\n")


def stream(*steps):
    return [*steps, end()]


def address(server):
    return f"{server.url}/chat/completions"


async def _delegate(task):
    return f"Started: {task}"


DELEGATE = AppTool("delegate", "Hand work over.", "task", _delegate)


class User:
    """Answers approvals with `verdicts`, in order, and keeps all that the latest reply brought."""

    def __init__(self, agent, server):
        self.agent, self.server = agent, server
        self.events, self.asked, self.verdicts, self.bookmarks = [], [], [], []

    async def says(self, words="Hello", **fields):
        self.events = []
        async with aclosing(self.agent.reply(Request(words, **fields), self.approve)) as events:
            async for item in events:
                if isinstance(item, Bookmark):
                    self.bookmarks.append(item.token)
                else:
                    self.events.append(item)
        return self.text

    async def approve(self, call):
        assert call in self.events
        self.asked.append(call)
        verdict = self.verdicts.pop(0)
        if not isinstance(verdict, Verdict):
            raise verdict
        return Decision(verdict)

    @property
    def text(self):
        return "".join(piece.text for piece in self.of(Text))

    def of(self, *kinds):
        return [item for item in self.events if isinstance(item, kinds)]
