"""The system's default microphone and speaker."""

import threading
from types import ModuleType
from typing import Any

from saywell.audio.ports import AudioError, Pull, Push, Stream

# Short enough not to be felt in an answer's delay, and long enough to outlast a busy moment of Python.
_LATENCY = 0.06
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
    """For one thread, and one stream at a time."""

    def __init__(self) -> None:
        self._stream: _PortAudioStream | None = None
        self._failed = False

    def open(self, pull: Pull | None, push: Push | None) -> Stream:
        sounddevice = _sounddevice()
        kinds = [kind for kind, wanted in (("input", push), ("output", pull)) if wanted]
        try:
            if self._failed and (self._stream is None or self._stream.closed):
                # PortAudio lists the devices only as it starts, so it misses one plugged in since.
                sounddevice._terminate()
                sounddevice._initialize()
            self._failed = False
            self._stream = _PortAudioStream(_start(sounddevice, kinds, pull, push))
        except (sounddevice.PortAudioError, ValueError) as error:
            self._failed = True
            present = all(sounddevice.default.device[kind] >= 0 for kind in kinds)
            cause = error.args[0] if present else "the system has none"
            raise AudioError((_NO_MICROPHONE if push else _NO_SPEAKER).format(cause)) from error
        return self._stream


def _start(sounddevice: ModuleType, kinds: list[str], pull: Pull | None, push: Push | None) -> Any:
    def callback(*arguments: Any) -> None:
        *blocks, frames, _time, _status = arguments  # the microphone's block, the speaker's, or both
        if pull:
            samples = pull(frames)
            blocks[-1][: len(samples)] = samples[:, None]
            blocks[-1][len(samples) :] = 0
        if push:
            push(blocks[0].mean(axis=1))

    devices = [sounddevice.query_devices(kind=kind) for kind in kinds]
    # Some offer only stereo, and only their own rate.
    channels = [min(2, device[f"max_{kind}_channels"]) for kind, device in zip(kinds, devices, strict=True)]
    rate = int(devices[0]["default_samplerate"])
    make = (
        sounddevice.Stream if pull and push else sounddevice.InputStream if push else sounddevice.OutputStream
    )
    stream = make(
        samplerate=rate,
        channels=channels if pull and push else channels[0],
        dtype="float32",
        blocksize=int(rate * _BLOCK_SECONDS),
        latency=_LATENCY,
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
    module: ModuleType = sounddevice
    return module
