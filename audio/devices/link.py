"""The one thread that owns the sound device, and hands what the microphone hears to the hearing."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from saywell.audio.hearing.microphone import Microphone
from saywell.audio.hearing.segmenter import Mode
from saywell.audio.playback.player import Player
from saywell.audio.ports import AudioDevice, AudioError, Samples, Stream

log = logging.getLogger(__name__)

# A stream whose callback has not run in this long has died: that is all a lost sound server shows.
DEAD_STREAM = 2.0

_NO_SPEAKER_BESIDE_MICROPHONE = (
    "No speaker could be opened together with the microphone. Connect one, or choose one in the system's "
    "sound settings. Answers are still shown."
)


class Link:
    """Microphone and speaker share one stream, so that the echo canceller has both on one clock."""

    def __init__(
        self, device: AudioDevice, player: Player, microphone: Microphone, trouble: Callable[[str], None]
    ) -> None:
        """`trouble` is told why the microphone did not open, and "" when it has."""
        self._device = device
        self._player = player
        self._microphone = microphone
        self._trouble = trouble
        self._work: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._stream: Stream | None = None
        self._wanted = self._opened = (False, False)  # speaker, microphone
        self._speaker_error: AudioError | None = None
        self._last_callback = -math.inf
        self._thread = threading.Thread(target=self._run, name="sound", daemon=True)
        self._thread.start()

    def call(self, work: Callable[[], object]) -> None:
        """Do this on the link's thread, in order with the microphone's blocks."""
        self._work.put(work)

    def set(self, *, speaker: bool, hearing: Mode | None) -> None:
        self.call(partial(self._set, speaker, hearing))

    def speaker_open(self) -> Future[None]:
        """Resolves once the speaker plays, or with the AudioError that says why it cannot."""
        opened: Future[None] = Future()
        self.call(partial(self._open_speaker, opened))
        return opened

    def close(self) -> None:
        """Blocks until what was being said has been handed on."""
        self.set(speaker=False, hearing=None)
        self._work.put(None)
        self._thread.join()

    def _run(self) -> None:
        while True:
            try:
                work = self._work.get(timeout=DEAD_STREAM / 2 if self._stream else None)
            except queue.Empty:
                work = self._revive
            if work is None:
                return
            try:
                work()
            except Exception:
                log.exception("The sound thread failed")

    def _set(self, speaker: bool, hearing: Mode | None) -> None:
        if hearing:
            self._microphone.set(hearing)  # before the device opens, since the place in line is fixed now
        wanted = (speaker or hearing is not None, hearing is not None)
        if wanted != self._wanted:
            self._wanted = wanted
            self._reopen()

    def _open_speaker(self, opened: Future[None]) -> None:
        if not opened.set_running_or_notify_cancel():
            return
        if not self._opened[0]:
            self._wanted = (True, self._wanted[1])
            self._reopen()
        if self._speaker_error:
            opened.set_exception(self._speaker_error)
        else:
            opened.set_result(None)

    def _revive(self) -> None:
        if time.monotonic() - self._last_callback > DEAD_STREAM:
            log.warning("The sound stream has died, and is opened again")
            self._reopen()

    def _reopen(self) -> None:
        stream, self._stream, self._opened = self._stream, None, (False, False)
        if stream:
            stream.close()
        speaker, microphone = self._wanted
        self._speaker_error = None
        if microphone:
            # Which of the two is at fault shows only by trying each alone.
            duplex_error = self._open(speaker=True, microphone=True)
            error = duplex_error and self._open(speaker=False, microphone=True)
            self._trouble(str(error or ""))
            if not error:
                self._speaker_error = duplex_error and AudioError(_NO_SPEAKER_BESIDE_MICROPHONE)
                return
        self._microphone.stop()
        if speaker:
            self._speaker_error = self._open(speaker=True, microphone=False)

    def _open(self, *, speaker: bool, microphone: bool) -> AudioError | None:
        try:
            self._stream = self._device.open(
                self._pull if speaker else None, self._push if microphone else None
            )
        except AudioError as error:
            return error
        self._opened, self._last_callback = (speaker, microphone), time.monotonic()
        self._player.set_rate(self._stream.rate)
        if microphone:
            self._microphone.start(self._stream.rate)
        return None

    def _pull(self, frames: int) -> Samples:
        self._last_callback = time.monotonic()
        return self._player.pull(frames)

    def _push(self, heard: Samples) -> None:
        self._last_callback = time.monotonic()
        self.call(partial(self._microphone.hear, heard, self._player.last_speech))
