"""Collects output between turns. The protocol marks no end, so a short quiet with no tool open ends it."""

import asyncio
from collections.abc import Callable

from acp.schema import AgentMessageChunk

from saywell.agent.acp.reply.output import AcpOutput
from saywell.app.ports.agent import Aborted, AgentEvent, Finished
from saywell.app.system.text import error_message

QUIET_SECONDS = 1.5  # longer than the gaps in a model's stream, and short enough to wait for
SEND_WAIT_SECONDS = 3.0  # a user's turn waits no longer for that quiet
TOOL_STALL_SECONDS = 3600.0  # without a word while a tool is open; a build may be silent for long

_TALKED_OVER = "The agent was still writing when your turn began, so the rest is in its reply."
_STALLED = "The agent's tool never reported its end."


class AmbientMessage:
    """One message that the agent sends unprompted."""

    def __init__(self, emit: Callable[[AgentEvent], None], output: AcpOutput) -> None:
        self.output = output
        self.over = False
        self._emit, self._redactor = emit, output.redactor
        self._quiet = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._timer = self._loop.call_later(QUIET_SECONDS, self._fell_quiet)

    def heard(self) -> None:
        """Count the quiet from now."""
        if not self.over:
            self._quiet.clear()
            self._timer.cancel()
            self._timer = self._loop.call_later(QUIET_SECONDS, self._fell_quiet)

    async def wait_for_quiet(self) -> None:
        """Wait for a quiet. It may go on beside the turn, if what is left of it can be told apart."""
        try:
            await asyncio.wait_for(self._quiet.wait(), SEND_WAIT_SECONDS)
        except TimeoutError:
            last = self.output.last
            if isinstance(last, AgentMessageChunk) and not last.message_id:
                self.end(Aborted(_TALKED_OVER))

    def end(self, ending: Finished | Aborted) -> None:
        if not self.over:
            self.over = True
            self._quiet.set()
            self._timer.cancel()
            self.output.withdraw_questions()
            self.output.messages.flush()
            self._emit(ending)

    def _fell_quiet(self) -> None:
        self._quiet.set()
        if self.output.busy:
            self._timer = self._loop.call_later(TOOL_STALL_SECONDS, self._stalled)
        elif (failure := self.output.failure) is not None:
            self.end(Aborted(f"The agent failed: {self._redactor.quote(error_message(failure) or failure)}."))
        else:
            self.end(Finished())

    def _stalled(self) -> None:
        if not self.output.asking:
            self.end(Aborted(_STALLED))
