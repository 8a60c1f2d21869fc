"""The microphones and speakers to choose from, and a trial of each. Everything here blocks."""

import time
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from saywell.audio.devices.portaudio import PortAudioDevice, _sounddevice


@dataclass(frozen=True, slots=True)
class Device:
    name: str  # what the settings store
    label: str
    is_default: bool


def microphones() -> list[Device]:
    return _devices("input")


def speakers() -> list[Device]:
    return _devices("output")


def _devices(kind: str) -> list[Device]:
    sounddevice = _sounddevice()
    return [
        Device(found["name"], found["name"], found["index"] == sounddevice.default.device[kind])
        for found in sounddevice.query_devices()
        if found[f"max_{kind}_channels"]
    ]


def probe_microphone(name: str | None, seconds: float) -> float:
    """The peak level, from 0 to 1, of this long a recording."""
    peaks = [0.0]
    with closing(PortAudioDevice().open_microphone(lambda block: peaks.append(float(np.abs(block).max())))):
        time.sleep(seconds)
    return max(peaks)


def probe_speaker(name: str | None) -> None:
    """Raises AudioError unless the speaker takes sound. Nothing audible is played."""
    PortAudioDevice().open_speaker(lambda frames: np.zeros(0, np.float32)).close()
