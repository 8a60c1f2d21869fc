"""Parakeet on the CPU. Its time grows with the utterance, since it has no window to fill."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from saywell.app.ports.audio import HEARING_RATE, AudioError, CancelToken, Samples, Transcript
from saywell.app.speech.speakable.language import guess_language
from saywell.app.system import process
from saywell.app.system.desktop.language import system_language
from saywell.app.words.hints import NO_HINTS, Hints
from saywell.audio import inference
from saywell.audio.transcribers.parakeet.ending import chance_of_ending
from saywell.audio.transcribers.parakeet.languages import LANGUAGES
from saywell.audio.transcribers.parakeet.network import ParakeetNetwork
from saywell.audio.transcribers.parakeet.search import search
from saywell.audio.transcribers.parakeet.store import TOKENIZER
from saywell.audio.transcribers.parakeet.tokens import TokenTable

_SHORTEST = HEARING_RATE // 10  # no word is shorter
# Of noise it makes a few words, and is less sure of them than of speech that is barely above the noise.
_MOST_NOISE_WORDS, _LEAST_CHANCE = 6, 0.47


class ParakeetTranscriber:
    def __init__(self, folder: Path, languages: Sequence[str] = ()) -> None:
        """With no `languages`, any that it knows may be spoken."""
        process.use_one_blas_thread()
        try:
            self._network = ParakeetNetwork(folder)
            self._table = TokenTable(folder / TOKENIZER, languages)
        except Exception as error:  # neither library's errors have a base of their own
            raise AudioError(f"Parakeet cannot be loaded from {folder}: {error}") from error
        self._languages = set(languages) or LANGUAGES
        likeliest = (code for code in (system_language(), *languages, "en") if code in self._languages)
        self._language = next(likeliest)
        # The first run is the slow one.
        self._network.encode(np.zeros(HEARING_RATE, np.float32), inference.AbortableRun())
        process.return_freed_memory()

    def transcribe(
        self, samples: Samples, cancelled: CancelToken | None = None, hints: Hints = NO_HINTS
    ) -> Transcript:
        if len(samples) < _SHORTEST or not samples.any():
            return Transcript("")
        run, cancelled = inference.AbortableRun(), cancelled or CancelToken()
        cancelled.when_set(run.abort)
        try:
            sound = self._network.encode(samples, run)
            best, plain = search(sound, partial(self._network.decode, run=run), self._table, hints)
        except Exception:
            if cancelled.is_set():
                return Transcript("")
            raise
        text, plain_text = self._table.text(best.tokens), self._table.text(plain.tokens)
        if _seems_made_of_noise(plain_text, plain.chances):
            return Transcript("")
        ending, language = chance_of_ending(sound), self._language_of(text)
        unhinted = None if best is plain else Transcript(plain_text, ending, language)
        return Transcript(text, ending, language, unhinted)

    def _language_of(self, text: str) -> str:
        """The model does not say, so the words must. A word or two is in the language last heard."""
        if len(self._languages) > 1 and (found := guess_language(text, self._language)) in self._languages:
            self._language = found
        return self._language


def _seems_made_of_noise(text: str, chances: Sequence[float]) -> bool:
    return not chances or (len(text.split()) <= _MOST_NOISE_WORDS and geometric_mean(chances) < _LEAST_CHANCE)
