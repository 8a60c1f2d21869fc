"""The system's default microphone and speaker."""

import sys
import threading
from collections.abc import Callable
from types import ModuleType
from typing import Any

from saywell.audio.ports import AudioError, Samples, Stream

# Short enough not to be felt in an answer's delay, and long enough to outlast a busy moment of Python.
_SPEAKER_LATENCY = 0.06
_MICROPHONE_LATENCY = 0.04
_BLOCK_SECONDS = 0.02
# Closing a stream blocks for good when the sound server has frozen.
_CLOSE_PATIENCE = 1.0

_MISSING_LIBRARY = (
    "Sound needs the PortAudio library, which is not installed. Install it and start Saywell again: "
    "sudo apt install libportaudio2 (Fedora: sudo dnf install portaudio; Arch: sudo pacman -S portaudio)"
)
_NO_DEVICE = {
    "input": "No microphone could be opened ({}). Connect one, or choose one in the system's sound settings. "
    "Typing still works.",
    "output": "No speaker could be opened ({}). Connect one, or choose one in the system's sound settings. "
    "Answers are still shown.",
}


class PortAudioDevice:
    def __init__(self) -> None:
        self._lock = threading.Lock()  # PortAudio's own calls are not thread-safe
        self._streams: list[_PortAudioStream] = []

    def open_microphone(self, push: Callable[[Samples], None]) -> Stream:
        def callback(block: Samples, *_: object) -> None:
            push(block.mean(axis=1))

        return self._open("input", callback, _MICROPHONE_LATENCY)

    def open_speaker(self, pull: Callable[[int], Samples]) -> Stream:
        def callback(block: Samples, frames: int, *_: object) -> None:
            samples = pull(frames)
            block[: len(samples)] = samples[:, None]
            block[len(samples) :] = 0

        return self._open("output", callback, _SPEAKER_LATENCY)

    def _open(self, kind: str, callback: Callable[..., None], latency: float) -> Stream:
        with self._lock:
            scanned = "sounddevice" in sys.modules
            sounddevice = _sounddevice()
            self._streams = [stream for stream in self._streams if not stream.closed]
            try:
                if scanned and not self._streams and not _has_default(sounddevice, kind):
                    # PortAudio lists the devices only as it starts, so it misses one plugged in since.
                    sounddevice._terminate()
                    sounddevice._initialize()
                device = sounddevice.query_devices(kind=kind)
                rate = int(device["default_samplerate"])
                stream = (sounddevice.InputStream if kind == "input" else sounddevice.OutputStream)(
                    samplerate=rate,
                    channels=min(2, device[f"max_{kind}_channels"]),  # some offer only stereo
                    dtype="float32",
                    blocksize=int(rate * _BLOCK_SECONDS),
                    latency=latency,
                    callback=callback,
                )
                stream.start()
            except (sounddevice.PortAudioError, ValueError) as error:
                cause = error.args[0] if _has_default(sounddevice, kind) else "the system has none"
                raise AudioError(_NO_DEVICE[kind].format(cause)) from error
            self._streams.append(_PortAudioStream(stream, self._lock))
            return self._streams[-1]


class _PortAudioStream:
    def __init__(self, stream: Any, lock: threading.Lock) -> None:
        self._stream = stream
        self._lock = lock
        self.rate = int(stream.samplerate)
        self.latency = float(stream.latency)

    @property
    def closed(self) -> bool:
        return bool(self._stream.closed)

    def close(self) -> None:
        closing = threading.Thread(target=self._stream.close, name="close stream", daemon=True)
        with self._lock:
            closing.start()
            closing.join(_CLOSE_PATIENCE)


def _has_default(sounddevice: ModuleType, kind: str) -> bool:
    return bool(sounddevice.default.device[kind] >= 0)


def _sounddevice() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(_MISSING_LIBRARY) from error
    except Exception as error:  # PortAudioError, which cannot be named when the import has failed
        raise AudioError(f"The sound system did not start ({error}). Typing still works.") from error
    module: ModuleType = sounddevice
    return module
