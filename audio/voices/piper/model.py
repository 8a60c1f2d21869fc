"""One loaded Piper model. Everything here blocks, importing it included."""

import json
import logging
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import piper

from saywell.app.ports.audio import AudioError, ClipPart
from saywell.app.system.models import hub
from saywell.app.system.process import return_freed_memory
from saywell.audio.inference import AbortableRun, session
from saywell.audio.voices.clips import SOFT_SENTENCE, Leveller
from saywell.audio.voices.phonemizer import Phonemizer
from saywell.audio.voices.streaming import Encoded, Stage, decoded

MOST_THREADS = 4  # the model is too small to gain from more
TRIAL = "1, 2, 3."  # every language can read digits
ROUNDING = 1e-3  # sums taken in another order differ by far less, and a seam by far more

log = logging.getLogger(__name__)


class PiperModel:
    def __init__(self, model: Path, config: Path) -> None:
        try:
            self._config = piper.PiperConfig.from_dict(json.loads(config.read_bytes()))
            self._phonemizer = Phonemizer(self._config)
            self._load(model)
        except Exception as error:  # onnxruntime's errors have no common base
            raise AudioError(
                f"{model} and {config.name} could not be loaded as a Piper voice. "
                "Fetch both again, or choose another voice."
            ) from error
        return_freed_memory()

    def _load(self, model: Path) -> None:
        # The last number goes up with any change to the splitting.
        name = f"piper/{model.stem}-{model.stat().st_size}-{model.stat().st_mtime_ns}-1"
        try:
            folder = hub.convert_once(name, partial(_split, model), lambda progress: None, model.stem)
            self._encoder = session(folder / "encoder.onnx", MOST_THREADS)
            self._hop = _number(self._encoder, "hop")
            pieces = (session(path, MOST_THREADS) for path in sorted(folder.glob("stage-*.onnx")))
            self._stages = [Stage(piece, _number(piece, "reach")) for piece in pieces]
            self._peak = self._try_out()
        except Exception as error:  # a user's own file may hold another kind of network
            log.info("%s cannot be streamed, so it makes whole sentences", model.name, exc_info=error)
            shutil.rmtree(hub.converted_path(name), ignore_errors=True)  # or the pieces may be damaged
            self._encoder, self._stages, self._hop = session(model, MOST_THREADS), [], 1
            self._peak = self._try_out()

    def _try_out(self) -> float:
        """A soft sentence's peak. This also checks that windows leave no seam, and warms the model up."""
        run = AbortableRun()
        sentence = self.encode(TRIAL, run, noise=0)[0]
        frames = sentence.sound(range(sentence.frames), run).reshape(sentence.frames, -1)
        peaks = np.abs(frames).max(axis=1)
        for frame in np.argsort(peaks)[[-1, -len(peaks) // 3]]:  # the loudest, and an ordinary one
            if np.abs(sentence.sound(range(frame, frame + 1), run) - frames[frame]).max() > ROUNDING:
                raise ValueError("a window differs from the whole")
        return SOFT_SENTENCE * float(peaks.max())

    def say(self, text: str, run: AbortableRun, rules: str | None = None) -> Iterator[ClipPart]:
        """`rules` names the espeak language that reads the text, when not the voice's own."""
        yield from decoded(self.encode(text, run, rules), Leveller(self._config.sample_rate, self._peak), run)

    def encode(
        self, text: str, run: AbortableRun, rules: str | None = None, noise: float = 1
    ) -> list[Encoded]:
        """Not through Piper's `synthesize`, which logs the words."""
        config = self._config
        speaker = {"sid": np.array([config.default_speaker_id], np.int64)}
        scales = [noise * config.noise_scale, config.length_scale, noise * config.noise_w_scale]
        outputs = [each.name for each in self._encoder.get_outputs()][: None if self._stages else 1]
        sentences = []
        for ids in map(self._phonemizer.ids, self._phonemizer.sentences(text, rules)):
            given = {"input": [ids], "input_lengths": [len(ids)], "scales": scales, **speaker}
            inputs = {each.name: given[each.name] for each in self._encoder.get_inputs()}
            values = self._encoder.run(outputs, inputs, run.options)
            timed, frames = dict(zip(outputs, values, strict=True)), values[0].shape[-1]
            sentences.append(Encoded(self._stages, timed, speaker, frames, self._hop / config.sample_rate))
        return sentences


def _split(model: Path, sources: Path, draft: Path, meter: hub.ProgressMeter) -> None:
    from saywell.audio.voices.piper.stages import split  # so that no later start loads the onnx library

    split(model, draft)


def _number(piece: onnxruntime.InferenceSession, name: str) -> int:
    return int(piece.get_modelmeta().custom_metadata_map[name])
