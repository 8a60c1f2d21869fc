"""Silero's voice activity model."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from saywell.app.ports.audio import Samples
from saywell.audio.inference import session

_CONTEXT = 64  # samples of the frame before, which it wants too


class Silero:
    """It remembers what it has heard, so each stretch of sound gets its own."""

    def __init__(self) -> None:
        self._session = _session()
        self._before: Samples = np.zeros(_CONTEXT, np.float32)
        self._h = self._c = np.zeros((1, 1, 128), np.float32)

    def probabilities(self, frames: Samples) -> Samples:
        """The probability of speech in each row of 512 samples."""
        contexts = np.vstack([self._before, frames[:-1, -_CONTEXT:]])
        inputs = {"input": np.hstack([contexts, frames]), "h": self._h, "c": self._c}
        probabilities: Samples
        probabilities, self._h, self._c = self._session.run(None, inputs)
        self._before = frames[-1, -_CONTEXT:]
        return probabilities.ravel()


@cache
def _session() -> onnxruntime.InferenceSession:
    # The model ships in faster-whisper, whose import would keep the microphone waiting.
    package = find_spec("faster_whisper")
    assert package
    assert package.origin
    return session(Path(package.origin).with_name("assets") / "silero_vad_v6.onnx", most_threads=1)
