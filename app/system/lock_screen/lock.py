"""Combines three sources of whether a Linux screen is locked, since no desktop uses them all."""

from collections.abc import Callable


class LockState:
    """Locked while logind's hint or any screen saver says so, or a locker runs. Silent until `start`."""

    def __init__(self, locked: Callable[[bool], None]) -> None:
        self._locked = locked
        self._told: bool | None = None
        self._hinted = self._hint_is_stale = self._locker_runs = False
        self._active_savers: set[str] = set()

    def start(self) -> None:
        self._told = self._is_locked
        self._locked(self._told)

    def hint(self, locked: bool) -> None:
        self._hinted = locked
        self._hint_is_stale &= locked
        self._tell()

    def distrust_hint(self) -> None:
        """Only the locker takes its hint back, so that of a dead one would stand for good."""
        self._hint_is_stale = self._hinted
        self._tell()

    def saver(self, name: str, active: bool) -> None:
        if active:
            self._active_savers.add(name)
        else:
            self._active_savers.discard(name)
        self._tell()

    def saver_gone(self, name: str) -> None:
        if name in self._active_savers:
            self._active_savers.remove(name)
            self.distrust_hint()

    def locker(self, runs: bool) -> None:
        self._locker_runs = runs
        self._tell()

    @property
    def _is_locked(self) -> bool:
        return self._locker_runs or bool(self._active_savers) or (self._hinted and not self._hint_is_stale)

    def _tell(self) -> None:
        if self._told not in (None, self._is_locked):
            self.start()
