"""Runs turns or jobs on one agent's adapter, and turns all that it does into the core's events."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from saywell.app.conversation.session import SessionState
from saywell.app.conversation.tools import Decision, ToolCall, ToolResult
from saywell.app.core import events
from saywell.app.core.events import BETWEEN_TURNS
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import (
    Aborted,
    Agent,
    AgentEvent,
    Bookmark,
    CodingAgent,
    Delayed,
    Finished,
    Interrupted,
    Request,
    Subagent,
    TerminalAgent,
)
from saywell.app.runtime.runner.early_reply import EarlyReply
from saywell.app.runtime.runner.forms import WaitingForms
from saywell.app.runtime.runner.text_batcher import TextBatcher
from saywell.app.runtime.stepper import Post
from saywell.app.runtime.tasks import Tasks
from saywell.app.system.errors import SaywellError
from saywell.app.system.logs import explain

log = logging.getLogger(__name__)

# An agent that has not let go of cancelled work by then is replaced by a new connection.
_CANCEL_PATIENCE = 3.0

_INCOMPLETE_REPLY = "The agent's reply stopped before it was complete. Retry to ask again."
_REPLACED = "The message broke off: the agent did not stop when told to, and was disconnected."


@dataclass(frozen=True, slots=True)
class AgentFactory:
    role: str  # the agent, or which colleague: its bookmark is journalled under this
    make: Callable[[str | None], Agent]  # from that bookmark


class Worker:
    def __init__(
        self,
        factory: AgentFactory,
        past: Conversation,
        post: Post,
        tasks: Tasks,
        report: Callable[[str, str], None],
    ) -> None:
        self._factory = factory
        self._bookmark = past.bookmarks.get(factory.role)
        self._post = post
        self._tasks = tasks
        self._report = report
        self._connection: tuple[Agent, asyncio.Task[None]] | None = None
        self._connecting = asyncio.Lock()
        self._closed = False
        self._running: dict[int, asyncio.Task[None]] = {}
        self._early: EarlyReply | None = None
        self._approvals: dict[tuple[int, str], asyncio.Future[Decision]] = {}
        self.forms = WaitingForms(post)
        self._denied: set[str] = set()  # calls, whose result may come more than once
        self._unprompted = TextBatcher(lambda event: post(events.Unprompted(event)))
        self._in_message = False  # one between turns has begun and not ended

    async def start(self) -> None:
        _, starting = await self._connect()
        await asyncio.shield(starting)

    def run(self, work: int, request: Request, corrects: int | None = None) -> None:
        request = replace(request, ask=partial(self.forms.ask, work))
        if self._early and not self._early.answers(work, request):
            self.drop_early()
        early, self._early = self._early, None
        self._running[work] = self._tasks.spawn(self._reply(work, request, early))
        if early:
            self._running[work].add_done_callback(lambda _: self._tasks.spawn(early.close()))
        if corrects is not None and (corrected := self._running.pop(corrects, None)):
            # It ends as the adapter takes the correction, unless a Stop comes first.
            self._running[work].add_done_callback(lambda _: corrected.cancel())

    def run_early(self, work: int, request: Request) -> None:
        """For a model alone. Nothing comes of its reply unless `run` follows with the same request."""
        if self._connection:
            request = replace(request, ask=partial(self.forms.ask, work))
            reply = self._connection[0].reply(request, partial(self._approve, work))
            self._early = EarlyReply(
                work, request, reply, lambda text: self._post(events.RepliedEarly(work, text))
            )

    def drop_early(self) -> None:
        early, self._early = self._early, None
        if early:
            self._tasks.spawn(early.close())

    async def coding_agent(self) -> CodingAgent:
        agent, _ = await self._connect()
        if not isinstance(agent, CodingAgent):
            raise SaywellError("Only a coding agent can do that.")
        return agent

    async def cancel_subagent(self, subagent: str) -> None:
        if self._connection and isinstance(agent := self._connection[0], CodingAgent):
            await agent.cancel_subagent(subagent)

    def interrupt_terminal(self) -> None:
        if self._connection and isinstance(agent := self._connection[0], TerminalAgent):
            agent.interrupt()

    def cancel(self, work: int) -> None:
        if task := self._running.pop(work, None):
            task.cancel()
            self._tasks.spawn(self._await_acknowledgement(work, task))

    def answer(self, work: int, call: str, decision: Decision) -> None:
        if (waiting := self._approvals.get((work, call))) and not waiting.done():
            waiting.set_result(decision)

    async def close(self) -> None:
        self._closed = True
        await self._disconnect()

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        early, self._early = self._early, None
        if early:
            await early.close()
        if connection:
            connection[1].cancel()
            await connection[0].close()

    async def _connect(self) -> tuple[Agent, asyncio.Task[None]]:
        async with self._connecting:
            if self._connection is None:
                # In a thread, since an SDK is slow to import.
                agent = await asyncio.to_thread(self._factory.make, self._bookmark)
                if self._closed:  # nothing would ever close it
                    raise SaywellError("The agent was closed before it had started. Try again.")
                if isinstance(agent, TerminalAgent):
                    agent.ask_through(partial(self.forms.ask, BETWEEN_TURNS))
                unprompted = partial(self._take_unprompted, agent)
                starting = asyncio.create_task(agent.start(unprompted, partial(self._approve, BETWEEN_TURNS)))
                starting.add_done_callback(_log_failed_start)
                self._connection = agent, starting
            return self._connection

    async def _reply(self, work: int, request: Request, early: EarlyReply | None) -> None:
        batch = TextBatcher(lambda event: self._post(events.FromAgent(work, event)))
        failure: str | None = _INCOMPLETE_REPLY
        self._denied.clear()  # a model may use their ids again
        try:
            agent, _ = await self._connect()
            self._post(events.Requested(work))
            reply = early.events() if early else agent.reply(request, partial(self._approve, work))
            async with aclosing(reply):
                async for event in reply:
                    failure = None if isinstance(event, Finished) else _INCOMPLETE_REPLY
                    self._report(f"busy {work}", _busy(event.seconds) if isinstance(event, Delayed) else "")
                    self._take(batch, event)
        except Exception as error:
            failure = explain(error)
        finally:
            self._report(f"busy {work}", "")
            batch.flush()
        if self._running.pop(work, None):
            self._post(events.WorkEnded(work, failure))

    def _take_unprompted(self, agent: Agent, event: AgentEvent) -> None:
        is_current = self._connection and self._connection[0] is agent  # a replaced one has no more to say
        if isinstance(event, Subagent):
            self._post(event)
        elif isinstance(event, SessionState):
            if is_current and self._factory.role == "agent":
                self._post(event)
        elif is_current:
            if not isinstance(event, Bookmark):
                self._in_message = not isinstance(event, Finished | Aborted | Interrupted)
            self._take(self._unprompted, event)

    def _end_unprompted(self) -> None:
        """What an agent that is being replaced leaves open between turns, no other will close."""
        if self._in_message:
            self._in_message = False
            self._unprompted.add(Aborted(_REPLACED))
        for work, call in self._approvals:
            if work == BETWEEN_TURNS:
                self._post(events.ApprovalWithdrawn(work, call))

    def _take(self, batch: TextBatcher, event: AgentEvent) -> None:
        if isinstance(event, Bookmark):
            self._bookmark = event.token
            self._post(events.BookmarkChanged(self._factory.role, event.token))
        elif isinstance(event, ToolResult) and event.id in self._denied:
            batch.add(replace(event, ok=False, denied=True))
        else:
            batch.add(event)

    async def _approve(self, work: int, call: ToolCall) -> Decision:
        answer = self._approvals[work, call.id] = asyncio.Future[Decision]()
        self._post(events.ApprovalNeeded(work, call))
        try:
            decision = await answer
            (self._denied.add if decision.denies else self._denied.discard)(call.id)
            return decision
        except asyncio.CancelledError:
            self._post(events.ApprovalWithdrawn(work, call.id))
            raise
        finally:
            self._approvals.pop((work, call.id), None)

    async def _await_acknowledgement(self, work: int, task: asyncio.Task[None]) -> None:
        await asyncio.wait([task], timeout=_CANCEL_PATIENCE)
        if not task.done():
            self._end_unprompted()
            try:
                async with asyncio.timeout(_CANCEL_PATIENCE):
                    await self._disconnect()
            except Exception:  # however the closing goes, the next turn must be let in
                log.exception("An agent that ignored a cancel did not close")
        self._post(events.WorkEnded(work, _INCOMPLETE_REPLY))


def _log_failed_start(starting: asyncio.Task[None]) -> None:
    if not starting.cancelled() and (error := starting.exception()):
        log.info("An agent did not start", exc_info=error)  # its next reply tells the user


def _busy(seconds: float) -> str:
    return f"The model server is busy. Saywell tries again in {math.ceil(seconds)} s, unless you stop it."
