"""An agent behind a URL: runs and our answers to them take turns until the reply is complete."""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import ClassVar

from saywell.agent.instructions import DENIED, aside
from saywell.agent.model.agent import MAX_TOOL_CALLS
from saywell.agent.tools.runner import ToolRunner
from saywell.agent.tools.toolbox import Toolbox
from saywell.agent.web.dialogue import ClientCall, Dialogue, RunInput, ServerApproval, new_id
from saywell.agent.web.history import recall
from saywell.agent.web.reply_events import ReplyEvents
from saywell.agent.web.route import AgentRoute
from saywell.app.conversation.tools import Verdict
from saywell.app.ports.agent import Accepted, AgentEvent, Approve, Bookmark, Finished, Request
from saywell.app.system.errors import AgentError

# Bounds memory, since events are kept to be sent back. Generous: some servers wrap each token in kilobytes.
MAX_STREAM_CHARS = 256_000_000


class WebAgent(ABC):
    """Makes no connection and raises nothing until it is started or used. It does not close `toolbox`.

    `remembers` is for a server that stores its threads: it gets the history only with a new thread.
    """

    protocol: ClassVar[str]

    def __init__(
        self,
        url: str,
        bookmark: str | None,
        toolbox: Toolbox | None = None,
        api_key: str | None = None,
        key_hint: str = "the agent's settings",
        remembers: bool = False,
    ) -> None:
        self._url = url
        self._toolbox = toolbox
        self._key = (api_key or "").strip() or None
        self._key_hint = key_hint
        self._remembers = remembers
        self._thread = bookmark
        self._opened: AgentRoute | None = None

    @abstractmethod
    def _dialogue(
        self, opening: RunInput, activity: ReplyEvents, quote: Callable[[str], str]
    ) -> Dialogue: ...

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        await self._server.reach()

    async def close(self) -> None:
        server, self._opened = self._opened, None
        if server:
            await server.close()

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        calls = ToolRunner(
            request, approve, self._toolbox, await self._toolbox.specs() if self._toolbox else ()
        )
        thread = self._thread or new_id()
        history = {} if self._remembers and self._thread else recall(request, thread)
        # Any server may store what it is sent, so each is told that the aside is not to be remembered.
        opening = RunInput(thread, history, aside(request, remembers=True), request.text, calls.specs)
        activity = ReplyEvents(calls.identified)
        reply = _Reply(self._server, self._dialogue(opening, activity, self._server.quote), activity)
        async with aclosing(reply.events(calls, approve)) as events:
            async for event in events:
                # A thread left blocked by a Stop, a failure or a crash would refuse every later turn.
                # So while it is blocked there is no bookmark, and the history would start a new one.
                usable = None if reply.dialogue.blocked else thread
                if isinstance(event, Accepted):
                    yield event
                if usable != self._thread:
                    self._thread = usable
                    yield Bookmark(usable or "")
                if event and not isinstance(event, Accepted):
                    yield event

    @property
    def _server(self) -> AgentRoute:
        if self._opened is None:
            self._opened = AgentRoute(self._url, self.protocol, self._key, self._key_hint)
        return self._opened


class _Reply:
    def __init__(self, server: AgentRoute, dialogue: Dialogue, activity: ReplyEvents) -> None:
        self.dialogue = dialogue
        self._server = server
        self._activity = activity
        self._accepted = False
        self._streamed = 0

    async def events(self, calls: ToolRunner, approve: Approve) -> AsyncGenerator[AgentEvent | None, None]:
        """None follows each of the server's events, which may have blocked the thread without a word."""
        answered = 0
        while True:
            async with aclosing(self._run()) as events:
                async for event in events:
                    yield event
            waiting = self.dialogue.end()
            self._activity.end_run()
            for event in self._activity.drain():
                yield event
            if waiting is None:
                break
            if (answered := answered + max(len(waiting), 1)) > MAX_TOOL_CALLS:
                raise AgentError(
                    f"The agent asked for more than {MAX_TOOL_CALLS} tool calls without finishing, "
                    "so it was stopped. Ask for a smaller step."
                )
            for ask in waiting:  # one at a time, as approvals are
                await self._answer(ask, calls, approve)
                for event in self._activity.drain():
                    yield event
        if self._activity.empty:
            raise AgentError("The agent's reply was empty. Try again, or put it another way.")
        yield Finished()

    async def _run(self) -> AsyncGenerator[AgentEvent | None, None]:
        dialogue, before = self.dialogue, self._streamed
        async with aclosing(self._server.run(dialogue.begin(), lambda: dialogue.finished)) as stream:
            async for data in stream:
                if isinstance(data, str):
                    self._take(data)
                    for event in (*self._activity.drain(), None):
                        yield event
                elif not self._accepted:
                    self._accepted = True
                    yield data
        if self._streamed == before:
            raise AgentError(f"The agent sent no events. {self._server.advice}")
        if not dialogue.finished:
            raise AgentError(f"The agent's stream ended before its reply did. {self._server.advice}")

    def _take(self, data: str) -> None:
        self._streamed += len(data)
        if self._streamed > MAX_STREAM_CHARS:
            raise AgentError(
                f"The agent's stream passed the limit of {MAX_STREAM_CHARS:,} characters. Ask for less."
            )
        try:
            event = json.loads(data)
            if isinstance(event, dict) and isinstance(event.get("type"), str):
                self.dialogue.take(event)
        except (ValueError, RecursionError):
            raise AgentError(f"The agent's stream was cut or garbled. {self._server.advice}") from None

    async def _answer(self, ask: ServerApproval | ClientCall, calls: ToolRunner, approve: Approve) -> None:
        if isinstance(ask, ClientCall):
            result = await calls.run(ask.call)
            self._activity.settle(result)
            ask.answer(result)
            return
        approved = await approve(ask.call) is not Verdict.DENIED
        if not approved:
            self._activity.result(ask.call, False, DENIED)
        ask.answer(approved)
