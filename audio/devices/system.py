"""Chooses this computer's backend: its sound server where it has one, or else PortAudio."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from saywell.app.ports.audio import AudioBackend, AudioStream, PullSamples, PushSamples
from saywell.app.ports.devices import DeviceList
from saywell.audio.devices.portaudio import PortAudioBackend

if TYPE_CHECKING:
    from saywell.audio.devices.pulse.backend import PulseBackend

log = logging.getLogger(__name__)


class SystemBackend:
    def __init__(self) -> None:
        self._portaudio = PortAudioBackend()
        self._pulse: PulseBackend | None = None

    @contextmanager
    def watching(self, changed: Callable[[], None]) -> Iterator[None]:
        self._pulse = _pulse()
        with ExitStack() as stack:
            if self._pulse:
                stack.enter_context(self._pulse.watching(changed))
            if self._in_use is self._portaudio:
                stack.enter_context(self._portaudio.watching(changed))
            yield

    def devices(self) -> DeviceList:
        return self._in_use.devices()

    def open_speaker(self, pull: PullSamples, name: str) -> AudioStream:
        return self._in_use.open_speaker(pull, name)

    def open_microphone(self, push: PushSamples, name: str) -> AudioStream:
        return self._in_use.open_microphone(push, name)

    @property
    def _in_use(self) -> AudioBackend:
        """At login, the server may come up after Saywell."""
        return self._pulse if self._pulse and self._pulse.has_server else self._portaudio


def _pulse() -> "PulseBackend | None":
    if sys.platform != "linux":
        return None
    try:
        from saywell.audio.devices.pulse.backend import PulseBackend
    except OSError as error:
        log.info("libpulse did not load, so PortAudio is used: %s", error)
        return None
    return PulseBackend()
