"""The thread that owns the microphone, and feeds its frames to the detector and the segmenter."""

import math
import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import soxr

from saywell.audio.hearing.detector import FRAME, SpeechDetector
from saywell.audio.hearing.segmenter import Segmenter
from saywell.audio.ports import HEARING_RATE, AudioDevice, AudioError, Samples, Stream

# A stream that has delivered nothing in this long has died: that is all a lost sound server shows.
_DEAD_STREAM = 3.0
# The meter spans this many decibels below full scale, which puts ordinary speech in its upper half.
_METER_RANGE = 60.0


@dataclass(frozen=True, slots=True)
class Mode:
    open: bool = False
    listening: bool = False
    key_down: bool = False


class Microphone:
    """Every callback runs on this thread."""

    def __init__(
        self,
        device: AudioDevice,
        segmenter: Segmenter,
        *,
        voice_audible: Callable[[], bool],
        level: Callable[[float], None],
        trouble: Callable[[str], None],  # with an empty message when the microphone has opened
    ) -> None:
        self._device = device
        self._segmenter = segmenter
        self._voice_audible = voice_audible
        self._level = level
        self._trouble = trouble
        self._inbox: queue.SimpleQueue[Samples | Mode | None] = queue.SimpleQueue()
        self._mode = Mode()
        self._stream: Stream | None = None
        self._thread = threading.Thread(target=self._run, name="microphone", daemon=True)
        self._thread.start()

    def set(self, mode: Mode) -> None:
        self._inbox.put(mode)

    def close(self) -> None:
        """Blocks until what was being said has been handed on."""
        self._inbox.put(None)
        self._thread.join()

    def _run(self) -> None:
        self._detector = SpeechDetector()
        while True:
            try:
                message = self._inbox.get(timeout=_DEAD_STREAM if self._stream else None)
            except queue.Empty:
                self._shut()
                self._change(self._mode)
                continue
            if message is None:
                self._shut()
                return
            if isinstance(message, Mode):
                self._change(message)
            elif self._stream:
                self._hear(message)

    def _change(self, mode: Mode) -> None:
        self._mode = mode
        if not mode.open:
            self._shut()
            return
        if mode.key_down:
            self._segmenter.press()  # before the device opens, since the place in line is fixed now
        else:
            self._segmenter.release()
        if not mode.listening:
            self._segmenter.stop_listening()
        if self._stream is None:
            self._open()

    def _open(self) -> None:
        try:
            self._stream = self._device.open_microphone(self._inbox.put)
        except AudioError as error:
            self._trouble(str(error))
            self._segmenter.finish()
            return
        self._resampler = soxr.ResampleStream(self._stream.rate, HEARING_RATE, 1, quality="MQ")
        self._unframed: Samples = np.zeros(0, np.float32)
        self._detector = SpeechDetector()
        self._trouble("")

    def _shut(self) -> None:
        self._segmenter.finish()
        stream, self._stream = self._stream, None
        if stream:
            stream.close()
            self._level(0.0)

    def _hear(self, block: Samples) -> None:
        samples = np.concatenate([self._unframed, self._resampler.resample_chunk(block)])
        whole = len(samples) - len(samples) % FRAME
        self._unframed = samples[whole:]
        for frame in samples[:whole].reshape(-1, FRAME):
            is_speech = self._detector.is_speech(frame)
            self._segmenter.add(
                frame, is_speech, listening=self._mode.listening, voice_audible=self._voice_audible()
            )
            decibels = 10 * math.log10(float(np.mean(frame**2)) + 1e-12)
            self._level(min(1.0, max(0.0, 1 + decibels / _METER_RANGE)))
