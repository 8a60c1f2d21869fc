"""One agent at work on one turn or job at a time, with all that it does turned into the core's events."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial

from saywell.agent.errors import SaywellError
from saywell.agent.port import Agent, AgentEvent, Finished, Reasoning, Request, Text, ToolCall
from saywell.app.core import events
from saywell.app.runtime.tasks import Tasks, explain

# An agent that has not let go of cancelled work by then is replaced by a new connection.
_CANCEL_PATIENCE = 3.0
# Text is journalled and drawn in pieces of this age: smooth to read, and far fewer than the tokens.
_TEXT_BATCH = 0.05

_NO_END = "The agent's reply stopped before it was complete. Retry to ask again."

Post = Callable[[events.Event], None]


class Worker:
    def __init__(self, make_agent: Callable[[], Agent], post: Post, tasks: Tasks) -> None:
        self._make_agent = make_agent
        self._post = post
        self._tasks = tasks
        self._connection: tuple[Agent, asyncio.Task[None]] | None = None
        self._running: dict[int, asyncio.Task[None]] = {}
        self._approvals: dict[tuple[int, str], asyncio.Future[bool]] = {}

    async def start(self) -> None:
        await asyncio.shield(self._connect()[1])

    def run(self, work: int, request: Request) -> None:
        self._running[work] = self._tasks.spawn(self._reply(work, request))

    def cancel(self, work: int) -> None:
        if task := self._running.pop(work, None):
            task.cancel()
            self._tasks.spawn(self._await_acknowledgement(work, task))

    def answer(self, work: int, call: str, approved: bool) -> None:
        if (waiting := self._approvals.get((work, call))) and not waiting.done():
            waiting.set_result(approved)

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection[1].cancel()
            await connection[0].close()

    def _connect(self) -> tuple[Agent, asyncio.Task[None]]:
        if self._connection is None:
            agent = self._make_agent()
            starting = asyncio.create_task(agent.start(lambda event: self._post(events.Unprompted(event))))
            starting.add_done_callback(
                lambda done: done.cancelled() or done.exception()
            )  # the reply says it again
            self._connection = agent, starting
        return self._connection

    async def _reply(self, work: int, request: Request) -> None:
        batch = _Batch(lambda event: self._post(events.FromAgent(work, event)))
        failure: str | None = _NO_END
        try:
            agent, _ = self._connect()
            self._post(events.Requested(work))
            async with aclosing(agent.reply(request, partial(self._approve, work))) as reply:
                async for event in reply:
                    failure = None if isinstance(event, Finished) else _NO_END
                    batch.add(event)
        except Exception as error:
            failure = explain(error)
        finally:
            batch.flush()
        if self._running.pop(work, None):
            self._post(events.WorkEnded(work, failure))

    async def _approve(self, work: int, call: ToolCall) -> bool:
        answer = self._approvals[work, call.id] = asyncio.Future[bool]()
        self._post(events.ApprovalNeeded(work, call))
        try:
            return await answer
        finally:
            del self._approvals[work, call.id]

    async def _await_acknowledgement(self, work: int, task: asyncio.Task[None]) -> None:
        await asyncio.wait([task], timeout=_CANCEL_PATIENCE)
        if not task.done():
            with suppress(TimeoutError, SaywellError):
                await asyncio.wait_for(self.close(), _CANCEL_PATIENCE)
        self._post(events.WorkEnded(work, _NO_END))


class _Batch:
    """Passes events on in order, joining pieces of text that come close together."""

    def __init__(self, deliver: Callable[[AgentEvent], None]) -> None:
        self._deliver = deliver
        self._pieces: list[Text | Reasoning] = []
        self._timer: asyncio.TimerHandle | None = None

    def add(self, event: AgentEvent) -> None:
        if self._pieces and type(event) is not type(self._pieces[0]):
            self.flush()
        if isinstance(event, Text | Reasoning):
            self._pieces.append(event)
            self._timer = self._timer or asyncio.get_running_loop().call_later(_TEXT_BATCH, self.flush)
        else:
            self._deliver(event)

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._pieces:
            self._deliver(type(self._pieces[0])("".join(piece.text for piece in self._pieces)))
        self._pieces, self._timer = [], None
