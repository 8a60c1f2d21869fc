"""Notices during work: each backed by an event, held back briefly, rationed, merged, dropped once stale."""

import math
from dataclasses import dataclass, replace

# A reply that ends within this needs no "working on it".
RECEIVED_HOLD = 3.0
# Most tools return sooner, and are not worth a word.
TOOL_HOLD = 1.5
# The user has just spoken and heard nothing, so this one is nearly due at once.
QUEUED_HOLD = 0.7
# Closer together than this, notices are chatter.
_GAP = 6.0


@dataclass(frozen=True, slots=True)
class Notice:
    cause: str  # names the event behind it, so that the event's end can drop it
    text: str
    turn: int
    due: float


@dataclass(frozen=True, slots=True)
class Notices:
    pending: tuple[Notice, ...] = ()
    said: frozenset[str] = frozenset()  # in this turn
    last: float = -math.inf

    @property
    def deadline(self) -> float:
        return max(self.last + _GAP, min((notice.due for notice in self.pending), default=math.inf))

    def add(self, notice: Notice) -> "Notices":
        return self if notice.text in self.said else replace(self, pending=(*self.pending, notice))

    def drop(self, cause: str) -> "Notices":
        return replace(self, pending=tuple(notice for notice in self.pending if notice.cause != cause))

    def turn_over(self) -> "Notices":
        return Notices(last=self.last)

    def take(self, now: float) -> tuple["Notices", Notice | None]:
        """The newest that is due, which speaks for all that are pending."""
        if now < self.deadline:
            return self, None
        notice = [notice for notice in self.pending if notice.due <= now][-1]
        return Notices(said=self.said | {notice.text}, last=now), notice
