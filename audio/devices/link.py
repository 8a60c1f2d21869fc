"""The one thread that owns the sound device, and hands what the microphone hears to the hearing."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Protocol

from saywell.audio.hearing.microphone import Microphone
from saywell.audio.hearing.segmenter import Mode
from saywell.audio.playback.player import Player
from saywell.audio.ports import AudioDevice, AudioError, Samples, Stream

log = logging.getLogger(__name__)

# A stream whose callback has not run in this long has died: that is all a lost sound server shows.
_DEAD_STREAM = 2.0


class Listener(Protocol):
    """Called from any thread."""

    def microphone_trouble(self, message: str, *, unopened: bool) -> None:
        """The message is empty once it is over. `unopened` says that there is no stream."""

    def microphone_shared(self, shared: bool) -> None:
        """Another program records from the microphone that Saywell uses, or would use."""

    def speaker_lost(self) -> None:
        """The device that was playing has gone."""


class Link:
    def __init__(
        self, device: AudioDevice, player: Player, microphone: Microphone, listener: Listener
    ) -> None:
        self._device = device
        self._player = player
        self._microphone = microphone
        self._listener = listener
        self._work: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._output: Stream | None = None
        self._input: Stream | None = None
        self._last_push = -math.inf
        self._thread = threading.Thread(target=self._run, name="sound", daemon=True)
        self._thread.start()

    def call(self, work: Callable[[], object]) -> None:
        """Do this on the link's thread, in order with the microphone's blocks."""
        self._work.put(work)

    def set(self, *, speaker: bool, hearing: Mode | None) -> None:
        self.call(partial(self._set, speaker, hearing))

    def choose(self, microphone: str | None, speaker: str | None) -> None:
        """Devices by their names in `choices`; None is the system's default."""
        self._chosen = (microphone, speaker)
        self.reopen()

    def reopen(self) -> None:
        """The machine has woken from sleep, so no stream can be trusted."""
        self.call(self._reopen)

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
                work = self._work.get(timeout=_DEAD_STREAM / 2 if self._output or self._input else None)
            except queue.Empty:
                work = self._revive
            if work is None:
                return
            try:
                work()
                self._revive()
            except Exception:
                log.exception("The sound thread failed")

    def _set(self, speaker: bool, hearing: Mode | None) -> None:
        if hearing:
            self._microphone.set(hearing)  # before the device opens, since the place in line is fixed now
            if not self._input:
                self._open_input()
        else:
            self._microphone.stop()
            self._close_input()
        if speaker or self._input:
            with suppress(AudioError):  # it is reported if something is to be played
                self._open_output()
        else:
            self._close_output()

    def _open_speaker(self, opened: Future[None]) -> None:
        if opened.set_running_or_notify_cancel():
            try:
                self._open_output()
            except AudioError as error:
                opened.set_exception(error)
            else:
                opened.set_result(None)

    def _open_output(self) -> None:
        if not self._output:
            self._output = self._device.open_speaker(self._pull)
            self._player.start(self._output.rate)

    def _open_input(self) -> None:
        try:
            self._input = self._device.open_microphone(self._push)
        except AudioError as error:
            self._microphone.stop()
            self._listener.microphone_trouble(str(error), unopened=True)
        else:
            self._last_push = time.monotonic()
            self._microphone.start(self._input.rate)
            self._listener.microphone_trouble("", unopened=False)

    def _close_output(self) -> None:
        stream, self._output = self._output, None
        if stream:
            stream.close()

    def _close_input(self) -> None:
        stream, self._input = self._input, None
        if stream:
            stream.close()

    def _reopen(self) -> None:
        if self._input:
            self._close_input()
            self._open_input()
        if self._output:
            self._close_output()
            with suppress(AudioError):
                self._open_output()

    def _revive(self) -> None:
        long_ago = time.monotonic() - _DEAD_STREAM
        if self._input and self._last_push < long_ago:
            log.warning("The microphone's stream has died, and is opened again")
            self._close_input()
            self._open_input()
        if self._output and self._player.last_pull < long_ago:
            log.warning("The speaker's stream has died, and is opened again")
            self._close_output()
            with suppress(AudioError):
                self._open_output()

    def _pull(self, frames: int) -> Samples:
        block, speech = self._player.pull(frames)
        if self._input:
            self.call(partial(self._microphone.playing, speech))
        return block

    def _push(self, heard: Samples) -> None:
        self._last_push = time.monotonic()
        self.call(partial(self._microphone.hear, heard))
