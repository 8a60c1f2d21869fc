"""Detects that the machine has slept, in which time connections die and their timers stand still."""

import time

SHORTEST_SLEEP_SECONDS = 2.0  # more than a time server's usual correction


class SleepWatch:
    """A clock that is set forward counts too, which costs only a new connection."""

    def __init__(self) -> None:
        self._lag = _monotonic_lag()

    def slept(self) -> bool:
        """Since this was last asked. On Windows timers count sleep, so there this never needs to tell."""
        before, self._lag = self._lag, _monotonic_lag()
        return self._lag - before > SHORTEST_SLEEP_SECONDS


def _monotonic_lag() -> float:
    return time.time() - time.monotonic()
