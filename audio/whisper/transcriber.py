"""faster-whisper, with the encoder's window sized to the utterance."""

import contextlib
import ctypes
import logging
import math
import os
import platform
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import psutil
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from saywell.audio.ports import HEARING_RATE, AudioError, Samples, Transcript

log = logging.getLogger(__name__)

# The encoder's time grows with its window, and Whisper was trained on 30 seconds. With less than this
# window, or less than this silence after the speech, it tends to loop.
_SHORTEST_WINDOW = 10
_PADDING = 3
_FULL_WINDOW = 30
# Faster than anyone talks, so a decoder that reaches it has looped.
_TOKENS_PER_SECOND = 8
_SPARE_TOKENS = 10
# Below this mean log-probability a beam often finds better words than the greedy decode, for 200 ms more.
# At -0.5 the median answer comes 150 ms sooner, but fewer phrases are heard than by stock faster-whisper.
_DOUBT = -0.3
_BEAM = 3
# Whisper's own signs of a loop, and of no speech.
_LOOP_COMPRESSION = 2.4
_LEAST_LOG_PROBABILITY = -1.0
_NO_SPEECH = 0.6
_REPEAT = re.compile(r"\b(\w+)(?:\W+\1\b){2}|\b(\w+(?:\W+\w+){1,15}?)\W+\2\b", re.IGNORECASE)
_LOOP = re.compile(r"\b(\w.{0,200}?)(?:\W+\1\b)+", re.IGNORECASE)
# A word or two sounds like many languages, so only this much, this clearly, changes the language.
_SECONDS_TO_SWITCH = 2.0
_CERTAINTY_TO_SWITCH = 0.8
# More threads than this gain nothing on a model of this size.
_MOST_THREADS = 8
_SENTENCE_ENDS = (".", "?", "!", "。")


class WhisperTranscriber:
    def __init__(
        self, folder: Path, language: str | None = None, prompt: str = "", *, rough: bool = False
    ) -> None:
        """With no `language` it is detected. A `rough` one takes only idle CPU time, and tries once."""
        self._rough = rough
        self._prompt = prompt
        # The model's threads take their priority from the thread that loads it.
        with ThreadPoolExecutor(1, initializer=_yield_to_all if rough else None) as loader:
            self._model = loader.submit(_load, folder, rough).result()
        known = self._model.supported_languages
        if language and language not in known:
            raise AudioError(
                f'This Whisper model does not know the language "{language}". Check hearing.language.'
            )
        self._detects = language is None and len(known) > 1
        self._language = language or "en"
        tokenizer = self._tokenizer()
        self._suppressed = list(get_suppressed_tokens(tokenizer, [-1]))
        self._ends = [tokens[0] for tokens in map(tokenizer.encode, _SENTENCE_ENDS) if len(tokens) == 1]
        self._decode(
            np.zeros(HEARING_RATE // 10, np.float32), _SHORTEST_WINDOW, threading.Event()
        )  # the first run is the slow one
        _return_freed_memory()

    def transcribe(self, samples: Samples, stale: threading.Event | None = None) -> Transcript:
        if not samples.any():  # Whisper would invent words
            return Transcript("")
        stale = stale or threading.Event()
        shortest = max(_SHORTEST_WINDOW, math.ceil(len(samples) / HEARING_RATE + _PADDING))
        for window in (shortest,) if self._rough else (shortest, 2 * shortest):
            if transcript := self._decode(samples, min(window, _FULL_WINDOW), stale):
                return transcript
        return Transcript(
            "" if self._rough or stale.is_set() else self._decode_carefully(samples), ending=0.0
        )

    def _decode(self, samples: Samples, window: int, stale: threading.Event) -> Transcript | None:
        """In a short window. None when that has made it loop, or the words have gone stale."""
        if stale.is_set():
            return None
        seconds = len(samples) / HEARING_RATE
        features = self._model.feature_extractor(samples)[:, :-1]
        padding = window * self._model.frames_per_second - features.shape[1]
        encoded = self._model.encode(np.pad(features, ((0, 0), (0, padding))))
        if stale.is_set():
            return None
        if self._detects and seconds >= _SECONDS_TO_SWITCH:
            token, certainty = self._model.model.detect_language(encoded)[0][0]
            if certainty >= _CERTAINTY_TO_SWITCH:
                self._language = token.strip("<|>")
        tokenizer = self._tokenizer()
        prompt = self._model.get_prompt(tokenizer, [], without_timestamps=True, hotwords=self._prompt)
        most_tokens = min(self._model.max_length // 2, int(seconds * _TOKENS_PER_SECOND) + _SPARE_TOKENS)
        # CTranslate2 decodes up to half of max_length, and no further than max_length with the prompt.
        max_length = min(self._model.max_length, max(2 * most_tokens, most_tokens + len(prompt)))
        generate = partial(
            self._model.model.generate,
            encoded,
            [prompt],
            max_length=max_length,
            suppress_tokens=self._suppressed,
            return_scores=True,
        )
        (result,) = generate(beam_size=1, return_logits_vocab=True, return_no_speech_prob=True)
        ending = self._ending(result.sequences_ids[0], result.logits[0])
        if result.scores[0] < _LEAST_LOG_PROBABILITY and result.no_speech_prob > _NO_SPEECH:
            return Transcript("")
        if result.scores[0] < _DOUBT and not (self._rough or stale.is_set()):
            (result,) = generate(beam_size=_BEAM)
        tokens = result.sequences_ids[0]
        text: str = tokenizer.decode(tokens).strip()
        looped = (
            len(tokens) >= most_tokens
            or _REPEAT.search(text)
            or get_compression_ratio(text) > _LOOP_COMPRESSION
        )
        return None if looped else Transcript(text, ending)

    def _ending(self, tokens: list[int], logits: list[Any]) -> float:
        """How sure the model was, after the last word, that a sentence ended."""
        if not tokens or tokens[-1] not in self._ends:
            return 0.0
        step = logits[len(tokens) - 1].to(ctranslate2.DataType.float32)
        scores = np.array(step if step.device == "cpu" else step.to_device(ctranslate2.Device.cpu)).ravel()
        weights = np.exp(scores - scores.max())
        return float(weights[self._ends].sum() / weights.sum())

    def _decode_carefully(self, samples: Samples) -> str:
        """Stock faster-whisper: the full window, a beam, and its own fallbacks."""
        segments, _ = self._model.transcribe(
            samples,
            language=self._language,
            hotwords=self._prompt or None,
            without_timestamps=True,
            temperature=(0, 0.4),
        )
        # When all its fallbacks loop, it hands back a loop, of which only the first round was said.
        texts = (
            _LOOP.sub(r"\1", s.text) if s.compression_ratio > _LOOP_COMPRESSION else s.text for s in segments
        )
        return "".join(texts).strip()

    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(
            self._model.hf_tokenizer, self._model.model.is_multilingual, "transcribe", self._language
        )


def _load(folder: Path, rough: bool) -> WhisperModel:
    if ctranslate2.get_cuda_device_count():
        try:
            model = WhisperModel(str(folder), device="cuda", compute_type="auto")
            # A missing cuBLAS or cuDNN shows only at the first run.
            list(model.transcribe(np.zeros(HEARING_RATE, np.float32), language="en", beam_size=1)[0])
        except (RuntimeError, ValueError):
            log.warning("CUDA is present but does not work, so Whisper runs on the CPU")
        else:
            return model
    cores = min(
        _MOST_THREADS, len(os.sched_getaffinity(0)) if sys.platform == "linux" else psutil.cpu_count() or 1
    )
    try:
        return WhisperModel(
            str(folder), "cpu", compute_type="int8", cpu_threads=max(1, cores // 2) if rough else cores
        )
    except (RuntimeError, ValueError) as error:
        raise AudioError(f"The Whisper model in {folder} cannot be loaded: {error}") from error


def _yield_to_all() -> None:
    if sys.platform == "linux":  # elsewhere, this would lower the whole process
        with contextlib.suppress(OSError):
            os.nice(19)


def _return_freed_memory() -> None:
    """glibc keeps the buffers that loading a model has freed, unless it is asked for them."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
