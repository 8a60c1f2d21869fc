"""The client side of the protocol: routes each update and permission request to its reply or message.

The SDK runs each incoming message in a task of its own, in the order of arrival. That order holds here
only because nothing awaits before it has decided whose a message is.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from acp.schema import (
    AllowedOutcome,
    DeniedOutcome,
    ElicitationFormRequestMode,
    ElicitationFormSessionMode,
    PermissionOption,
    RequestPermissionResponse,
    SessionInfoUpdate,
    SessionUpdateSubagentUpdate,
    ToolCallProgress,
    ToolCallStart,
    ToolCallUpdate,
)

from saywell.agent.acp.questions import CANCELLED, AcpQuestions, ElicitationResponse
from saywell.agent.acp.redaction import Redactor
from saywell.agent.acp.reply import ambient
from saywell.agent.acp.reply.ambient import AmbientMessage
from saywell.agent.acp.reply.output import AcpOutput, SessionUpdate
from saywell.agent.acp.subagents import AcpSubagents
from saywell.app.ports.agent import Aborted, AgentEvent, Approve

DISCARD_SECONDS = 0.25  # of quiet, after which no more of a stopped turn or a replayed history is expected
REMEMBERED_CALLS = 1000  # that have ended with their turn; a late update is about one of the latest


class AcpClient:
    """Offers the agent no files and no terminal: an agent uses its own tools, under its own rules."""

    def __init__(
        self,
        unprompted: Callable[[AgentEvent], None],
        approve: Approve,
        take_state: Callable[[object], bool],
        redactor: Redactor,
        folder: Path,
    ) -> None:
        """`take_state` gets each update first, and says whether it was about the conversation as a whole."""
        self.session_id: str | None = None  # None until it is open, so a replayed history is no one's
        self.heard_at = 0.0  # by the loop's clock
        self.new_output = partial(AcpOutput, redactor=redactor, folder=folder)
        self.subagents = AcpSubagents(unprompted, approve, self.new_output)
        self.questions = AcpQuestions()
        self._unprompted, self._approve, self._take_state = unprompted, approve, take_state
        self._loop = asyncio.get_running_loop()
        self._turn: AcpOutput | None = None
        self._ambient: AmbientMessage | None = None
        self._answered = False  # the turn's prompt has its result, and only late chunks are awaited
        self.turn_stopped = False
        self._discard_until = 0.0
        self._past_calls = deque[str](maxlen=REMEMBERED_CALLS)

    @property
    def discarding_until_quiet(self) -> bool:
        return self._loop.time() < self._discard_until

    async def wait_for_quiet(self) -> None:
        """Wait, briefly, until whatever comes next can only belong to a new turn."""
        if self._ambient:
            await self._ambient.wait_for_quiet()
        deadline = self._loop.time() + ambient.SEND_WAIT_SECONDS
        while (left := min(self._discard_until, deadline) - self._loop.time()) > 0:  # noqa: ASYNC110 - it moves
            await asyncio.sleep(left)

    def begin_turn(self, output: AcpOutput) -> None:
        self._turn, self.heard_at = output, self._loop.time()

    def expect_late_chunks(self) -> None:
        self._answered = True

    def stop_turn(self) -> None:
        if self._turn:
            self.turn_stopped = True
            self.questions.withdraw(only_the_turns=True)
            self._turn.withdraw_questions()

    def end_turn(self) -> None:
        self.questions.withdraw(only_the_turns=True)
        if self._turn:
            self._turn.withdraw_questions()
            self._past_calls.extend(self._turn.calls)
        if self.turn_stopped:
            self.discard_until_quiet()
        self._turn, self._answered, self.turn_stopped = None, False, False

    def discard_until_quiet(self) -> None:
        """Discard what follows at once: agents answer a cancel or a load before they have quite finished."""
        self._discard_until = self._loop.time() + DISCARD_SECONDS

    def abort(self, reason: str) -> None:
        self.session_id = None
        self.questions.withdraw(only_the_turns=False)
        self.subagents.abort(reason)
        if self._ambient:
            self._ambient.end(Aborted(f"The message broke off: {reason}"))

    async def session_update(self, session_id: str, update: object, **_: Any) -> None:
        self.heard_at = self._loop.time()
        if self.session_id in (None, session_id) and self._take_state(update):
            return
        if self.session_id and isinstance(update, SessionUpdateSubagentUpdate):
            if (begun := self.subagents.update(update)) and session_id == self.session_id:
                self._add(_subagent_call(update.session_id, begun.task))
        elif isinstance(update, SessionUpdate):
            if subagent := self.subagents.at_work.get(session_id):
                subagent.output.add(update)
            elif session_id == self.session_id:
                self._add(update)

    def _add(self, update: SessionUpdate) -> None:
        if isinstance(update, SessionInfoUpdate):  # bookkeeping, which begins no message
            output = self._turn or (self._ambient and not self._ambient.over and self._ambient.output)
            if output and not self.turn_stopped:
                output.add(update)
        elif output := self._owner(update):
            output.add(update)
            self._heard(output)

    async def request_permission(
        self, session_id: str, tool_call: ToolCallUpdate, options: list[PermissionOption], **_: Any
    ) -> RequestPermissionResponse:
        """A subagent asks under a session id of its own, and the user is asked all the same."""
        option, subagent = None, self.subagents.at_work.get(session_id)
        if self.session_id and (output := subagent.output if subagent else self._owner(tool_call)):
            try:
                option = await output.ask(tool_call, options)
            finally:
                self.heard_at = self._loop.time()
                self._heard(output)
        if option is None:
            return RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))
        return RequestPermissionResponse(
            outcome=AllowedOutcome(outcome="selected", option_id=option.option_id)
        )

    async def create_elicitation(self, message: str, mode: object, **meta: Any) -> ElicitationResponse:
        if not isinstance(mode, ElicitationFormSessionMode | ElicitationFormRequestMode):
            return CANCELLED  # a web page to visit, which was not on offer
        of_a_subagent = getattr(mode, "session_id", None) in self.subagents.at_work
        if not self.session_id or (self.turn_stopped and not of_a_subagent):
            return CANCELLED
        in_turn = self._turn is not None and not (self._answered or of_a_subagent)
        try:
            return await self.questions.put(message, mode.requested_schema, meta, in_turn=in_turn)
        finally:
            self.heard_at = self._loop.time()

    def _owner(self, update: SessionUpdate | ToolCallUpdate) -> AcpOutput | None:
        if self._ambient and self._ambient.over:
            self._past_calls.extend(self._ambient.output.calls)
            self._ambient = None
        if self._ambient and self._ambient.output.owns(update):
            return self._ambient.output
        if self.turn_stopped:
            return None
        if self.discarding_until_quiet:
            self.discard_until_quiet()
            return None
        past = isinstance(update, ToolCallProgress) and update.tool_call_id in self._past_calls
        if past and not (self._turn and self._turn.owns(update)):
            return None
        if self._turn and (not self._answered or self._turn.goes_on_with(update)):
            return self._turn
        if self._ambient is None:
            self._ambient = AmbientMessage(self._unprompted, self.new_output(self._unprompted, self._approve))
        return self._ambient.output

    def _heard(self, output: AcpOutput) -> None:
        if self._ambient and output is self._ambient.output:
            self._ambient.heard()


def _subagent_call(subagent: str, task: str) -> ToolCallStart:
    """Agents report no call for starting one. Like any call, it needs a row and voids earlier speech."""
    return ToolCallStart(
        session_update="tool_call",
        tool_call_id=subagent,
        title="subagent",
        raw_input={"task": task},
        status="completed",
    )
