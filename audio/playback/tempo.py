"""Faster or slower speech at the same pitch, whatever voice made it."""

from fractions import Fraction

import av
import numpy as np

from saywell.app.ports.audio import Clip

# The filter swallows the end of what it is given, which must not be the last consonant.
_RUN_OUT_SECONDS = 0.1


def at_speed(clip: Clip, speed: float) -> Clip:
    graph = av.filter.Graph()
    source = graph.add_abuffer(
        format="flt", sample_rate=clip.rate, layout="mono", time_base=Fraction(1, clip.rate)
    )
    graph.link_nodes(source, graph.add("atempo", str(speed)), graph.add("abuffersink")).configure()
    padded = np.pad(clip.samples, (0, int(_RUN_OUT_SECONDS * clip.rate)))
    frame = av.AudioFrame.from_ndarray(padded[None], format="flt", layout="mono")
    frame.sample_rate, frame.pts = clip.rate, 0
    graph.push(frame)
    graph.push(None)
    parts = []
    try:
        while True:
            parts.append(graph.pull().to_ndarray().ravel())
    except av.EOFError:
        samples = np.concatenate(parts, dtype=np.float32)
    return Clip(samples[: round(len(clip.samples) / speed)], clip.rate)
