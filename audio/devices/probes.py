"""Lists the microphones and speakers, and tests one, for the settings and `saywell doctor`.

Everything here blocks, raises AudioError, and may be called from any thread beside the device thread.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np

from saywell.app.ports.audio import AudioBackend, Samples
from saywell.app.ports.devices import Device
from saywell.audio.devices.selection import MicrophonePicker, cannot_open, pick_speaker
from saywell.audio.devices.system import SystemBackend

__all__ = ["Device", "microphones", "probe_microphone", "probe_speaker", "speakers"]

# Enough for a Bluetooth device to wake.
_FIRST_BLOCK_TIMEOUT = 4.0


def microphones() -> list[Device]:
    """The monitors come last: they are rarely what is wanted."""
    with _backend() as backend:
        return sorted(backend.devices().microphones, key=lambda each: each.is_monitor)


def speakers() -> list[Device]:
    with _backend() as backend:
        return list(backend.devices().speakers)


def probe_microphone(name: str | None, seconds: float) -> float:
    """The peak level, from 0 to 1, of this long a recording."""
    peak, running = 0.0, threading.Event()

    def push(heard: Samples) -> None:
        nonlocal peak
        peak = max(peak, float(np.abs(heard).max(initial=0)))
        running.set()

    with _backend() as backend:
        device = MicrophonePicker().pick(backend.devices().microphones, name)
        _require_chosen("microphone", device, name)
        with closing(backend.open_microphone(push, device.name)):
            if not running.wait(_FIRST_BLOCK_TIMEOUT):
                raise cannot_open("microphone", "it gives no sound at all")
            time.sleep(seconds)
    return min(peak, 1.0)


def probe_speaker(name: str | None) -> None:
    """Raises unless the speaker takes sound. Nothing audible is played."""
    pulled = threading.Event()

    def pull(_: int) -> Samples:
        pulled.set()
        return np.zeros(0, np.float32)

    with _backend() as backend:
        device = pick_speaker(backend.devices().speakers, name)
        _require_chosen("speaker", device, name)
        with closing(backend.open_speaker(pull, device.name)):
            pulled.clear()  # the first pull only fills a buffer
            if not pulled.wait(_FIRST_BLOCK_TIMEOUT):
                raise cannot_open("speaker", "it takes no sound")


def _require_chosen(kind: str, picked: Device, name: str | None) -> None:
    if name not in (None, picked.name):
        raise cannot_open(kind, f"{name} is not connected")


@contextmanager
def _backend() -> Iterator[AudioBackend]:
    backend = SystemBackend()
    with backend.watching(lambda: None):
        yield backend
