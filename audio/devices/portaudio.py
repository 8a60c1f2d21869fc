"""The system's default microphone and speaker."""

import ctypes
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import Any

from saywell.audio.ports import AudioError, Pull, Push, Samples, Stream

# Short enough not to be felt in an answer's delay, and long enough to outlast a busy moment of Python.
_LATENCY = {"output": 0.06, "input": 0.04}
_BLOCK_SECONDS = 0.02
# Closing a stream blocks for good when the sound server has frozen.
_CLOSE_PATIENCE = 1.0

_MISSING_LIBRARY = (
    "Sound needs the PortAudio library, which is not installed. Install it and start Saywell again: "
    "sudo apt install libportaudio2 (Fedora: sudo dnf install portaudio; Arch: sudo pacman -S portaudio)"
)
_NO_MICROPHONE = (
    "No microphone could be opened ({}). Connect one, or choose one in the system's sound settings. "
    "Typing still works."
)
_NO_SPEAKER = (
    "No speaker could be opened ({}). Connect one, or choose one in the system's sound settings. "
    "Answers are still shown."
)


class PortAudioDevice:
    """For one thread. The two streams are apart because a duplex one can spin a whole core under ALSA."""

    def __init__(self) -> None:
        self._streams: dict[str, _PortAudioStream] = {}
        self._failed = False

    def open_speaker(self, pull: Pull) -> Stream:
        def callback(block: Samples, frames: int, *_: object) -> None:
            samples = pull(frames)
            block[: len(samples)] = samples[:, None]
            block[len(samples) :] = 0

        return self._open("output", callback, _NO_SPEAKER)

    def open_microphone(self, push: Push) -> Stream:
        return self._open("input", lambda block, *_: push(block.mean(axis=1)), _NO_MICROPHONE)

    def _open(self, kind: str, callback: Callable[..., None], failure: str) -> Stream:
        sounddevice = _sounddevice()
        try:
            if self._failed and all(stream.closed for stream in self._streams.values()):
                # PortAudio lists the devices only as it starts, so it misses one plugged in since.
                sounddevice._terminate()
                sounddevice._initialize()
            self._streams[kind] = _PortAudioStream(_start(sounddevice, kind, callback))
        except (sounddevice.PortAudioError, ValueError) as error:
            self._failed = True
            cause = error.args[0] if sounddevice.default.device[kind] >= 0 else "the system has none"
            raise AudioError(failure.format(cause)) from error
        self._failed = False
        return self._streams[kind]


def _start(sounddevice: ModuleType, kind: str, callback: Callable[..., None]) -> Any:
    device = sounddevice.query_devices(kind=kind)
    rate = int(device["default_samplerate"])  # some offer only their own rate, and only stereo
    stream = (sounddevice.InputStream if kind == "input" else sounddevice.OutputStream)(
        samplerate=rate,
        channels=min(2, device[f"max_{kind}_channels"]),
        dtype="float32",
        blocksize=int(rate * _BLOCK_SECONDS),
        latency=_LATENCY[kind],
        callback=callback,
    )
    try:
        stream.start()
    except sounddevice.PortAudioError:
        stream.close()
        raise
    return stream


class _PortAudioStream:
    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self.rate = int(stream.samplerate)

    @property
    def closed(self) -> bool:
        return bool(self._stream.closed)

    def close(self) -> None:
        closing = threading.Thread(target=self._stream.close, name="close stream", daemon=True)
        closing.start()
        closing.join(_CLOSE_PATIENCE)


def _sounddevice() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(_MISSING_LIBRARY) from error
    except Exception as error:  # PortAudioError, which cannot be named when the import has failed
        raise AudioError(f"The sound system did not start ({error}). Typing still works.") from error
    _silence_alsa()
    module: ModuleType = sounddevice
    return module


@cache
def _silence_alsa() -> object:
    """ALSA prints each hiccup to standard error. The cache keeps the handler alive."""
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    with suppress(OSError):  # there is no ALSA
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(handler)
    return handler
