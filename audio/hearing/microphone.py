"""Resamples the microphone's blocks, cancels the echo, detects speech and feeds the segmenter."""

import math
from collections.abc import Callable

import numpy as np

from saywell.app.ports.audio import Clip, Samples
from saywell.app.ports.sound import CaptureMode
from saywell.audio.ducking import Ducking
from saywell.audio.hearing.echo.canceller import EchoFilter, resampler
from saywell.audio.hearing.segmenter import Segmenter
from saywell.audio.hearing.vad.detector import FRAME, SpeechDetector, SpeechState

# The meter spans this many decibels below full scale, which puts ordinary speech in its upper half.
_METER_RANGE = 60.0
# A smaller change cannot be seen, and redrawing for each would keep the window busy in a quiet room.
_METER_STEP = 0.06


class MicrophonePipeline:
    """For one thread, on which every callback runs too."""

    def __init__(self, segmenter: Segmenter, level: Callable[[float], None]) -> None:
        self._segmenter = segmenter
        self._level = level
        self._shown = 0.0
        self._stream: _StreamState | None = None

    def set(self, mode: CaptureMode) -> None:
        self._segmenter.set(mode)

    def start(self, rate: int) -> None:
        self._stream = _StreamState(rate)

    def stop(self) -> None:
        """What was being said is still sent."""
        self._segmenter.set(CaptureMode())
        self._segmenter.finish()
        if self._stream:
            self._stream = None
            self._shown = 0.0
            self._level(0.0)

    def playing(self, speech: Clip) -> None:
        if self._stream:
            self._stream.echo.playing(speech)

    def hear(self, heard: Samples) -> None:
        if stream := self._stream:
            for frame in stream.frames(heard, ducked=self._segmenter.ducking is not Ducking.NONE):
                speech, maybe_echo = stream.speech_in(frame)
                self._segmenter.add(
                    frame,
                    speech,
                    fading=stream.detector.is_fading,
                    over_voice=stream.echo.voice_audible,
                    maybe_echo=maybe_echo,
                    above_residual=stream.echo.louder_than_residual,
                )
                decibels = 10 * math.log10(float(np.dot(frame, frame)) / FRAME + 1e-12)
                level = min(1.0, max(0.0, 1 + decibels / _METER_RANGE))
                if abs(level - self._shown) > _METER_STEP:
                    self._shown = level
                    self._level(level)


class _StreamState:
    """The filters, which begin afresh with each stream."""

    def __init__(self, rate: int) -> None:
        self.echo = EchoFilter()
        self.detector = SpeechDetector()
        self._resampler = resampler(rate)
        self._unframed: Samples = np.zeros(0, np.float32)

    def speech_in(self, frame: Samples) -> tuple[SpeechState, bool]:
        """And whether it may be the voice's echo."""
        self.echo.likeness.hearing(frame)
        speech = self.detector.speech_in(frame)
        if speech is SpeechState.NONE:
            return speech, False
        if not self.echo.on_headphones and self.echo.likeness.is_the_voice():
            return SpeechState.POSSIBLE, True  # it still ducks the voice, in case the user is under it
        return speech, not self.echo.louder_than_echo

    def frames(self, heard: Samples, *, ducked: bool) -> Samples:
        cleaned = self.echo.clean(self._resampler.resample_chunk(heard), ducked=ducked)
        samples = np.concatenate([self._unframed, cleaned])
        whole = len(samples) - len(samples) % FRAME
        self._unframed = samples[whole:]
        return samples[:whole].reshape(-1, FRAME)
