"""An agent behind a URL: runs and our answers to them take turns until the reply is complete."""

import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import ClassVar

from saywell.agent.elicitation import elicit
from saywell.agent.instructions import denial, turn_instructions
from saywell.agent.tools.runner import ToolRunner
from saywell.agent.tools.toolbox import Toolbox
from saywell.agent.web.dialogue import (
    ClientCall,
    ClientState,
    Pending,
    RunInput,
    ServerForm,
    WebDialogue,
    new_id,
)
from saywell.agent.web.history import recall
from saywell.agent.web.reply_events import ReplyEvents
from saywell.agent.web.route import AgentRoute
from saywell.app.ports.agent import Accepted, AgentEvent, Approve, AskUser, Bookmark, Finished, Request
from saywell.app.system.errors import AgentError

# Bounds memory, since events are kept to be sent back. Generous: some servers wrap each token in kilobytes.
MAX_STREAM_CHARS = 256_000_000


class WebAgent:
    """Makes no connection and raises nothing until it is started or used. It does not close `toolbox`.

    `remembers` is for a server that stores its threads: it gets the history only with a new thread.
    """

    protocol: ClassVar[str]
    dialogue: ClassVar[type[WebDialogue]]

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
        self._key = api_key
        self._key_hint = key_hint
        self._remembers = remembers
        self._thread = bookmark
        self._state = ClientState()
        self._opened: AgentRoute | None = None

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        await self._route.reach()

    async def close(self) -> None:
        route, self._opened = self._opened, None
        if route:
            await route.close()

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        runner = await ToolRunner.for_reply(request, approve, self._toolbox)
        thread = self._thread or new_id()
        history = {} if self._remembers and self._thread else recall(request, thread)
        # Any server may store what it is sent, so each is told not to remember these.
        instructions = turn_instructions(request, remembers=True)
        run_input = RunInput(thread, history, instructions, request.text, runner.specs, self._state)
        shown = ReplyEvents(runner.identified)
        reply = _Reply(self._route, self.dialogue(run_input, shown, self._route.quote), shown, request.ask)
        async with aclosing(reply.events(runner, approve)) as events:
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
    def _route(self) -> AgentRoute:
        if self._opened is None:
            self._opened = AgentRoute(self._url, self.protocol, self._key, self._key_hint)
        return self._opened


class _Reply:
    """Runs the agent, answers what it asks for, and runs it again until it is done."""

    def __init__(
        self, route: AgentRoute, dialogue: WebDialogue, events: ReplyEvents, ask_user: AskUser
    ) -> None:
        self.dialogue = dialogue
        self._route = route
        self._events = events
        self._ask_user = ask_user
        self._accepted = False
        self._streamed = 0

    async def events(self, runner: ToolRunner, approve: Approve) -> AsyncGenerator[AgentEvent | None, None]:
        """None follows each of the server's events, which may have blocked the thread without a word."""
        while True:
            async with aclosing(self._run()) as events:
                async for event in events:
                    yield event
            waiting = self.dialogue.end()
            self._events.end_run()
            for event in self._events.drain():
                yield event
            if waiting is None:
                break
            runner.count(max(len(waiting), 1), "agent")
            for pending in waiting:  # one at a time, as approvals are
                await self._answer(pending, runner, approve)
                for event in self._events.drain():
                    yield event
        if self._events.empty:
            raise AgentError("The agent's reply was empty. Try again, or put it another way.")
        yield Finished()

    async def _run(self) -> AsyncGenerator[AgentEvent | None, None]:
        dialogue, before = self.dialogue, self._streamed
        async with aclosing(self._route.run(dialogue.begin(), lambda: dialogue.finished)) as stream:
            async for data in stream:
                if isinstance(data, str):
                    self._take(data)
                    for event in (*self._events.drain(), None):
                        yield event
                elif not self._accepted:
                    self._accepted = True
                    yield data
        if self._streamed == before:
            raise AgentError(f"The agent sent no events. {self._route.advice}")
        if not dialogue.finished:
            raise AgentError(f"The agent's stream ended before its reply did. {self._route.advice}")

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
            raise AgentError(f"The agent's stream was cut or garbled. {self._route.advice}") from None

    async def _answer(self, pending: Pending, runner: ToolRunner, approve: Approve) -> None:
        if isinstance(pending, ServerForm):
            pending.answer(await elicit(self._ask_user, pending.message, pending.schema))
            return
        if isinstance(pending, ClientCall):
            result = await runner.run(pending.call)
            self._events.settle(result)
            pending.answer(result)
            return
        decision = await approve(pending.call)
        if not decision.allows:
            self._events.result(pending.call, False, denial(decision))
        pending.answer(decision)
