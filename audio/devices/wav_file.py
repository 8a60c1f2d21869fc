"""A device for `saywell talk`: no microphone, and a speaker that is a WAV file or nothing at all."""

import threading
import wave
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import numpy as np

from saywell.app.ports.audio import AudioError, AudioStream, PullSamples, PushSamples, Samples
from saywell.app.ports.devices import Device, DeviceList

_RATE = 22_050  # Piper's own, so the usual voice needs no resampling
_BLOCK_SECONDS = 0.02


class WavFileBackend:
    """Writes only what is played, so the waits between clips leave no gap in the file."""

    def __init__(self, path: Path | None, *, real_time: bool) -> None:
        self._real_time = real_time
        self._file = None
        self._wav: wave.Wave_write | None = None
        if path:
            try:
                self._file = path.open("wb")
            except OSError as error:
                raise AudioError(f"Cannot write {path}: {error.strerror}.") from error
            self._wav = wave.Wave_write(self._file)
            self._wav.setparams((1, 2, _RATE, 0, "NONE", ""))

    def watching(self, changed: Callable[[], None]) -> AbstractContextManager[None]:
        return nullcontext()

    def survey(self) -> DeviceList:
        return DeviceList(speakers=(Device("tape", "Tape", is_default=True),))

    def open_speaker(self, pull: PullSamples, name: str) -> AudioStream:
        return _WavStream(pull, self._write, self._real_time)

    def open_microphone(self, push: PushSamples, name: str) -> AudioStream:
        raise AudioError("This conversation has no microphone.")

    def _write(self, samples: Samples) -> None:
        if self._wav:
            self._wav.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())

    def close(self) -> None:
        if self._wav and self._file:
            self._wav.close()
            self._file.close()


class _WavStream:
    rate = _RATE

    def __init__(self, pull: PullSamples, write: Callable[[Samples], None], real_time: bool) -> None:
        self._closed = threading.Event()
        self._thread = threading.Thread(
            target=self._turn, args=(pull, write, real_time), name="tape", daemon=True
        )
        self._thread.start()

    @property
    def has_ended(self) -> bool:
        return not self._thread.is_alive()

    def _turn(self, pull: PullSamples, write: Callable[[Samples], None], real_time: bool) -> None:
        frames = int(_RATE * _BLOCK_SECONDS) if real_time else _RATE
        while not self._closed.is_set():
            write(samples := pull(frames))
            if real_time or not len(samples):
                self._closed.wait(_BLOCK_SECONDS)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
