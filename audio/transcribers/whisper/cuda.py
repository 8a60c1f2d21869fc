"""faster-whisper as it comes, for a graphics card, where even its full window takes no time."""

import logging
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel

from saywell.app.ports.audio import HEARING_RATE, CancelToken, Samples, Transcript
from saywell.app.system.desktop.language import system_language
from saywell.app.words.hints import NO_HINTS, Hints
from saywell.audio.transcribers.whisper.language import LanguageTracker
from saywell.audio.transcribers.whisper.loops import LOOP_COMPRESSION, first_round

log = logging.getLogger(__name__)


def on_cuda(folder: Path, languages: Sequence[str]) -> "StockTranscriber | None":
    if not ctranslate2.get_cuda_device_count():
        return None
    try:
        return StockTranscriber(WhisperModel(str(folder), "cuda", compute_type="auto"), languages)
    except (RuntimeError, ValueError) as error:
        log.warning("CUDA is present but does not work, so Whisper runs on the CPU: %s", error)
        return None


class StockTranscriber:
    def __init__(self, model: WhisperModel, languages: Sequence[str]) -> None:
        self._model = model
        silence = np.zeros(HEARING_RATE, np.float32)
        # Not `supported_languages`, which lists Cantonese for models that lack it.
        known = dict(model.detect_language(silence)[2]) if model.model.is_multilingual else ["en"]
        self._language = LanguageTracker(languages, known, system_language())
        # A missing cuBLAS or cuDNN shows only at the first run.
        list(model.transcribe(silence, language="en", beam_size=1)[0])

    def transcribe(
        self, samples: Samples, cancelled: CancelToken | None = None, hints: Hints = NO_HINTS
    ) -> Transcript:
        if not samples.any() or (cancelled and cancelled.is_set()):
            return Transcript("")
        if self._language.follows:
            chances = dict(self._model.detect_language(samples)[2])
            self._language.hear(len(samples) / HEARING_RATE, chances, lambda: chances)
        segments, _ = self._model.transcribe(
            samples,
            language=self._language.code,
            hotwords=hints.prompt or None,
            without_timestamps=True,
            temperature=(0, 0.4),
        )
        # When all its fallbacks loop, it hands back a loop.
        texts = (first_round(s.text) if s.compression_ratio > LOOP_COMPRESSION else s.text for s in segments)
        return Transcript("".join(texts).strip(), language=self._language.code)
