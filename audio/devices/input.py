"""Keeps the right microphone open while it is wanted, and reports its troubles. For the device thread."""

import time
from collections.abc import Callable, Collection
from functools import partial

from saywell.app.ports.audio import AudioBackend, AudioError, Samples
from saywell.app.ports.devices import Device
from saywell.app.ports.sound import CaptureMode, DeviceListener
from saywell.audio.devices.recorders import Recorders
from saywell.audio.devices.selection import MicrophonePicker, fallback_message
from saywell.audio.devices.silence import SilenceDetector
from saywell.audio.devices.watchdog import StreamWatchdog
from saywell.audio.hearing.microphone import MicrophonePipeline

_MUTED = "The microphone is muted. Unmute it in the system's sound settings, or with its own key."
_ONLY_ZEROS = (
    "The microphone gives only silence. Check its mute switch and that Saywell is allowed to use it, "
    "or choose another in Saywell's settings."
)
_NO_BLOCKS = "The microphone gives no sound at all. Reconnect it, or choose another in Saywell's settings."


class MicrophoneInput:
    def __init__(
        self,
        backend: AudioBackend,
        microphone: MicrophonePipeline,
        listener: DeviceListener,
        call: Callable[[Callable[[], object]], None],
    ) -> None:
        self._backend = backend
        self._microphone = microphone
        self._listener = listener
        self._call = call
        self.chosen: str | None = None
        self._wanted: CaptureMode | None = None
        self.watchdog = StreamWatchdog("microphone")
        self._picker = MicrophonePicker()
        self._silence = SilenceDetector()
        self._device: Device | None = None  # the one in use, or that would be
        self._streams_opened = 0
        self._failure = ""
        self._reported = ("", False)
        self._recorders = Recorders()
        self._is_bluetooth = False

    @property
    def is_open(self) -> bool:
        return self.watchdog.stream is not None

    @property
    def is_hearing(self) -> bool:
        """Also in the moment between one stream and the next."""
        return self._wanted is not None and not self._failure

    @property
    def needs_checking(self) -> bool:
        return self._wanted is not None or self._recorders.is_changing

    def set_wanted(self, mode: CaptureMode | None) -> None:
        self._wanted = mode
        self._silence.key(down=bool(mode and mode.key_down))
        if mode is None:
            self._microphone.stop()
            self.watchdog.close()
        else:
            self._microphone.set(mode)  # before the device opens, since the place in line is fixed now
            if not self.is_open:
                self._select_device()
        self._report(
            again=bool(mode and self._failure)
        )  # the core releases the key at each report of a failure

    def check(self, *, changed: bool = False) -> None:
        self.watchdog.close_if_dead()
        if changed or (self._wanted and self.watchdog.is_due):
            self._select_device()
        self._report()
        self._report_sharing()

    def ignore_recorders(self, programs: Collection[str]) -> None:
        self._recorders.ignore(programs)
        self._report_sharing()

    def forget_echo(self) -> None:
        if stream := self.watchdog.stream:
            self._microphone.start(stream.rate)

    def _select_device(self) -> None:
        before, self._device = self._device, None
        try:
            self._device = self._picker.pick(self._backend.devices().microphones, self.chosen)
            if self._device.is_bluetooth != self._is_bluetooth:
                self._is_bluetooth = self._device.is_bluetooth
                self._listener.microphone_is_bluetooth(self._is_bluetooth)
            moved = before is None or before.route != self._device.route
            if self._wanted and (moved or not self.is_open):
                self._open(self._device, self._wanted)
            if self._wanted or moved:
                self._failure = ""
        except AudioError as error:
            if self._wanted:
                self._failure = str(error)
                self.watchdog.failed()
                self._microphone.stop()

    def _open(self, device: Device, mode: CaptureMode) -> None:
        self.watchdog.close()
        self._streams_opened += 1
        stream = self._backend.open_microphone(partial(self._push, self._streams_opened), device.name)
        self.watchdog.opened(stream)
        self._silence.start(device.name)
        self._microphone.set(mode)  # a failure has stopped it
        self._microphone.start(stream.rate)

    def _push(self, number: int, heard: Samples) -> None:
        self.watchdog.ran()
        self._call(partial(self._hear, number, heard))

    def _hear(self, number: int, heard: Samples) -> None:
        if number == self._streams_opened and (stream := self.watchdog.stream):
            self._silence.hear(len(heard) / stream.rate, any_sound=bool(heard.any()))
            self._microphone.hear(heard)

    def _trouble(self) -> str:
        """A failure is still reported after the key is released, or no one could read it."""
        if self._failure or not (self._wanted and self._device):
            return self._failure
        if self._device.is_muted:
            return _MUTED
        if self.watchdog.never_ran:
            return _NO_BLOCKS
        return (
            _ONLY_ZEROS
            if self._silence.is_silent
            else fallback_message("microphone", self._device, self.chosen)
        )

    def _report(self, *, again: bool = False) -> None:
        message, unopened = self._trouble(), bool(self._failure)
        if again or (message, unopened) != self._reported:
            self._reported = (message, unopened)
            self._listener.microphone_trouble(message, unopened=unopened)

    def _report_sharing(self) -> None:
        if self._recorders.update(self._device.recorders if self._device else frozenset(), time.monotonic()):
            self._listener.microphone_shared(self._recorders.in_a_call)
