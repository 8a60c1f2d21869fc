"""Detects and undoes the loops in Whisper's output."""

import re

LOOP_COMPRESSION = 2.4  # Whisper's own sign of a loop

_REPEAT = re.compile(
    r"\b(\w+)(?:(?:\W+\1\b){2}|[.,!?]+ \1\b)|\b(\w+(?:\W+\w+){1,110}?)\W+\2\b", re.IGNORECASE
)
_LOOP = re.compile(r"\b(\w.{0,700}?)(?:\W+\1\b)+", re.IGNORECASE)


def repeats(text: str) -> bool:
    """It may be a loop, or the user may really have said something twice."""
    return bool(_REPEAT.search(text))


def first_round(loop: str) -> str:
    """All of a loop that was really said."""
    return _LOOP.sub(r"\1", loop)
