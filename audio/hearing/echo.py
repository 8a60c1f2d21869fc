"""Takes the assistant's own voice out of what the microphone hears."""

from collections import deque

import numpy as np
import soxr
from pywebrtc_audio import EchoCanceller

from saywell.audio.ports import HEARING_RATE, Clip, Samples

_BLOCK = HEARING_RATE // 100  # the canceller works in steps of 10 ms
# The longest that a speaker's sound takes to reach the microphone and die away, Bluetooth included.
_ECHO_BLOCKS = 70
_AUDIBLE = 1e-6  # mean square: 60 dB below full scale
# While it learns a room, the canceller leaves a faint trace of the voice, and Silero hears speech however
# faint. What is this much weaker than what the microphone got, 15 dB, is taken for such a trace.
_TRACE = 0.03
_TRACE_BLOCKS = 5
# What was played must reach the canceller before its echo does. A backlog that has not been needed for
# this many blocks only delays it, and comes of the speaker's head start or of two clocks drifting apart.
_BACKLOG_BLOCKS = 50
_SPARE_BACKLOG = 3 * _BLOCK
# With this much voice played and the microphone no louder than before it, by this factor, there is no echo.
_PROOF_BLOCKS = 80
_NO_LOUDER = 3.0
_LEVEL_BLOCKS = 10
_FLOOR_LEVELS = 20


def resampler(rate: int) -> soxr.ResampleStream:
    # The better qualities hold sound back for tens of milliseconds, and no model hears the difference.
    return soxr.ResampleStream(rate, HEARING_RATE, 1, quality="LQ")


class _Headphones:
    """Finds out, anew each time the voice begins, whether it reaches the microphone at all."""

    def __init__(self) -> None:
        self._blocks: list[float] = []
        self._quiet_levels: deque[float] = deque(maxlen=_FLOOR_LEVELS)
        self._unheard_blocks = 0
        self._heard = False

    @property
    def proven(self) -> bool:
        return self._unheard_blocks >= _PROOF_BLOCKS

    def add(self, energy: float, *, voice_audible: bool, voice_sounds: bool) -> None:
        if not voice_audible:
            self._unheard_blocks, self._heard = 0, False
        elif voice_sounds and not self._heard:
            self._unheard_blocks += 1
        self._blocks.append(energy)
        if len(self._blocks) == _LEVEL_BLOCKS:
            level, self._blocks = sum(self._blocks), []
            if not voice_audible:
                self._quiet_levels.append(level)
            elif not self.proven and level > _NO_LOUDER * min(self._quiet_levels, default=0):
                self._unheard_blocks, self._heard = 0, True


class EchoFilter:
    """The canceller harms the user's words, so it is heeded only while there can be an echo."""

    def __init__(self) -> None:
        self._canceller = EchoCanceller(HEARING_RATE)
        self._resamplers: dict[int, soxr.ResampleStream] = {}
        self._played: Samples = np.zeros(0, np.float32)
        self._heard: Samples = np.zeros(0, np.float32)
        self._backlogs: deque[int] = deque(maxlen=_BACKLOG_BLOCKS)
        self._energies: deque[tuple[float, float]] = deque(maxlen=_TRACE_BLOCKS)  # heard, and left
        self._since_sound = _ECHO_BLOCKS
        self._headphones = _Headphones()

    @property
    def voice_audible(self) -> bool:
        return self._since_sound < _ECHO_BLOCKS

    @property
    def only_a_trace(self) -> bool:
        heard, left = np.sum(self._energies, axis=0) if self.voice_audible else (0, 0)
        return bool(left < _TRACE * heard)

    def playing(self, speech: Clip) -> None:
        """Take every block that goes to the speaker, silent ones too, so that the two stay in step."""
        if speech.rate not in self._resamplers:
            self._resamplers = {speech.rate: resampler(speech.rate)}
        self._played = np.concatenate(
            [self._played, self._resamplers[speech.rate].resample_chunk(speech.samples)]
        )

    def clean(self, heard: Samples) -> Samples:
        samples = np.concatenate([self._heard, heard])
        whole = len(samples) - len(samples) % _BLOCK
        samples, self._heard = samples[:whole], samples[whole:]
        for block in samples.reshape(-1, _BLOCK):
            played = self._next_played()
            self._since_sound = 0 if np.dot(played, played) > _AUDIBLE * _BLOCK else self._since_sound + 1
            energy = float(np.dot(block, block))
            self._headphones.add(energy, voice_audible=self.voice_audible, voice_sounds=not self._since_sound)
            if self.voice_audible:
                left = self._canceller.process(block, played)
                if not self._headphones.proven:
                    block[:] = left
                self._energies.append((energy, float(np.dot(block, block))))
        return samples

    def _next_played(self) -> Samples:
        played = np.zeros(_BLOCK, np.float32)
        if len(self._played) >= _BLOCK:
            played, self._played = self._played[:_BLOCK], self._played[_BLOCK:]
        self._backlogs.append(len(self._played))
        spare = min(self._backlogs) - _SPARE_BACKLOG
        if spare > _BLOCK and not self.voice_audible and not self._played[:spare].any():
            self._played = self._played[spare:]
            self._backlogs.clear()
            self._backlogs.append(len(self._played))
        return played
