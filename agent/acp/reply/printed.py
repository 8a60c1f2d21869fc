"""What a command prints while it runs."""

from collections import deque

from saywell.agent.acp.redaction import Redactor
from saywell.app.system.text import MAX_RESULT_CHARS, storable


class Printed:
    """It passes on each piece without keys, and keeps the end, where a command says how it went."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._pieces = deque[str]()
        self._kept = self._length = 0
        self._held = ""  # what may be the start of a key
        self._whole = ""  # from an agent that sends all of it each time

    def add(self, piece: str) -> str:
        """Returns what can be shown now."""
        if not piece:
            return ""
        shown, self._held = self._redactor.redact_stream(self._held + storable(piece))
        self._pieces.append(shown)
        self._kept, self._length = self._kept + len(shown), self._length + len(shown)
        while self._kept - len(self._pieces[0]) >= MAX_RESULT_CHARS:
            self._kept -= len(self._pieces.popleft())
        return shown

    def grown_to(self, whole: str) -> str:
        before, self._whole = self._whole, whole
        return self.add(whole[len(before) :]) if whole.startswith(before) else ""

    def __bool__(self) -> bool:
        return bool(self._length or self._held)

    def __str__(self) -> str:
        end, length = "".join((*self._pieces, self._held)), self._length + len(self._held)
        if length <= MAX_RESULT_CHARS:
            return end
        return f"[Cut off: this is the end of {length:,} characters.]\n{end[-MAX_RESULT_CHARS:]}"
