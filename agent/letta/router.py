"""Routes each frame of a conversation to the turn that it belongs to.

Letta runs one turn at a time, and anyone may begin one: Saywell, another client, a timer, a background
task. A turn is a row of runs, one for each request to the model. Each delta names its run, and the loop's
status lists the messages that each run has taken up. Only a run that lists ours is our answer.
"""

from collections import deque
from collections.abc import Callable

from saywell.agent.letta import wire
from saywell.agent.letta.approvals import PermissionRequests
from saywell.agent.letta.message import SentMessage, is_ours
from saywell.agent.letta.server import LettaServer
from saywell.agent.letta.turn import LettaTurn
from saywell.app.ports.agent import Aborted, AgentEvent, Approve, Finished, Text

REMEMBERED_ENDS = 64  # of runs and messages; a straggler belongs to the very latest
MAX_HELD_FRAMES = 10_000  # a run's status is late by a few frames; past this it will never come

_GOOD_ENDS = ("end_turn", "tool_rule")  # the second: the agent's own rules end its turn with that tool
_EMPTY = "Letta's model gave an empty reply. Try again."
_DROPPED = "Your message was taken out of Letta's queue before its turn. Retry to send it again."
_TAKEN_OVER = "Letta went on with this in its answer to your message."
_MISSED = "Letta wrote this while Saywell was not connected, and does not say whether it is whole."


class FrameRouter:
    """`on_orphan` gets each message that an earlier connection sent and Letta is still working on."""

    def __init__(
        self,
        server: LettaServer,
        approvals: PermissionRequests,
        unprompted: Callable[[AgentEvent], None],
        approve: Approve,
        on_orphan: Callable[[SentMessage], object],
    ) -> None:
        self.loop: wire.LoopStatus | None = None
        self.permission_mode: str | None = None
        self.joined_late: list[str] = []  # runs, whose second half could say the opposite of the whole
        self._server, self._approvals, self._on_orphan = server, approvals, on_orphan
        self._unprompted, self._approve = unprompted, approve
        self._messages: dict[str, SentMessage] = {}  # ours, until they have ended
        self._background: LettaTurn | None = None
        self._run: str | None = None  # the latest of the turn that is under way
        self._missed: list[str] = []  # results that wait for the end of a message between turns
        self._over: deque[str] = deque(maxlen=REMEMBERED_ENDS)
        self._held: list[wire.StreamDelta | wire.ControlRequestFrame] = []

    def active_run(self) -> str | None:
        return next(iter(self.loop.active_run_ids), None) if self.loop else None

    def senders(self, run: str | None) -> list[str]:
        return self.loop.client_message_ids_by_run_id.get(run, []) if self.loop and run else []

    def expect(self, message: SentMessage) -> None:
        self._messages[message.id] = message

    def release(self, message: SentMessage, outcome: Finished | Aborted) -> None:
        """Whatever Letta still sends for this message is discarded."""
        self._approvals.withdraw(message.turn)
        message.settle(outcome)

    def end(self, message: SentMessage, outcome: Finished | Aborted) -> None:
        self.release(message, outcome)
        message.ended = True
        if self._messages.pop(message.id, None):
            self._over.append(message.id)

    def lose(self, reason: str) -> None:
        for message in list(self._messages.values()):
            self.end(message, Aborted(reason))
        self._end_background(Aborted(reason))

    def tell_missed(self, results: list[str]) -> None:
        self._missed += results
        while self._missed and not self._background:
            self._unprompted(Text(self._missed.pop(0)))
            self._unprompted(Aborted(_MISSED, possibly_whole=True))

    def receive(self, frame: wire.Frame) -> None:
        match frame:
            case wire.LoopUpdate():
                self._follow_loop(frame.loop_status)
            case wire.QueueUpdate():
                self._follow_queue(frame)
            case wire.DeviceUpdate(device_status=device):
                self.permission_mode = device.current_permission_mode
                self._approvals.keep_only({pending.request_id for pending in device.pending_control_requests})
            case wire.TurnFinished():
                self._release_held()
                self._finish(frame)
            case wire.StreamDelta() if frame.subagent_id:
                pass
            case _:
                self._held.append(frame)
                if self._is_described(self._held[0]) or len(self._held) > MAX_HELD_FRAMES:
                    self._release_held()

    def _is_described(self, frame: wire.StreamDelta | wire.ControlRequestFrame) -> bool:
        """For a slow reader, Letta drops a status in favour of the next, which the deltas then precede."""
        if self.loop is None:
            return False
        run = frame.delta.run_id if isinstance(frame, wire.StreamDelta) else None
        return run in (None, self._run) or run in self._over or bool(self.senders(run))

    def _release_held(self) -> None:
        held, self._held = self._held, []
        for frame in held:
            if isinstance(frame, wire.StreamDelta):
                self._take(frame.delta)
            elif turn := self._turn():
                self._approvals.ask(frame, turn)

    def _follow_loop(self, loop: wire.LoopStatus) -> None:
        if self.loop is None:
            self.joined_late = loop.active_run_ids
            self._run = next(iter(loop.active_run_ids), None)  # whose approvals were replayed before this
        self.loop = loop
        self._release_held()
        for run in loop.active_run_ids:
            if run not in self._over:
                for sender in self.senders(run):
                    self._adopt_if_orphan(sender)
                self._enter(run)

    def _follow_queue(self, update: wire.QueueUpdate) -> None:
        for message in self._messages.values():
            message.queue_item = None
        for item in update.queue:
            self._adopt_if_orphan(item.client_message_id)
            if waiting := self._messages.get(item.client_message_id):
                waiting.queue_item = item.id
        for removal in update.removed:
            if removed := self._messages.get(removal.client_message_id):
                if removal.disposition == "cancelled":
                    self.end(removed, Aborted(_DROPPED))
                else:
                    removed.begun = True

    def _adopt_if_orphan(self, message_id: str) -> None:
        if is_ours(message_id) and message_id not in self._messages and message_id not in self._over:
            self.expect(SentMessage(self._approve, message_id))
            self._on_orphan(self._messages[message_id])

    def _enter(self, run: str) -> None:
        self._run = run
        for message in filter(None, map(self._messages.get, self.senders(run))):
            message.begun = True
            # Between two runs, Letta lets a queued message join the turn that is under way.
            self._end_background(Aborted(_TAKEN_OVER))

    def _turn(self) -> LettaTurn | None:
        """Of the run under way; None when that is for a message which nobody awaits any more."""
        if ours := list(filter(is_ours, self.senders(self._run))):
            return next((m.turn for m in self._messages.values() if m.awaited and m.id in ours), None)
        self._background = self._background or LettaTurn(self._unprompted, self._approve)
        return self._background

    def _take(self, delta: wire.MessageDelta) -> None:
        for failed in filter(None, map(self._messages.get, delta.client_message_ids)):
            failed.begun = True  # an error from before the first run names its messages itself
        run = delta.run_id or self._run
        if run is None or run in self._over:
            return
        self._enter(run)
        if run in self.joined_late or not (turn := self._turn()):
            return
        turn.take(delta)
        if turn.failure:
            for message in self._messages.values():
                if message.turn is turn:
                    self.release(message, Aborted(turn.failure))

    def _finish(self, frame: wire.TurnFinished) -> None:
        if frame.run_id in self._over:
            return
        run, self._run = frame.run_id or self._run, None
        for message in list(self._messages.values()):
            if message.id in self.senders(run) or (message.begun and frame.stop_reason not in _GOOD_ENDS):
                outcome = self._outcome(message.turn, frame)
                empty = outcome == Finished() and not message.turn.answered
                self.end(message, Aborted(_EMPTY) if empty else outcome)
        if self._background:
            self._end_background(self._outcome(self._background, frame))
        if run:
            self._over.append(run)

    def _outcome(self, turn: LettaTurn, frame: wire.TurnFinished) -> Finished | Aborted:
        if turn.failure:
            return Aborted(turn.failure)
        if frame.stop_reason in _GOOD_ENDS and not frame.error:
            return Finished()
        return Aborted(self._server.ended_badly(frame.stop_reason, turn.error or frame.error))

    def _end_background(self, outcome: Finished | Aborted) -> None:
        turn, self._background = self._background, None
        if turn:
            self._approvals.withdraw(turn)
            if turn.shown or turn.error:
                turn.emit(outcome)
        self.tell_missed([])
