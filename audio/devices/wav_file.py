"""The backend of `saywell talk`: no microphone, and a speaker that is a WAV file or nothing at all."""

import threading
import wave
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path

from saywell.app.ports.audio import AudioError, AudioStream, PullSamples, PushSamples
from saywell.app.ports.devices import Device, DeviceList
from saywell.audio.formats import as_pcm

_RATE = 22_050  # Piper's own, so the usual voice needs no resampling
_BLOCK_SECONDS = 0.02


class WavFileBackend:
    """Writes only what is played, so the waits between clips leave no gap in the file."""

    def __init__(self, path: Path | None, *, real_time: bool) -> None:
        self._real_time = real_time
        self._open = ExitStack()
        self._wav: wave.Wave_write | None = None
        if path:
            try:
                file = self._open.enter_context(path.open("wb"))
            except OSError as error:
                raise AudioError(f"Cannot write {path}: {error.strerror}.") from error
            self._wav = self._open.enter_context(wave.Wave_write(file))
            self._wav.setparams((1, 2, _RATE, 0, "NONE", ""))

    def watching(self, changed: Callable[[], None]) -> AbstractContextManager[None]:
        return nullcontext()

    def devices(self) -> DeviceList:
        return DeviceList(speakers=(Device("file", "File", is_default=True),))

    def open_speaker(self, pull: PullSamples, name: str) -> AudioStream:
        return _WavStream(pull, self._wav, self._real_time)

    def open_microphone(self, push: PushSamples, name: str) -> AudioStream:
        raise AudioError("This conversation has no microphone.")

    def close(self) -> None:
        self._open.close()


class _WavStream(threading.Thread):
    rate = _RATE

    def __init__(self, pull: PullSamples, wav: wave.Wave_write | None, real_time: bool) -> None:
        super().__init__(name="wav file", daemon=True)
        self._pull, self._wav, self._real_time = pull, wav, real_time
        self._closed = threading.Event()
        self.start()

    @property
    def has_ended(self) -> bool:
        return not self.is_alive()

    def run(self) -> None:
        while not self._closed.is_set():
            samples = self._pull(int(_RATE * _BLOCK_SECONDS) if self._real_time else _RATE)
            if self._wav:
                self._wav.writeframes(as_pcm(samples))
            if self._real_time or not len(samples):
                self._closed.wait(_BLOCK_SECONDS)

    def close(self) -> None:
        self._closed.set()
        self.join()
