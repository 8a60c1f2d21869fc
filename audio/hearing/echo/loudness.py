"""How much of the voice reaches the microphone, judged from loudness alone, in blocks of 10 ms.

The canceller lets scraps of the voice through while it learns a room, and after each hiccup of the sound
system. Whisper makes words of them. Loudness is far cruder, and is fooled by neither.
"""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# With this much voice played and the microphone no louder than before it, by this factor, there is no echo.
_PROOF_BLOCKS = 80
_NO_LOUDER = 3.0
_LEVEL_BLOCKS = 10
_FLOOR_LEVELS = 20
_HISTORY = 300
_LEAST_HISTORY = 40  # of sounding voice
_REVIEW_EVERY = 10
_JITTER = 5  # by which the delay may be off
# How much of a sound may still be in the air, oldest first: it dies away as in a bare room.
_LINGERING = np.concatenate([0.8 ** np.arange(30, 0, -1), np.ones(2 * _JITTER + 1)])
_SOUNDING = 0.05  # of the loudest
_USUAL = 75  # a percentile, so that the user's own first sounds do not count as echo
_MARGIN = 5.0
_SMOOTHED = 3


class EchoLevel:
    """Learns how late and how loud the echo is, to tell when the microphone hears more than that."""

    def __init__(self, longest_delay: int) -> None:
        self._longest_delay = longest_delay
        self._played, self._heard = np.zeros(_HISTORY + longest_delay + len(_LINGERING)), np.zeros(_HISTORY)
        self._blocks = 0
        self._delay = 0
        self._gain: float | None = None

    @property
    def is_learned(self) -> bool:
        return self._gain is not None

    @property
    def exceeded(self) -> bool:
        heard = self._heard[-_SMOOTHED:].mean()
        if self._gain is None:  # as loud as it was played, and at any delay
            return bool(heard > self._played[-self._longest_delay :].max())
        return bool(heard > _MARGIN * self._gain * self._arriving(_SMOOTHED).max())

    def add(self, heard: float, played: float) -> None:
        self._heard, self._played = np.append(self._heard[1:], heard), np.append(self._played[1:], played)
        self._blocks += 1
        if self._blocks % _REVIEW_EVERY == 0:
            self._learn()

    def _learn(self) -> None:
        heard = np.sqrt(self._heard)
        fit = np.correlate(np.sqrt(self._played[len(_LINGERING) :]), heard - heard.mean())
        self._delay = self._longest_delay - int(fit.argmax())
        arriving = self._arriving(_HISTORY)
        sounding = arriving > _SOUNDING * self._played.max()
        if sounding.sum() >= _LEAST_HISTORY:
            self._gain = float(np.percentile(self._heard[sounding] / arriving[sounding], _USUAL))

    def _arriving(self, blocks: int) -> np.ndarray:
        """For each of the latest blocks heard, the most of the voice that may have been in the air then."""
        late = self._played[: len(self._played) - max(0, self._delay - _JITTER)]
        loudest: np.ndarray = (sliding_window_view(late, len(_LINGERING))[-blocks:] * _LINGERING).max(axis=1)
        return loudest


class HeadphoneDetector:
    """Finds out, anew each time the voice begins, whether it reaches the microphone at all.

    A sound only starts the count again: it may be the user's breath, or a word said over the voice.
    """

    def __init__(self) -> None:
        self._blocks: list[float] = []
        self._quiet_levels: deque[float] = deque(maxlen=_FLOOR_LEVELS)
        self._unheard_blocks = 0

    @property
    def proven(self) -> bool:
        return self._unheard_blocks >= _PROOF_BLOCKS

    def add(self, energy: float, *, voice_audible: bool, voice_sounds: bool) -> None:
        if not voice_audible:
            self._unheard_blocks = 0
        elif voice_sounds:
            self._unheard_blocks += 1
        self._blocks.append(energy)
        if len(self._blocks) == _LEVEL_BLOCKS:
            level, self._blocks = sum(self._blocks), []
            if not voice_audible:
                self._quiet_levels.append(level)
            elif not self.proven and level > _NO_LOUDER * min(self._quiet_levels, default=0):
                self._unheard_blocks = 0
