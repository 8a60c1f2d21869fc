"""Faster or slower speech at the same pitch, whatever voice made it."""

from contextlib import suppress
from fractions import Fraction

import av
import numpy as np

from saywell.app.ports.audio import Samples

# The filter swallows the end of what it is given, which must not be the last consonant.
_RUN_OUT_SECONDS = 0.1
# It keeps back as much as one frame that it was given.
_FRAME = 512


class Tempo:
    """For one phrase, which may come in parts."""

    def __init__(self, rate: int, speed: float) -> None:
        self._rate, self._speed = rate, speed
        self._taken = self._given = 0
        graph = self._graph = av.filter.Graph()
        source = graph.add_abuffer(format="flt", sample_rate=rate, layout="mono", time_base=Fraction(1, rate))
        graph.link_nodes(source, graph.add("atempo", str(speed)), graph.add("abuffersink")).configure()

    def feed(self, samples: Samples, *, last: bool) -> Samples:
        padded = np.pad(samples, (0, int(_RUN_OUT_SECONDS * self._rate) if last else 0))
        for start in range(0, len(padded), _FRAME):
            frame = av.AudioFrame.from_ndarray(padded[None, start:][:, :_FRAME], format="flt", layout="mono")
            frame.sample_rate, frame.pts = self._rate, self._taken + start
            self._graph.push(frame)
        if last:
            self._graph.push(None)
        self._taken += len(samples)
        parts: list[np.ndarray] = [samples[:0]]
        with suppress(av.EOFError, av.BlockingIOError):
            while True:
                parts.append(self._graph.pull().to_ndarray().ravel())
        changed = np.concatenate(parts, dtype=np.float32)
        if last:
            changed = changed[: max(0, round(self._taken / self._speed) - self._given)]
        self._given += len(changed)
        return changed
