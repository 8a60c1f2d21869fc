"""Holds one stream, notices when it has died, and says when to open another."""

import logging
import time

from saywell.app.ports.audio import AudioStream

log = logging.getLogger(__name__)

# A stream whose callback has not run in this long has died: that is all a frozen sound server shows.
_STALLED = 2.0
# A device may take this much longer over its first block.
_SLOW_START = 1.5
# A stream ends a moment before the sound system tells why, so even the first try waits.
_FIRST_WAIT = 0.25
# Each failure doubles the wait, up to this. A change of devices ends it at once.
_LONGEST_WAIT = 4.0


class StreamWatchdog:
    def __init__(self, kind: str) -> None:
        self._kind = kind
        self.stream: AudioStream | None = None
        self.never_ran = False  # the last stream died before its first block, and none has come since
        self._has_run = False
        self._stalled_at = 0.0
        self._wait = _FIRST_WAIT
        self._retry_at = 0.0

    @property
    def is_due(self) -> bool:
        return self.stream is None and time.monotonic() >= self._retry_at

    def opened(self, stream: AudioStream) -> None:
        self._has_run = False
        self._stalled_at = time.monotonic() + _STALLED + _SLOW_START
        self.stream = stream

    def ran(self) -> None:
        """Called on the device's thread, for each block."""
        self._stalled_at = time.monotonic() + _STALLED
        self._has_run, self.never_ran, self._wait = True, False, _FIRST_WAIT

    def failed(self) -> None:
        self.close()
        self._retry_at = time.monotonic() + self._wait
        self._wait = min(2 * self._wait, _LONGEST_WAIT)

    def close_if_dead(self) -> None:
        if self.stream and (self.stream.has_ended or time.monotonic() > self._stalled_at):
            log.info("The %s's stream has %s", self._kind, "ended" if self.stream.has_ended else "stalled")
            self.never_ran = not self._has_run
            self.failed()

    def close(self) -> None:
        stream, self.stream = self.stream, None
        if stream:
            stream.close()
