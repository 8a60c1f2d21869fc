"""Tells speech from other sound, one frame at a time."""

from collections import deque
from enum import Enum, auto

import numpy as np
import webrtcvad

from saywell.app.ports.audio import HEARING_RATE, Samples
from saywell.audio.formats import as_pcm
from saywell.audio.hearing.vad.evidence import SpeechEvidence
from saywell.audio.hearing.vad.silero import Silero

FRAME = 512  # Silero's step: 32 ms
FRAME_SECONDS = FRAME / HEARING_RATE

_HINT_SAMPLES = 480  # webrtcvad takes 10, 20 or 30 ms
# Silero's own thresholds: it is harder to begin speech than to go on with it.
_SPEECH_BEGINS = 0.5
_SPEECH_GOES_ON = 0.35
# It mostly falls through this in the frame before a silence, by when the last sound is over.
_SPEECH_FADES = 0.7
# Log-odds. docs/hearing.md says how it was chosen.
_ENOUGH_EVIDENCE = 4.9
# Silero sleeps this many frames after the last hint, and catches up on a few when it wakes.
_AWAKE_FRAMES = 30
_CATCH_UP_FRAMES = 6


def frames(samples: Samples) -> Samples:
    """A row for each. The last is filled up with silence."""
    return np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME)


class SpeechState(Enum):
    NONE = auto()
    POSSIBLE = auto()  # the start or a soft part of speech, or noise that passes for it
    CERTAIN = auto()


class SpeechDetector:
    """webrtcvad is nearly free but fires on typing too, so it only wakes Silero, which finds candidates."""

    def __init__(self) -> None:
        self._hint = webrtcvad.Vad(0)  # the mode that misses least
        self._silero = Silero()
        self._evidence = SpeechEvidence()
        self._skipped: deque[Samples] = deque(maxlen=_CATCH_UP_FRAMES)
        self._awake = 0
        self._last_probability = 0.0
        self.is_fading = False  # in the latest frame
        self._speech = SpeechState.NONE

    def speech_in(self, frame: Samples) -> SpeechState:
        probability = self._probability(frame)
        self.is_fading = probability < _SPEECH_FADES <= self._last_probability
        self._last_probability = probability
        if probability < (_SPEECH_BEGINS if self._speech is SpeechState.NONE else _SPEECH_GOES_ON):
            self._evidence.add_background(frame)
            self._speech = SpeechState.NONE
            return self._speech
        self._evidence.add_sound(frame, probability)
        if self._speech is not SpeechState.CERTAIN:
            self._speech = (
                SpeechState.CERTAIN if self._evidence.log_odds() >= _ENOUGH_EVIDENCE else SpeechState.POSSIBLE
            )
        return self._speech

    def _probability(self, frame: Samples) -> float:
        pcm = as_pcm(frame[:_HINT_SAMPLES])
        if self._hint.is_speech(pcm, HEARING_RATE) or self._speech is not SpeechState.NONE:
            self._awake = _AWAKE_FRAMES
        if not self._awake:
            self._skipped.append(frame)
            return 0.0
        self._awake -= 1
        if self._skipped:
            self._silero = Silero()
        unheard = np.stack([*self._skipped, frame])
        self._skipped.clear()
        return float(self._silero.probabilities(unheard)[-1])
