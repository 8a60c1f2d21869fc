"""Which other programs count as being in a call. No thread, clock or I/O."""

from collections.abc import Collection

# Browsers open the microphone for a moment just to learn of it.
_CALL_BEGINS = 1.0
# A call closes its stream for a moment as it changes devices or rooms.
_CALL_ENDS = 1.5


class Recorders:
    def __init__(self) -> None:
        self.in_a_call: frozenset[str] = frozenset()
        self._ignored: set[str] = set()
        self._changes_at: dict[str, float] = {}

    @property
    def is_changing(self) -> bool:
        return bool(self._changes_at)

    def ignore(self, programs: Collection[str]) -> None:
        self._ignored = {program.casefold() for program in programs}

    def update(self, recording: frozenset[str], now: float) -> bool:
        """Whether `in_a_call` has changed."""
        ignored = {each for each in recording | self.in_a_call if each.casefold() in self._ignored}
        waits = dict.fromkeys(recording - self.in_a_call - ignored, _CALL_BEGINS)
        waits |= dict.fromkeys(self.in_a_call - recording, _CALL_ENDS)
        times = {program: self._changes_at.get(program, now + wait) for program, wait in waits.items()}
        due = {program for program, time in times.items() if time <= now} | (self.in_a_call & ignored)
        self._changes_at = {program: time for program, time in times.items() if program not in due}
        self.in_a_call ^= due
        return bool(due)
