"""The microphones and speakers of macOS, Windows, and Linux with no sound server."""

import atexit
import ctypes
import re
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from saywell.app.ports.audio import AudioError, AudioStream, PullSamples, PushSamples, Samples
from saywell.app.ports.devices import SLOW_WAKE_SECONDS, WAKE_SECONDS, Device, DeviceList
from saywell.audio.devices.selection import cannot_open
from saywell.audio.hearing.downmix import Downmix

if sys.platform == "win32":
    from saywell.audio.devices.platforms import windows as platform
elif sys.platform == "darwin":
    from saywell.audio.devices.platforms import macos as platform
else:
    from saywell.audio.devices.platforms import alsa as platform

# Short enough not to be felt in an answer's delay, and long enough to outlast a busy moment of Python.
_LATENCY = {"output": 0.06, "input": 0.04}
_BLOCK_SECONDS = 0.02
# Closing a stream blocks for good when its driver has frozen.
_CLOSE_TIMEOUT = 1.0
# Each such stream keeps a thread, so past this many no more are opened.
_MOST_STREAMS = 6
# How often the system is asked whether its devices have changed, or a call has begun.
_POLL_SECONDS = 1.0

_KINDS = {"input": "microphone", "output": "speaker"}
_CARD_NUMBER = re.compile(r" \(hw:\d+,\d+\)$")  # it depends on the order of plugging in
_SLOW = re.compile(r"bluetooth|airpods|buds|headset|hdmi|displayport|display audio", re.IGNORECASE)
# Windows calls a Bluetooth microphone "Headset (NAME)", and a wired one "Headset Microphone (NAME)".
_BLUETOOTH = re.compile(r"bluetooth|airpods|buds|hands-free|^headset \(", re.IGNORECASE)
_MISSING_LIBRARY = (
    "Sound needs the PortAudio library, which is not installed. Install it and start Saywell again: "
    "sudo apt install libportaudio2 (Fedora: sudo dnf install portaudio; Arch: sudo pacman -S portaudio)"
)


class PortAudioBackend:
    """The two streams are apart because a duplex one can spin a whole core under ALSA."""

    @contextmanager
    def watching(self, changed: Callable[[], None]) -> Iterator[None]:
        closed = threading.Event()

        def poll(before: tuple[Hashable, frozenset[str]]) -> None:
            while not closed.wait(_POLL_SECONDS):
                if (now := (platform.devices(), platform.recorders())) != before:
                    before = now
                    changed()

        threading.Thread(
            target=poll, args=[(platform.devices(), frozenset())], name="devices", daemon=True
        ).start()
        try:
            yield
        finally:
            closed.set()

    def devices(self) -> DeviceList:
        return _portaudio.devices()

    def open_speaker(self, pull: PullSamples, name: str) -> AudioStream:
        def callback(block: Samples, frames: int, *_: object) -> None:
            samples = pull(frames)
            block[: len(samples)] = samples[:, None]
            block[len(samples) :] = 0

        return _portaudio.open("output", name, callback)

    def open_microphone(self, push: PushSamples, name: str) -> AudioStream:
        downmix = Downmix()
        return _portaudio.open("input", name, lambda block, *_: push(downmix.mono(block)))


class _PortAudio:
    """PortAudio is one for the whole process, is not thread-safe, and lists the devices only as it starts."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.streams: set[_PortAudioStream] = set()  # until each has really closed
        self._listed: Hashable = None
        self._needs_restart = False

    def devices(self) -> DeviceList:
        with self.lock:
            sounddevice = self._up_to_date()
            recorders = platform.recorders()
            microphones = tuple(
                Device(
                    name, name, is_default, recorders=recorders, is_bluetooth=bool(_BLUETOOTH.search(name))
                )
                for name, _, is_default in _devices(sounddevice, "input")
            )
            # Nothing tells whether a speaker sleeps, so each is taken to.
            speakers = tuple(
                Device(
                    name,
                    name,
                    is_default,
                    wake_seconds=SLOW_WAKE_SECONDS if _SLOW.search(name) else WAKE_SECONDS,
                )
                for name, _, is_default in _devices(sounddevice, "output")
            )
            self._needs_restart |= not (microphones and speakers)
            return DeviceList(microphones, speakers)

    def open(self, kind: str, name: str, callback: Callable[..., None]) -> AudioStream:
        with self.lock:
            sounddevice = _sounddevice()
            if len(self.streams) >= _MOST_STREAMS:
                raise cannot_open(_KINDS[kind], "its driver has stopped answering")
            found = next((each for known, each, _ in _devices(sounddevice, kind) if known == name), None)
            if found is None:
                raise cannot_open(_KINDS[kind], f"{name} is not connected")
            try:
                stream = _PortAudioStream(_start(sounddevice, kind, found, callback))
            except (sounddevice.PortAudioError, ValueError) as error:
                self._needs_restart = True
                raise cannot_open(_KINDS[kind], error.args[0]) from error
            self.streams.add(stream)
            return stream

    def _up_to_date(self) -> Any:
        devices = platform.devices()
        sounddevice = _sounddevice()
        has_changed = self._listed not in (None, devices)
        if has_changed:
            for stream in list(self.streams):
                stream.close()  # its owner finds that it has ended, and opens another
        self._listed, self._needs_restart = devices, self._needs_restart or has_changed
        if self._needs_restart and not self.streams:
            try:
                if sounddevice._initialized:
                    sounddevice._terminate()
                sounddevice._initialize()
            except sounddevice.PortAudioError as error:
                raise _did_not_start(error) from error
            self._needs_restart = False
        return sounddevice


_portaudio = _PortAudio()


def _devices(sounddevice: Any, kind: str) -> Iterator[tuple[str, Any, bool]]:
    """Windows lists each device once for every one of its sound interfaces, so only the usual one is used."""
    with suppress(sounddevice.PortAudioError):  # it has no interface at all
        interface = sounddevice.query_hostapis(sounddevice.default.hostapi)
        for index in interface["devices"]:
            found = sounddevice.query_devices(index)
            if found[f"max_{kind}_channels"]:
                yield _CARD_NUMBER.sub("", found["name"]), found, index == interface[f"default_{kind}_device"]


def _start(sounddevice: Any, kind: str, device: Any, callback: Callable[..., None]) -> Any:
    rate = int(device["default_samplerate"])  # some offer only their own rate, and only stereo
    stream = (sounddevice.InputStream if kind == "input" else sounddevice.OutputStream)(
        device=device["index"],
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
        self._is_closing = False
        self.rate = int(stream.samplerate)

    @property
    def has_ended(self) -> bool:
        with _portaudio.lock:
            return self._is_closing or not self._stream.active

    def close(self) -> None:
        with _portaudio.lock:
            if not self._is_closing:
                self._is_closing = True
                closing = threading.Thread(target=self._close, name="close stream", daemon=True)
                closing.start()
                closing.join(_CLOSE_TIMEOUT)

    def _close(self) -> None:
        self._stream.close()
        _portaudio.streams.discard(self)


@cache
def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(_MISSING_LIBRARY) from error
    except Exception as error:  # PortAudioError, which cannot be named when the import has failed
        raise _did_not_start(error) from error
    _silence_alsa()
    # It would wait for a frozen driver, and keep us from quitting.
    atexit.unregister(sounddevice._exit_handler)
    return sounddevice


def _did_not_start(error: Exception) -> AudioError:
    return AudioError(f"The sound system did not start ({error}). Typing still works.")


@cache
def _silence_alsa() -> object:
    """ALSA prints each hiccup to standard error. The cache keeps the handler alive."""
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    with suppress(OSError):  # there is no ALSA
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(handler)
    return handler
