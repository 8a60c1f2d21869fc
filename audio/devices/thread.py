"""The one thread that opens the streams, keeps them alive, and runs the microphone's pipeline."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future
from functools import partial

from saywell.app.ports.audio import AudioBackend, Clip
from saywell.app.ports.sound import CaptureMode, DeviceListener
from saywell.audio.devices.input import MicrophoneInput
from saywell.audio.devices.output import SpeakerOutput
from saywell.audio.hearing.microphone import MicrophonePipeline
from saywell.audio.playback.player import Player

log = logging.getLogger(__name__)

# How often the streams are checked while any is wanted. With none, the thread sleeps.
_TICK = 0.25
# A driver can block for good, and quitting must not wait for it.
_CLOSE_TIMEOUT = 5.0


class DeviceThread:
    """Every method may be called from any thread, and only `close` blocks."""

    def __init__(
        self, backend: AudioBackend, player: Player, microphone: MicrophonePipeline, listener: DeviceListener
    ) -> None:
        self._backend = backend
        self._microphone = microphone
        self._input = MicrophoneInput(backend, microphone, listener, self.call)
        self._output = SpeakerOutput(backend, player, listener, self._playing, moved=self._input.forget_echo)
        self._next_tick = 0.0
        self._work: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="sound", daemon=True)
        self._thread.start()

    def call(self, work: Callable[[], object]) -> None:
        """Do this on the device thread, in order with the microphone's blocks."""
        self._work.put(work)

    def set(self, *, speaker: bool, hearing: CaptureMode | None) -> None:
        self.call(partial(self._set, speaker, hearing))

    def choose(self, microphone: str | None, speaker: str | None) -> None:
        """Devices by their names; None is the system's default."""
        self.call(partial(self._choose, microphone, speaker))

    def ignore_recorders(self, programs: Collection[str]) -> None:
        self.call(partial(self._input.ignore_recorders, programs))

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
        self._thread.join(_CLOSE_TIMEOUT)

    def _run(self) -> None:
        with self._backend.watching(partial(self.call, partial(self._check, changed=True))):
            while work := self._next_work():
                try:
                    work()
                except Exception:
                    log.exception("The device thread failed")

    def _next_work(self) -> Callable[[], object] | None:
        if not (self._input.needs_checking or self._output.is_wanted):
            return self._work.get()
        wait = self._next_tick - time.monotonic()
        try:
            return self._work.get(timeout=wait) if wait > 0 else self._tick
        except queue.Empty:
            return self._tick

    def _tick(self) -> None:
        try:
            self._check(changed=False)
        finally:
            self._next_tick = time.monotonic() + _TICK

    def _check(self, *, changed: bool) -> None:
        self._output.check(changed=changed)  # first, since lost headphones cannot wait
        self._input.check(changed=changed)
        if self._input.is_open:
            self._output.set_wanted(True)

    def _set(self, speaker: bool, hearing: CaptureMode | None) -> None:
        self._input.set_wanted(hearing)
        # The microphone brings the speaker with it, so that an answer finds it awake.
        self._output.set_wanted(speaker or self._input.is_hearing)

    def _choose(self, microphone: str | None, speaker: str | None) -> None:
        if (microphone, speaker) != (self._input.chosen, self._output.chosen):
            self._input.chosen, self._output.chosen = microphone, speaker
            self._check(changed=True)

    def _reopen(self) -> None:
        self._input.watchdog.close()
        self._output.watchdog.close()
        self._check(changed=True)

    def _open_speaker(self, opened: Future[None]) -> None:
        if opened.set_running_or_notify_cancel():
            try:
                self._output.open()
            except Exception as error:  # whoever waits reports it
                opened.set_exception(error)
            else:
                opened.set_result(None)

    def _playing(self, speech: Clip) -> None:
        if self._input.is_open:
            self.call(partial(self._microphone.playing, speech))
