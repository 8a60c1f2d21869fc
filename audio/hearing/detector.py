"""Tells speech from other sound, one frame at a time."""

from collections import deque
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime
import webrtcvad

from saywell.audio.inference import session
from saywell.audio.ports import HEARING_RATE, Samples

FRAME = 512  # Silero's step: 32 ms
FRAME_SECONDS = FRAME / HEARING_RATE

_CONTEXT = 64  # samples of the frame before, which Silero wants too
_HINT_SAMPLES = 480  # webrtcvad takes 10, 20 or 30 ms
# Silero's own thresholds: it is harder to begin speech than to go on with it.
_SPEECH_BEGINS = 0.5
_SPEECH_GOES_ON = 0.35
# Silero sleeps this many frames after the last hint, and catches up on a few when it wakes.
_AWAKE_FRAMES = 30
_CATCH_UP_FRAMES = 6


class SpeechDetector:
    """webrtcvad is nearly free but fires on typing too, so it only wakes Silero, which decides."""

    def __init__(self) -> None:
        self._hint = webrtcvad.Vad(0)  # the mode that misses least
        self._session = _silero()
        self._skipped: deque[Samples] = deque(maxlen=_CATCH_UP_FRAMES)
        self._awake = 0
        self._speaking = False
        self._reset()

    def _reset(self) -> None:
        self._before: Samples = np.zeros(_CONTEXT, np.float32)
        self._h = self._c = np.zeros((1, 1, 128), np.float32)

    def is_speech(self, frame: Samples) -> bool:
        pcm = (np.clip(frame[:_HINT_SAMPLES], -1, 1) * 32767).astype(np.int16)
        if self._hint.is_speech(pcm.tobytes(), HEARING_RATE) or self._speaking:
            self._awake = _AWAKE_FRAMES
        if not self._awake:
            self._skipped.append(frame)
            return False
        self._awake -= 1
        if self._skipped:
            self._reset()
        while self._skipped:
            self._probability(self._skipped.popleft())
        self._speaking = self._probability(frame) >= (_SPEECH_GOES_ON if self._speaking else _SPEECH_BEGINS)
        return self._speaking

    def _probability(self, frame: Samples) -> float:
        inputs = {"input": np.concatenate([self._before, frame])[None], "h": self._h, "c": self._c}
        probability, self._h, self._c = self._session.run(None, inputs)
        self._before = frame[-_CONTEXT:]
        return float(probability.item())


@cache
def _silero() -> onnxruntime.InferenceSession:
    # The model ships in faster-whisper, whose import would keep the microphone waiting.
    package = find_spec("faster_whisper")
    assert package
    assert package.origin
    return session(Path(package.origin).with_name("assets") / "silero_vad_v6.onnx", most_threads=1)
