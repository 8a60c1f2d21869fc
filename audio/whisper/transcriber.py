"""faster-whisper, with the encoder's window sized to the utterance."""

import math
import os
import re
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from saywell.audio.ports import HEARING_RATE, AudioError, Samples

# The encoder's time grows with its window, and Whisper was trained on 30 seconds. With less than this
# window, or less than this silence after the speech, it tends to loop.
_SHORTEST_WINDOW = 10
_PADDING = 3
_BEAM = 1
# Faster than anyone talks, so a decoder that reaches it has looped.
_TOKENS_PER_SECOND = 10
_SPARE_TOKENS = 10
# Whisper's own signs of a bad decode and of silence.
_LOOP_COMPRESSION = 2.4
_LEAST_LOG_PROBABILITY = -1.0
_NO_SPEECH = 0.6
_LOOP = re.compile(r"\b(\w+)(?:\W+\1\b){3}|\b(\w+(?:\W+\w+){1,12}?)(?:\W+\2\b)", re.IGNORECASE)
# A word or two sounds like many languages, so only this much, this clearly, changes the language.
_SECONDS_TO_SWITCH = 2.0
_CERTAINTY_TO_SWITCH = 0.8
# More threads than this gain nothing on a model of this size.
_MOST_THREADS = 8


class WhisperTranscriber:
    def __init__(self, folder: Path, language: str | None = None) -> None:
        """With no `language` it is detected."""
        threads = min(_MOST_THREADS, os.cpu_count() or 1)
        try:
            self._model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)
        except (RuntimeError, ValueError) as error:
            raise AudioError(f"The Whisper model in {folder} cannot be loaded: {error}") from error
        known = self._model.supported_languages
        if language and language not in known:
            raise AudioError(
                f'This Whisper model does not know the language "{language}". Check hearing.language.'
            )
        self._detects = language is None and len(known) > 1
        self._language = language or "en"
        self._suppressed = list(get_suppressed_tokens(self._tokenizer(), [-1]))
        self._quickly(np.zeros(HEARING_RATE // 10, np.float32))  # the first run is the slow one

    def transcribe(self, samples: Samples) -> str:
        text = self._quickly(samples)
        return self._carefully(samples) if text is None else text

    def _quickly(self, samples: Samples) -> str | None:
        """The words, or None when the short window cannot be trusted."""
        seconds = len(samples) / HEARING_RATE
        window = min(30, max(_SHORTEST_WINDOW, math.ceil(seconds + _PADDING)))
        features = self._model.feature_extractor(samples)[:, :-1]
        frames = window * self._model.frames_per_second
        encoded = self._model.encode(np.pad(features, ((0, 0), (0, frames - features.shape[1]))))
        if self._detects and seconds >= _SECONDS_TO_SWITCH:
            token, certainty = self._model.model.detect_language(encoded)[0][0]
            if certainty >= _CERTAINTY_TO_SWITCH:
                self._language = token.strip("<|>")
        tokenizer = self._tokenizer()
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        most_tokens = min(self._model.max_length // 2, int(seconds * _TOKENS_PER_SECOND) + _SPARE_TOKENS)
        (result,) = self._model.model.generate(
            encoded,
            [prompt],
            beam_size=_BEAM,
            max_length=2 * most_tokens,  # CTranslate2 decodes at most half of this
            suppress_tokens=self._suppressed,
            return_scores=True,
        )
        tokens = result.sequences_ids[0]
        text: str = tokenizer.decode(tokens).strip()
        looped = len(tokens) >= most_tokens - len(prompt) or _LOOP.search(text)
        if (
            looped
            or result.scores[0] < _LEAST_LOG_PROBABILITY
            or get_compression_ratio(text) > _LOOP_COMPRESSION
        ):
            return None
        return text

    def _carefully(self, samples: Samples) -> str:
        """Stock faster-whisper: the full window, a beam, and its own fallbacks."""
        segments, _ = self._model.transcribe(samples, language=self._language, without_timestamps=True)
        return "".join(segment.text for segment in segments).strip()

    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(
            self._model.hf_tokenizer, self._model.model.is_multilingual, "transcribe", self._language
        )
