"""A program that runs in a terminal: whose turn it is, and who is told of it.

A subclass reads its program's events, and calls `began`, `ended` and `handle`.
"""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from saywell.agent.terminal.program import TerminalProgram
from saywell.agent.terminal.rpc import UNREADABLE
from saywell.agent.terminal.turn import Listener, SentTurn, TerminalTurn
from saywell.app.conversation.session import SessionState
from saywell.app.conversation.tools import Decision, ToolCall
from saywell.app.ports.agent import Aborted, Accepted, AgentEvent, Finished, Interrupted, Prompted
from saywell.app.system.errors import SaywellError
from saywell.app.system.text import storable

log = logging.getLogger(__name__)

# A program says that it waits a moment before it says for what.
_REQUEST_SECONDS = 1.0
# Claude Code may need this long to end a tool's processes.
_STOP_SECONDS = 30.0

TurnEnd = Finished | Aborted | Interrupted


class TerminalList(Protocol):
    def add(self, terminal: "Terminal") -> None:
        """Called again when a listed terminal changes its folder or conversation."""

    def remove(self, terminal: "Terminal") -> None: ...

    def report(self, program: TerminalProgram, problem: str) -> None: ...


@dataclass(frozen=True, slots=True)
class _OpenRequest:
    task: asyncio.Task[None]
    outlasts_turn: bool


class Terminal(ABC):
    def __init__(self, program: TerminalProgram, version: str, listed: TerminalList) -> None:
        self.program, self.version, self._listed = program, version, listed
        self.folder, self.session = Path(), ""
        self.turn: TerminalTurn | None = None
        self.sent: SentTurn | None = None  # until its turn begins
        self.closed = ""  # why it is no longer followed
        self._follower: Listener | None = None  # gets the events of turns that Saywell did not send
        self._backlog: list[AgentEvent] = []  # those events, while there is no follower
        self._requests: dict[Hashable, _OpenRequest] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()
        self._waits = self._dialog_open = False
        self._dialog_timer: asyncio.Task[None] | None = None

    @abstractmethod
    async def _submit(self, sent: SentTurn) -> None:
        """Send the words as the user's own message."""

    @abstractmethod
    async def _interrupt(self) -> None: ...

    @property
    def is_free(self) -> bool:
        return not (self.turn or self.sent)

    @property
    def _session_state(self) -> SessionState:
        return SessionState(dialog_open=self._dialog_open, takes_images=False)

    # For its agent

    def attach(self, follower: Listener) -> None:
        self._follower, events, self._backlog = follower, self._backlog, []
        if self.turn and not (events or self.turn.sent or self.turn.stopped):
            events = [Prompted(self.turn.words)]
        for event in (*events, self._session_state):
            follower.emit(event)
        self._changed.set()

    def detach(self, follower: Listener) -> None:
        if self._follower is follower:
            self._follower = None

    async def send(self, sent: SentTurn, follower: Listener) -> None:
        """Waits until the terminal is free. The turn's events then go to `sent`, and end in a TurnEnd."""
        await self._until(lambda: self.closed or self.is_free)
        if self.closed or follower is not self._follower:
            sent.emit(Aborted(self.closed or "The terminal has gone on to another conversation."))
        else:
            self.sent = sent
            self._spawn(self._submit_or_refuse(sent))

    def stop(self, sent: SentTurn | None) -> None:
        """Stop that turn, or with None a typed one. A turn that has not begun is stopped when it does."""
        if sent:
            sent.stopped = True
        if (turn := self.turn) and turn.sent is sent and not turn.stopped:
            turn.emit(Interrupted())
            turn.stopped = True
            self._withdraw_turn_requests()
            self._spawn(self._stop(turn))

    # For a subclass

    def show(self, folder: Path, session: str) -> None:
        """List the terminal. Each of its conversations gets an agent of its own."""
        if not self.closed and (folder, session) != (self.folder, self.session):
            self.ended(Interrupted())  # a turn that is left behind has not failed
            self.folder, self.session, self._follower, self._backlog = folder, session, None, []
            self._listed.add(self)

    def began(self, words: str, *, ours: bool = False) -> TerminalTurn:
        """`words` is empty when the program has begun it by itself."""
        self.ended(Interrupted())
        sent = self.sent if ours else None
        turn = self.turn = TerminalTurn(sent.emit if sent else self._tell_follower, storable(words), sent)
        if sent:
            self.sent = None
        turn.emit(Accepted() if sent else Prompted(turn.words))
        if sent and sent.stopped:
            self.stop(sent)
        return turn

    def ended(self, end: TurnEnd) -> None:
        if turn := self.turn:
            self.turn = None
            self._withdraw_turn_requests()
            turn.emit(end)
            self._changed.set()

    def refused(self, reason: str) -> None:
        """The turn that was sent will not begin."""
        if sent := self.sent:
            self.sent = None
            sent.emit(Aborted(reason))
            self._changed.set()

    def handle(
        self, key: Hashable, ask: Callable[[Listener], Awaitable[bool]], *, outlasts_turn: bool = False
    ) -> None:
        """Put a dialog of the terminal's to the user here too. `ask` says whether it has answered it."""
        turn = None if outlasts_turn else self.turn

        async def put() -> None:
            try:
                await self._until(lambda: self._follower)
                assert self._follower
                if not await ask(turn.sent if turn and turn.sent else self._follower):
                    self.waiting(self._waits)
            finally:
                self._requests.pop(key, None)

        if key not in self._requests and not (turn and turn.stopped):
            self._requests[key] = _OpenRequest(self._spawn(put()), turn is None)

    async def approval(self, listener: Listener, call: ToolCall) -> Decision:
        if self.turn and not call.subagent:
            self.turn.called(call)
        return await listener.approve(call)

    def withdraw(self, key: Hashable) -> None:
        if request := self._requests.pop(key, None):
            request.task.cancel()

    def waiting(self, waits: bool) -> None:
        """Whether the program waits for the user. If Saywell has no request, only the terminal can answer."""
        self._waits = waits
        if self._dialog_timer:
            self._dialog_timer.cancel()
        self._dialog_timer = self._spawn(self._report_dialog())

    def close(self, reason: str) -> None:
        """Stop following it. Its work and its dialogs go on in the terminal."""
        self.refused(reason)
        self.ended(Aborted(reason))
        self.leave(reason)
        self._listed.remove(self)

    def leave(self, reason: str) -> None:
        """Like `close`, but its agent is not told."""
        self.closed, self.turn, self.sent = reason, None, None
        for task in self._tasks:
            task.cancel()
        self._changed.set()

    def _tell_follower(self, event: AgentEvent) -> None:
        if self._follower:
            self._follower.emit(event)
        else:
            self._backlog.append(event)

    def _withdraw_turn_requests(self) -> None:
        for key in [key for key, request in self._requests.items() if not request.outlasts_turn]:
            self.withdraw(key)

    async def _report_dialog(self) -> None:
        await asyncio.sleep(_REQUEST_SECONDS * self._waits)
        is_open = self._waits and not self._requests
        if is_open != self._dialog_open:
            self._dialog_open = is_open
            if self._follower:
                self._follower.emit(self._session_state)

    async def _submit_or_refuse(self, sent: SentTurn) -> None:
        try:
            await self._submit(sent)
        except (SaywellError, *UNREADABLE) as error:
            log.info("A terminal did not take a turn", exc_info=error)
            if self.sent is sent:
                self.refused(self._explained(error))

    async def _stop(self, turn: TerminalTurn) -> None:
        try:
            async with asyncio.timeout(_STOP_SECONDS):
                await self._logged(self._interrupt())
                await self._until(lambda: self.turn is not turn)
        except TimeoutError:
            problem = f"{self.program.label} in {self.folder} has not stopped. Stop it in its terminal."
            self._listed.report(self.program, problem)
            await self._until(lambda: self.turn is not turn)
            self._listed.report(self.program, "")

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(self._logged(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # which may never have begun
        if self.closed:
            task.cancel()
        return task

    async def _logged(self, work: Awaitable[None]) -> None:
        try:
            await work
        except SaywellError as error:  # as when the terminal has answered first, or has just finished
            log.info("A terminal did not take an order", exc_info=error)
        except UNREADABLE as error:
            log.warning("A terminal's message could not be read", exc_info=error)
            self._listed.report(self.program, self._explained(error))

    def _explained(self, error: Exception) -> str:
        return str(error) if isinstance(error, SaywellError) else self.program.changed_protocol(self.version)
