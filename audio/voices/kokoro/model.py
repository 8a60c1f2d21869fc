"""Kokoro, loaded, in one of its voices. Everything here blocks, importing it included."""

import json
import threading
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from saywell.app.ports.audio import AudioError, ClipPart
from saywell.app.system.process import return_freed_memory
from saywell.audio.inference import AbortableRun, session
from saywell.audio.voices.clips import SOFT_SENTENCE, Leveller
from saywell.audio.voices.fallback import CannotSay
from saywell.audio.voices.kokoro.phonemes import phonemes_of, pieces
from saywell.audio.voices.kokoro.store import TOKENIZER, Accent
from saywell.audio.voices.streaming import Encoded, Stage, Values, decoded

RATE = 24_000
FRAME_SECONDS = 300 / RATE
REACH = 11  # frames: the generator's longest chain of convolutions
AUDIBLE = 0.02  # of a sentence's peak
MOST_THREADS = 4  # leaves a larger machine's other cores to the user's work
SHORTEST_STREAMED = 0.9  # of the short reference; below it, a sentence's statistics are too much its own

_loading = threading.Lock()
_networks: "weakref.WeakValueDictionary[Path, _Network]" = weakref.WeakValueDictionary()


class _Network:
    """Shared by all voices, since it takes a third of a gigabyte."""

    def __init__(self, folder: Path) -> None:
        try:
            self.tokens: dict[str, int] = json.loads((folder / TOKENIZER).read_bytes())["model"]["vocab"]
            self.encoder = session(folder / "encoder.onnx", MOST_THREADS)
            self.generator = session(folder / "generator.onnx", MOST_THREADS)
        except Exception as error:  # onnxruntime's errors have no common base
            raise AudioError(f"Kokoro could not be loaded. Delete {folder} to fetch it again.") from error
        self.statistics = [
            each.name.replace("measured", "given") for each in self.generator.get_outputs()[1:]
        ]


@dataclass(frozen=True, slots=True)
class _Reference:
    """A sentence that was made whole."""

    frames: int
    peak: float
    silent_seconds: float  # before it begins, which each voice keeps to within a twentieth of a second
    given: Values  # its statistics, and the style that they hold for


class KokoroModel:
    def __init__(self, folder: Path, voice: Path, accent: Accent) -> None:
        with _loading:
            self._network = _networks[folder] = _networks.get(folder) or _Network(folder)
        self._styles = np.fromfile(voice, "<f4").reshape(-1, 1, 256)
        self._accent = accent
        self._short, self._long = map(self._measure, accent.references)
        self._peak = SOFT_SENTENCE * min(self._short.peak, self._long.peak)
        return_freed_memory()

    def say(self, text: str, run: AbortableRun) -> Iterator[ClipPart]:
        sentences = [self.in_windows(self.encode(piece, run)) for piece in self._pieces(text)]
        yield from decoded(sentences, Leveller(RATE, self._peak), run)

    def encode(self, phonemes: str, run: AbortableRun) -> Encoded:
        """As one window, which gives the published model's own sound."""
        network, style = self._network, self._styles[len(phonemes) - 1]
        ids = [0, *(network.tokens[phoneme] for phoneme in phonemes), 0]
        values = network.encoder.run(None, {"input_ids": [ids], "style": style, "speed": [1.0]}, run.options)
        timed = {each.name: value for each, value in zip(network.encoder.get_outputs(), values, strict=True)}
        unused = dict.fromkeys(network.statistics, np.zeros(1, np.float32))
        fixed = {**unused, "style": style, "use given": np.array(False)}
        return Encoded(
            [Stage(network.generator, REACH)], timed, fixed, 1, values[0].shape[-1] * FRAME_SECONDS
        )

    def in_windows(self, whole: Encoded) -> Encoded:
        """A sentence's statistics depend mostly on what share of it is the silence at its ends.

        So those of a longer one are well guessed from the two references, by its length.
        """
        frames, short, long = round(whole.frame_seconds / FRAME_SECONDS), self._short, self._long
        if frames < SHORTEST_STREAMED * short.frames:
            return whole
        share = float(np.interp(1 / frames, [1 / long.frames, 1 / short.frames], [0, 1]))
        given = {name: share * short.given[name] + (1 - share) * long.given[name] for name in long.given}
        fixed = {**given, "use given": np.array(True)}
        silent = max(short.silent_seconds, long.silent_seconds)
        return replace(whole, fixed=fixed, frames=frames, frame_seconds=FRAME_SECONDS, silent_seconds=silent)

    def _pieces(self, text: str) -> Iterator[str]:
        phonemes = phonemes_of(text, self._accent)
        if not self._network.tokens.keys() >= set(phonemes):
            raise CannotSay("Kokoro lacks a sound that a sentence needs.")
        return pieces(phonemes)

    def _measure(self, text: str) -> _Reference:
        try:
            whole = self.encode(phonemes_of(text, self._accent), AbortableRun())
            sound, *measured = self._network.generator.run(None, {**whole.timed, **whole.fixed})
        except Exception as error:
            raise AudioError("Kokoro could not speak in that voice. Choose another.") from error
        given = dict(zip(self._network.statistics, measured, strict=True), style=whole.fixed["style"])
        peak = float(np.abs(sound).max())
        silent = int(np.argmax(np.abs(sound) > AUDIBLE * peak)) / RATE
        return _Reference(round(whole.frame_seconds / FRAME_SECONDS), peak, silent, given)
