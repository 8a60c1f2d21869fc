"""Output between turns. The protocol marks no end for it, so a short quiet with no tool open is its end."""

import asyncio
from collections.abc import Callable

from acp.schema import AgentMessageChunk

from saywell.agent.acp.output import Output
from saywell.agent.acp.text import Keys
from saywell.agent.port import Aborted, AgentEvent, Approve, Finished

QUIET_SECONDS = 1.5  # longer than the gaps in a model's stream, and short enough to wait for
SEND_WAIT_SECONDS = 3.0  # a user's turn waits no longer for that quiet
TOOL_STALL_SECONDS = 3600.0  # without a word while a tool is open; a build may be silent for long

_TALKED_OVER = "The agent was still writing when your turn began, so the rest is in its reply."
_STALLED = "The agent's tool never reported its end."


class Ambient:
    """One message."""

    def __init__(self, emit: Callable[[AgentEvent], None], approve: Approve, keys: Keys) -> None:
        self.output = Output(emit, approve, keys)
        self.over = False
        self._emit = emit
        self._timer: asyncio.TimerHandle | None = None
        self._ended = asyncio.Event()

    def heard(self) -> None:
        """Count the quiet from now."""
        if self._timer:
            self._timer.cancel()
        if not self.over and not self.output.asking:
            stall, quiet = (TOOL_STALL_SECONDS, Aborted(_STALLED)), (QUIET_SECONDS, Finished())
            seconds, ending = stall if self.output.busy else quiet
            self._timer = asyncio.get_running_loop().call_later(seconds, self._time_is_up, ending)

    async def make_way(self) -> None:
        """Wait for its end. It may go on beside the turn, if what is left of it can be told apart."""
        try:
            await asyncio.wait_for(self._ended.wait(), SEND_WAIT_SECONDS)
        except TimeoutError:
            last = self.output.last
            if isinstance(last, AgentMessageChunk) and not last.message_id and not self.output.busy:
                self.end(Aborted(_TALKED_OVER))

    def end(self, ending: Finished | Aborted) -> None:
        if not self.over:
            self.over = True
            self.heard()
            self.output.withdraw_questions()
            self._ended.set()
            self._emit(ending)

    def _time_is_up(self, ending: Finished | Aborted) -> None:
        if not self.output.asking:
            self.end(ending)
