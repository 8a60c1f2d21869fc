"""Estimates whether a sound that passes for speech is someone talking to the microphone.

Silero alone cannot say. It gives clatter and far voices up to 0.9, and a quiet "No" as little as 0.7.
But the word stands out from the room's background, and it convinces Silero once it is turned up.
"""

import math
from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from saywell.app.ports.audio import HEARING_RATE, Samples
from saywell.audio.hearing.vad.silero import Silero

_FRAMES_KEPT = 32  # a second of the sound, and a second of the background
_LEAD_IN = 8  # frames before the sound, which the second opinion hears too
_RISE = 4  # frames by which a word may begin before Silero says so; they are no background
_SUSTAINED = 3  # frames, which a click does not fill
_VOICE_BAND = (100, 4000)  # hertz
_USUAL_LEVEL = 10 ** (-30 / 20)  # of the loudest frame; Silero tells speech from noise best near it
# Each decibel over the background adds to the log-odds, up to a limit: a door or a dog is loud too.
_PER_DECIBEL = 0.2
_MOST_DECIBELS = 15.0


class SpeechEvidence:
    def __init__(self) -> None:
        self._frames: deque[Samples] = deque(maxlen=_FRAMES_KEPT)
        self._background: deque[Samples] = deque(maxlen=_FRAMES_KEPT + _RISE)
        self._length = 0
        self._likeliest = 0.0

    def add_background(self, frame: Samples) -> None:
        self._frames.append(frame)
        self._background.append(frame)
        self._length, self._likeliest = 0, 0.0

    def add_sound(self, frame: Samples, probability: float) -> None:
        self._frames.append(frame)
        self._length += 1
        self._likeliest = max(self._likeliest, probability)

    def log_odds(self) -> float:
        """That the sound since the last frame of background is speech."""
        frames = np.stack(self._frames)[-self._length - _LEAD_IN :]
        decibels = min(self._decibels_over_background(frames), _MOST_DECIBELS)
        return _log_odds(self._likeliest) + _log_odds(_second_opinion(frames)) + _PER_DECIBEL * decibels

    def _decibels_over_background(self, frames: Samples) -> float:
        background = list(self._background)[:-_RISE]
        if not background:  # the sound began as the microphone opened
            return _MOST_DECIBELS
        energies = _voice_energies(frames[-self._length - _RISE :])
        sustained = sliding_window_view(energies, _SUSTAINED).min(axis=1).max()
        return 10 * math.log10(sustained / np.median(_voice_energies(np.stack(background))))


def _second_opinion(frames: Samples) -> float:
    """Silero's, at one level and with no memory: its first depends on the gain, and on the noise before."""
    loudest = math.sqrt(np.square(frames).mean(axis=1).max() + 1e-12)
    return float(Silero().probabilities(frames * (_USUAL_LEVEL / loudest)).max())


def _voice_energies(frames: Samples) -> Samples:
    size = frames.shape[1]
    low, high = (hertz * size // HEARING_RATE for hertz in _VOICE_BAND)
    energies: Samples = np.square(np.abs(np.fft.rfft(frames * np.hanning(size))[:, low:high])).sum(axis=1)
    return energies + 1e-12


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-3) / (1 - probability + 1e-3))
