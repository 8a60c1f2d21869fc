"""Joins an agent's streamed tokens into larger pieces."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from saywell.app.conversation.tools import ToolOutput
from saywell.app.ports.agent import Aborted, AgentEvent, Finished, Interrupted, Reasoning, Text

# Text is journalled and drawn in pieces of this age: smooth to read, and far fewer than the tokens.
_BATCH_SECONDS = 0.05
# Each piece costs a copy of the whole response, so the pieces of a huge one come less often.
_CHARACTERS_A_SECOND_COPIED = 4_000_000


class TextBatcher:
    """Passes events on in order, joining pieces of text that come close together."""

    def __init__(self, deliver: Callable[[AgentEvent], None]) -> None:
        self._deliver = deliver
        self._pieces: list[Text | Reasoning | ToolOutput] = []
        self._lengths: Counter[type] = Counter()
        self._timer: asyncio.TimerHandle | None = None

    def add(self, event: AgentEvent) -> None:
        if self._pieces and not _continues(self._pieces[0], event):
            self.flush()
        if isinstance(event, Text | Reasoning | ToolOutput):
            self._pieces.append(event)
            self._lengths[type(event)] += len(event.text)
            age = max(_BATCH_SECONDS, self._lengths[type(event)] / _CHARACTERS_A_SECOND_COPIED)
            self._timer = self._timer or asyncio.get_running_loop().call_later(age, self.flush)
        else:
            if isinstance(event, Finished | Aborted | Interrupted):
                self._lengths.clear()
            self._deliver(event)

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._pieces:
            self._deliver(replace(self._pieces[0], text="".join(piece.text for piece in self._pieces)))
        self._pieces, self._timer = [], None


def _continues(first: AgentEvent, event: AgentEvent) -> bool:
    match first, event:
        case (Text(), Text(new_message=False)) | (Reasoning(), Reasoning()):
            return True
        case ToolOutput(id=call), ToolOutput(id=other):
            return call == other
    return False
