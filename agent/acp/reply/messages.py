"""Assembles an agent's messages from their chunks, and drops the drafts that it gave up."""

import time
from collections.abc import Callable

from saywell.app.ports.agent import Reasoning, Retracted, Text
from saywell.app.speech.endings import Ending, ending
from saywell.app.speech.marks import Marks
from saywell.app.system.text import StreamedText

RETRY_SECONDS = 1.5  # OpenCode waits two before it asks its model again, and then writes on with no sign
OPENING_CHARS = 12  # two or three words, with which a second attempt begins as the first did
SHORTEST_OPENING = 4  # fewer could be repeated by chance


class ParagraphJoiner:
    """Pieces of text, with a blank line between one message and the next."""

    def __init__(self) -> None:
        self.message_id: str | None = None
        self._text = StreamedText()
        self._begun = self._ended = False

    def end_message(self) -> None:
        self._ended = True

    def add(self, piece: str, message_id: str | None) -> str:
        if self._begun and (self._ended or message_id != self.message_id):
            piece = f"\n\n{piece}"
        self.message_id, self._begun, self._ended = message_id, True, False
        return self._text.add(piece)


class MessageAssembler:
    """After a break in a message, text that begins as the message did is a second attempt at it."""

    def __init__(self, emit: Callable[[Text | Reasoning | Retracted], None]) -> None:
        self.paragraphs = ParagraphJoiner()
        self._emit = emit
        self._marks = Marks()  # of the latest message
        self._start = ""  # of that message, as written
        self._held: Text | None = None  # since a break, while it may be a second attempt
        self._written_at = 0.0

    @property
    def latest(self) -> str:
        return self._marks.end().final_message

    @property
    def ending(self) -> Ending:
        in_block = self._marks.pairing.opening and not self._marks.pairing.closing
        return Ending.BROKEN if in_block else ending(self._marks.end())

    def add(self, piece: str, message_id: str | None) -> None:
        # A chunk with no id among those with one is the agent's notice, which replaces no answer.
        new_message = bool(self._start and message_id and message_id != self.paragraphs.message_id)
        paused = time.monotonic() - self._written_at > RETRY_SECONDS
        self._written_at = time.monotonic()
        text = Text(self.paragraphs.add(piece, message_id), new_message)
        if new_message:
            self.flush()
        if self._held:
            self._held = Text(self._held.text + text.text, self._held.new_message)
        elif self._start and (new_message or paused) and not piece[0].isspace() and self._broke_off(text):
            self._held = text
        else:
            self._write(text)
        self._compare()

    def retract(self) -> None:
        self._held = None
        if self._start:
            self._emit(Retracted())
            self._marks, self._start = Marks(), ""

    def flush(self) -> None:
        held, self._held = self._held, None
        if held:
            self._write(held)

    def tool_called(self) -> None:
        self.flush()
        self.paragraphs.end_message()
        self._marks, self._start = Marks(), ""

    def _broke_off(self, following: Text) -> bool:
        """Within a message, a line that begins like its first is only the next of a list."""
        if following.new_message:
            return self.ending is not Ending.WHOLE
        return not self._marks.written.after(max(0, len(self._marks.written) - 1)).isspace()

    def _compare(self) -> None:
        if not self._held:
            return
        again, opening = self._held.text.lstrip(), self._start[:OPENING_CHARS]
        if len(self._start) < OPENING_CHARS:
            opening = opening.rpartition(" ")[0]  # its last word may be half of one
        if len(opening) < SHORTEST_OPENING or not (again.startswith(opening) or opening.startswith(again)):
            self.flush()
        elif again.startswith(opening):
            self._emit(Reasoning(f"\n\n{self.latest}\n\n"))  # the agent gave no sign, so the words are kept
            self.retract()
            self._write(Text(again))

    def _write(self, text: Text) -> None:
        if text.new_message:
            self._marks, self._start = Marks(), ""
        if text.text:
            self._marks = self._marks.feed(text.text)
            self._start = (self._start + text.text).lstrip()[:OPENING_CHARS]
            self._emit(text)
