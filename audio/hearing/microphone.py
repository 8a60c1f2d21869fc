"""From the device's blocks to frames: resampled, rid of echo, and told from other sound."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import soxr

from saywell.audio.hearing.detector import FRAME, SpeechDetector
from saywell.audio.hearing.echo import BLOCK, EchoFilter
from saywell.audio.hearing.segmenter import Mode, Segmenter
from saywell.audio.ports import HEARING_RATE, Samples

# The meter spans this many decibels below full scale, which puts ordinary speech in its upper half.
_METER_RANGE = 60.0


class Microphone:
    """For one thread, on which every callback runs too."""

    def __init__(self, segmenter: Segmenter, level: Callable[[float], None]) -> None:
        self._segmenter = segmenter
        self._level = level
        self._stream: _Frames | None = None

    def set(self, mode: Mode) -> None:
        self._segmenter.set(mode)

    def start(self, rate: int) -> None:
        self._stream = _Frames(rate)

    def stop(self) -> None:
        """What was being said is still sent."""
        self._segmenter.set(Mode())
        self._segmenter.finish()
        if self._stream:
            self._stream = None
            self._level(0.0)

    def hear(self, heard: Samples, played: Samples) -> None:
        if stream := self._stream:
            for frame in stream.frames(heard, np.pad(played, (0, len(heard)))[: len(heard)]):
                self._segmenter.add(
                    frame, stream.detector.is_speech(frame), over_voice=stream.echo.voice_audible
                )
                decibels = 10 * math.log10(float(np.dot(frame, frame)) / FRAME + 1e-12)
                self._level(min(1.0, max(0.0, 1 + decibels / _METER_RANGE)))


class _Frames:
    """All that lasts as long as one stream does."""

    def __init__(self, rate: int) -> None:
        self.echo = EchoFilter()
        self.detector = SpeechDetector()
        # The better qualities hold sound back for tens of milliseconds, and no detector hears the difference.
        self._resampler = soxr.ResampleStream(rate, HEARING_RATE, 2, quality="LQ")
        self._unfiltered: Samples = np.zeros((0, 2), np.float32)
        self._unframed: Samples = np.zeros(0, np.float32)

    def frames(self, heard: Samples, played: Samples) -> Iterator[Samples]:
        both = np.concatenate(
            [self._unfiltered, self._resampler.resample_chunk(np.stack([heard, played], axis=1))]
        )
        whole = len(both) - len(both) % BLOCK
        self._unfiltered = both[whole:]
        for block in both[:whole].reshape(-1, BLOCK, 2):
            self._unframed = np.concatenate([self._unframed, self.echo.clean(*block.T.copy())])
            if len(self._unframed) >= FRAME:
                frame, self._unframed = self._unframed[:FRAME], self._unframed[FRAME:]
                yield frame
