"""One Letta conversation on one connection: sending a message, awaiting its answer, and stopping it."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import suppress
from time import monotonic

from saywell.agent.letta import missed
from saywell.agent.letta.approvals import PermissionRequests
from saywell.agent.letta.connection import LettaConnection
from saywell.agent.letta.message import SentMessage
from saywell.agent.letta.router import FrameRouter
from saywell.agent.letta.wire import CommandResult, Frame, Scope, TurnFinished
from saywell.app.ports.agent import Aborted, AgentEvent, Approve, Bookmark, Finished, Request
from saywell.app.system.errors import AgentError

STALL_SECONDS = 300.0  # without one frame; a local model may load, or a hosted one think, for minutes
TOOL_STALL_SECONDS = 3600.0  # a build or a subagent may work in silence for far longer
STOP_SECONDS = 2.5  # within the three that the port allows; after it, hanging up stops the turn
STOP_RETRY_SECONDS = 0.02  # Letta refuses a stop while a message is passing from its queue to a run
PROBE_SECONDS = 3.0  # a live server answers a look-up well within this

_UNSTOPPED = "Letta did not confirm a Stop, so the connection was dropped. Try again."


class LettaConversation:
    def __init__(
        self,
        connection: LettaConnection,
        scope: Scope,
        unprompted: Callable[[AgentEvent], None],
        approve: Approve,
        seen: str | None,
    ) -> None:
        self.lost = asyncio.Event()
        self.seen = seen  # the id of the latest stored message that the user has had, or need not have
        self._unprompted = unprompted
        self._catching_up = asyncio.Lock()
        self._connection, self._scope = connection, scope
        self._router = FrameRouter(
            connection.server, PermissionRequests(connection), unprompted, approve, self._stop_soon
        )
        self._heard = monotonic()
        self._tasks: set[asyncio.Task[None]] = set()
        connection.on_frame, connection.on_lost = self._receive, self._lose

    async def join(self, *, new: bool) -> None:
        await self._start_runtime()
        # Letta lets a new conversation run any command unasked, and a misheard word must not. The mode is
        # only ever tightened, and only this once: what the user sets afterwards stands.
        if new and self._router.permission_mode not in ("standard", "strict"):
            await self._start_runtime(mode="standard")
        if not new:
            busy = bool(self._router.loop and self._router.loop.status != "WAITING_ON_INPUT")
            self._spawn(self._catch_up(unheard=True, in_a_turn=busy))

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        if self._tasks:  # or this message could join a turn that is being stopped
            await asyncio.wait(self._tasks)
        message = SentMessage(approve)
        self._router.expect(message)
        self._heard = monotonic()
        self._spawn(self._send(message, request))  # apart, since a Stop too needs Letta's acknowledgement
        try:
            while not isinstance(event := await self._next(message), Finished | Aborted):
                yield event
                message.events.task_done()
        finally:
            self._router.release(message, Aborted("Stopped."))
            await asyncio.shield(self._stop_soon(message))
        if isinstance(event, Aborted):
            raise AgentError(event.reason)
        yield event

    async def probe(self) -> None:
        """Give up a connection that no longer answers. One that does may have work on it, and is kept."""
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                await self._connection.ask(
                    "conversation_retrieve", conversation_id=self._scope.conversation_id
                )
        except (TimeoutError, AgentError):
            self._connection.give_up("The connection to Letta was lost while this computer slept.")

    async def close(self) -> None:
        await self._connection.aclose()
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _receive(self, frame: Frame) -> None:
        if frame.runtime == self._scope:
            self._heard = monotonic()
            self._router.receive(frame)
            if isinstance(frame, TurnFinished):
                self._spawn(self._catch_up(unheard=frame.run_id in self._router.joined_late))

    async def _catch_up(self, *, unheard: bool, in_a_turn: bool = False) -> None:
        """Letta runs what has waited as soon as anyone connects, even before they have joined."""
        with suppress(AgentError):  # the connection is lost, and the next one catches up
            async with self._catching_up:
                since = self.seen if unheard else None
                newer = await missed.messages_since(self._connection, self._scope.conversation_id, since)
                ended = missed.before_the_last_turn(newer) if in_a_turn else newer
                if ended and ended[0].id != self.seen:
                    self.seen = ended[0].id
                    self._router.tell_missed(missed.results_in(ended))
                    self._unprompted(Bookmark(f"{self._scope.conversation_id} {self.seen}"))

    def _lose(self, reason: str) -> None:
        self.lost.set()
        self._router.lose(reason)

    async def _command(self, command: str, **fields: object) -> CommandResult:
        return await self._connection.ask(command, runtime=self._scope.model_dump(), **fields)

    async def _start_runtime(self, **fields: str) -> None:
        answer = await self._connection.ask(
            "runtime_start",
            **self._scope.model_dump(),
            **fields,
            client_info={"name": "saywell", "title": "Saywell"},
            preserve_skill_sources=True,
            wait_for_replay=True,  # so that its mode, queue and running turn are known by the answer
        )
        if not answer.success:
            raise self._connection.server.refused("open the conversation", answer.error)

    async def _send(self, message: SentMessage, request: Request) -> None:
        try:
            answer = await self._command("input", payload=message.payload(request))
            if not answer.accepted:
                raise self._connection.server.refused("take the message", answer.error)
        except AgentError as error:
            self._router.end(message, Aborted(str(error)))
        else:
            message.accept()
            message.begun |= answer.disposition == "started"

    async def _next(self, message: SentMessage) -> AgentEvent:
        while message.events.empty():
            status = self._router.loop and self._router.loop.status
            if status == "WAITING_ON_APPROVAL":
                self._heard = monotonic()
            patience = TOOL_STALL_SECONDS if status == "EXECUTING_CLIENT_SIDE_TOOL" else STALL_SECONDS
            if (left := self._heard + patience - monotonic()) <= 0:
                return Aborted(f"The reply stalled: Letta sent nothing for {patience:g} seconds. Try again.")
            with suppress(TimeoutError):
                async with asyncio.timeout(min(left, STALL_SECONDS)):
                    return await message.events.get()
        return message.events.get_nowait()

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _stop_soon(self, message: SentMessage) -> asyncio.Task[None]:
        return self._spawn(self._stop(message))

    async def _stop(self, message: SentMessage) -> None:
        """End Letta's work on this message, if it has any left, and on no other."""
        try:
            async with asyncio.timeout(STOP_SECONDS):
                while not message.ended:
                    if message.queue_item:
                        await self._command("remove_queue_item", item_id=message.queue_item)
                    elif message.begun and await self._abort(message):
                        return  # the turn itself ends only with the model's next token, however late that is
                    await asyncio.sleep(STOP_RETRY_SECONDS)
        except (TimeoutError, AgentError):
            self._connection.give_up(_UNSTOPPED)

    async def _abort(self, message: SentMessage) -> bool:
        run = self._router.active_run()  # none until the model's first token
        if run and message.id not in self._router.senders(run):
            return False
        return (await self._command("abort_message", run_id=run)).aborted
