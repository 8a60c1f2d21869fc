"""Cuts a recording as the app cuts what it hears hands-free."""

from concurrent.futures import Future

import numpy as np

from saywell.app.ports.audio import HEARING_RATE
from saywell.audio.hearing.recording import Recording
from saywell.audio.hearing.vad.detector import SpeechDetector, frames

_SHORTEST_PAUSE = 0.12  # seconds. Speech that goes on sooner does so before it has been transcribed.


def pieces_heard(samples):
    """What the transcriber gets at each pause, and last at the end."""
    submitted, kept = [], []

    def transcribe(piece, cancelled):
        submitted.append(piece)
        return Future()

    detector, recording = SpeechDetector(), Recording(transcribe)
    for frame in frames(np.pad(samples, HEARING_RATE // 2)):
        recording.add(frame, detector.speech_in(frame), fading=detector.is_fading)
        if submitted and recording.silence >= _SHORTEST_PAUSE:
            kept.append(submitted[-1])
            submitted.clear()
    return kept
