"""The short sounds that say "listening" and "sent"."""

import numpy as np

from saywell.app.ports.audio import Clip

_RATE = 24_000
_NOTE_SECONDS = 0.05
_LEVEL = 0.06  # well under the voice


def _notes(*hertz: float) -> Clip:
    time = np.arange(int(_RATE * _NOTE_SECONDS)) / _RATE
    notes = [_LEVEL * np.hanning(len(time)) * np.sin(2 * np.pi * pitch * time) for pitch in hertz]
    return Clip(np.concatenate(notes).astype(np.float32), _RATE)


CUES = {"listening": _notes(660, 990), "sent": _notes(990, 660)}
