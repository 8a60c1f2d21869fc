"""Runs the two graphs that graphs.py has written."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from saywell.audio import inference
from saywell.audio.inference import Floats

_MOST_THREADS = 6  # more gain nothing on a model of this size


class Network:
    def __init__(self, graphs: Path) -> None:
        self._encoder = inference.session(graphs / "encoder.onnx", _MOST_THREADS)
        self._decoder = inference.session(graphs / "decoder.onnx", _MOST_THREADS)
        self.bands: int = self._encoder.get_inputs()[0].shape[1]

    def encode(self, features: Floats, run: inference.AbortableRun) -> "Decoding":
        names = [output.name for output in self._encoder.get_outputs()]
        sound = self._encoder.run(names, {"features": features[None]}, run.options)
        return Decoding(self._decoder, dict(zip(names, sound, strict=True)), run)


class Decoding:
    """The decoder over one sound, with a row for each guess at its words."""

    def __init__(
        self, decoder: onnxruntime.InferenceSession, sound: dict[str, Floats], run: inference.AbortableRun
    ) -> None:
        self._decoder, self._sound, self._run = decoder, sound, run
        self.restart()

    def restart(self) -> None:
        self._length = 0
        self._past = {
            wanted.name: np.zeros((1, wanted.shape[1], 0, wanted.shape[3]), np.float32)
            for wanted in self._decoder.get_inputs()
            if wanted.name.startswith("past/")
        }

    def step(self, tokens: Sequence[Sequence[int]], parents: Sequence[int] = (0,)) -> Floats:
        """Each row of tokens goes on from its parent's row. Gives the logits of what follows each."""
        start, self._length = self._length, self._length + len(tokens[0])
        inputs = {
            "tokens": np.array(tokens, np.int64),
            "places": np.arange(start, self._length, dtype=np.int64),
            "parents": np.array(parents, np.int64),
        }
        outputs = ["logits", *(name.replace("past/", "present/") for name in self._past)]
        results: list[Floats] = self._decoder.run(
            outputs, inputs | self._sound | self._past, self._run.options
        )
        self._past = dict(zip(self._past, results[1:], strict=True))
        return results[0]
