"""Whisper on the CPU, with the encoder's window sized to the utterance."""

import copy
import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from saywell.app.ports.audio import HEARING_RATE, AudioError, CancelToken, Samples, Transcript
from saywell.app.system import process
from saywell.app.system.desktop.language import system_language
from saywell.app.system.models import hub
from saywell.app.words.hints import NO_HINTS, Hints
from saywell.audio import inference
from saywell.audio.inference import Floats, softmax
from saywell.audio.transcribers.whisper import loops
from saywell.audio.transcribers.whisper.language import LanguageChances, LanguageTracker
from saywell.audio.transcribers.whisper.network import Decoding, Network
from saywell.audio.transcribers.whisper.search import Guess, TokenRules, search
from saywell.audio.transcribers.whisper.store import graphs_of

# The encoder's time grows with its window, and Whisper was trained on 30 seconds. With less than this
# window, or less than this silence after the speech, it loops more and hears less.
_SHORTEST_WINDOW = 10
_PADDING = 3
_FULL_WINDOW = 30
_FRAMES_A_SECOND = 100
# Faster than anyone talks, so a decoder that reaches it has looped.
_ENGLISH_TOKENS_PER_SECOND = 10
_TOKENS_PER_SECOND = 30  # in a script such as Bengali, each letter takes several
_SPARE_TOKENS = 10
_MOST_TOKENS = 220  # for the prompt, and again for the words: Whisper has 448 places
_BEAM = 5  # as faster-whisper has it. It hears two more phrases in a hundred than a greedy search, for 50 ms.
# Whisper's own signs of no speech.
_LEAST_LOG_PROBABILITY = -1.0
_NO_SPEECH = 0.6
# A lone word is often unlikely and still right, with no context to help it. A sentence is not.
_NO_SPEECH_IN_A_SENTENCE = 0.4
_LONE_WORD_TOKENS = 4
_ENGLISH_ONLY_END = 50256  # the token that ends the text in a model that knows no other language
_SENTENCE_ENDS = (".", "?", "!", "。")
_ENDING_ODDS = 3  # it leaves the full stop off many finished sentences. Fitted with the turn judge.


class WhisperTranscriber:
    def __init__(
        self,
        folder: Path,
        languages: Sequence[str] = (),
        progress: hub.OnProgress = lambda download: None,
    ) -> None:
        """With no `languages`, any that it knows may be spoken."""
        process.use_one_blas_thread()
        graphs = graphs_of(folder, progress)
        try:
            self._network = Network(graphs)
            self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._language_tokens: list[int] = json.loads((folder / "config.json").read_bytes()).get(
                "lang_ids", []
            )
        except Exception as error:  # neither library's errors have a base of their own
            raise AudioError(f"The Whisper model in {folder} cannot be loaded: {error}") from error
        if self._vocabulary.token_to_id("<|endoftext|>") == _ENGLISH_ONLY_END:
            self._language_tokens = []
        self._codes = [
            str(self._vocabulary.id_to_token(token)).strip("<|>") for token in self._language_tokens
        ]
        self._language = LanguageTracker(languages, self._codes or ["en"], system_language())
        self._features = FeatureExtractor(self._network.bands)
        self._rough = False
        tokenizer = self._tokenizer()
        self._rules = TokenRules(
            tokenizer.eot,
            forbidden=[token for token in get_suppressed_tokens(tokenizer, [-1]) if token < tokenizer.eot],
            forbidden_first=[tokenizer.eot, *tokenizer.encode(" ")],
            sentence_ends=[ids[0] for ids in map(tokenizer.encode, _SENTENCE_ENDS) if len(ids) == 1],
        )
        self._guess(np.zeros(HEARING_RATE // 10, np.float32), 1, CancelToken(), "")  # the first run is slow
        process.return_freed_memory()

    def rough(self) -> "WhisperTranscriber":
        """The same model for live words: it tries once, greedily, in the language last heard."""
        rough = copy.copy(self)
        rough._rough = True
        return rough

    def transcribe(
        self, samples: Samples, cancelled: CancelToken | None = None, hints: Hints = NO_HINTS
    ) -> Transcript:
        if not samples.any():  # Whisper would invent words
            return Transcript("")
        cancelled = cancelled or CancelToken()
        shortest = max(_SHORTEST_WINDOW, len(samples) / HEARING_RATE + _PADDING)
        windows = sorted({min(window, _FULL_WINDOW) for window in (shortest, 2 * shortest, _FULL_WINDOW)})
        text = ""
        for window in windows[:1] if self._rough else windows:
            guess = self._guess(samples, window, cancelled, hints.prompt)
            if guess is None:
                return Transcript("")
            text = self._tokenizer().decode(list(guess.tokens)).strip()
            if len(guess.tokens) == _MOST_TOKENS and not loops.repeats(text):
                return self._in_halves(samples, cancelled, hints)
            has_looped = not guess.ended or get_compression_ratio(text) > loops.LOOP_COMPRESSION
            # Only the full window can tell a loop from what was really said twice.
            if not has_looped and (window == _FULL_WINDOW or not loops.repeats(text)):
                ending = _ENDING_ODDS * guess.ending / (_ENDING_ODDS * guess.ending + 1 - guess.ending)
                return Transcript(text, ending, self._language.code)
        return Transcript(loops.first_round(text), 0.0, self._language.code)

    def _in_halves(self, samples: Samples, cancelled: CancelToken, hints: Hints) -> Transcript:
        """For more words than the decoder has room for. The cut is at the quietest place near the middle."""
        third, step = len(samples) // 3, HEARING_RATE // 25
        middle = samples[third : third + third // step * step].reshape(-1, step)
        cut = third + int(np.abs(middle).mean(axis=1).argmin()) * step
        first, second = (self.transcribe(half, cancelled, hints) for half in (samples[:cut], samples[cut:]))
        return Transcript(f"{first.text} {second.text}".strip(), second.ending, second.language)

    def _guess(self, samples: Samples, window: float, cancelled: CancelToken, prompt: str) -> Guess | None:
        """None when there is no speech, or it is cancelled."""
        run, seconds = inference.AbortableRun(), len(samples) / HEARING_RATE
        cancelled.when_set(run.abort)
        try:
            decoding = self._network.encode(self._padded_features(samples, window), run)
            first = decoding.step([[self._tokenizer().sot]])[0]
            if self._language.follows and not self._rough:
                self._language.hear(
                    seconds, self._chances(first), lambda: self._chances_in_full(samples, run)
                )
            rate = _ENGLISH_TOKENS_PER_SECOND if self._language.code == "en" else _TOKENS_PER_SECOND
            most_tokens = int(seconds * rate) + _SPARE_TOKENS
            width = 1 if self._rough else _BEAM
            guess = search(
                self._open(decoding, prompt), decoding, self._rules, width, min(most_tokens, _MOST_TOKENS)
            )
        except Exception:
            if cancelled.is_set():
                return None
            raise
        no_speech = softmax(first)[self._tokenizer().no_timestamps - 1]  # its token has two names
        limit = _NO_SPEECH if len(guess.tokens) <= _LONE_WORD_TOKENS else _NO_SPEECH_IN_A_SENTENCE
        return None if guess.score < _LEAST_LOG_PROBABILITY and no_speech > limit else guess

    def _padded_features(self, samples: Samples, window: float) -> Floats:
        frames = 2 * math.ceil(window * _FRAMES_A_SECOND / 2)
        features: Floats = self._features(samples)[:, :-1][:, :frames]
        return np.pad(features, ((0, 0), (0, frames - features.shape[1])))

    def _chances(self, first: Floats) -> LanguageChances:
        return dict(zip(self._codes, softmax(first[self._language_tokens]).tolist(), strict=True))

    def _chances_in_full(self, samples: Samples, run: inference.AbortableRun) -> LanguageChances:
        decoding = self._network.encode(self._padded_features(samples, _FULL_WINDOW), run)
        return self._chances(decoding.step([[self._tokenizer().sot]])[0])

    def _open(self, decoding: Decoding, prompt: str) -> Floats:
        """Go on from the start token to the logits of the first word."""
        tokenizer = self._tokenizer()
        opening = [*tokenizer.sot_sequence[1:], tokenizer.no_timestamps]
        if prompt:  # it comes before the start token, but would have swayed the language
            decoding.restart()
            opening = [
                tokenizer.sot_prev,
                *tokenizer.encode(f" {prompt}")[:_MOST_TOKENS],
                tokenizer.sot,
                *opening,
            ]
        return decoding.step([opening])

    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._vocabulary, bool(self._codes), "transcribe", self._language.code)
