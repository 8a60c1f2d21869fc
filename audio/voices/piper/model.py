"""One loaded Piper model. Everything here blocks, importing it included."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import piper

from saywell.app.ports.audio import AudioError, Clip
from saywell.app.system.process import return_freed_memory
from saywell.audio.inference import AbortableRun, session
from saywell.audio.voices.clips import finished_clip

MOST_THREADS = 4  # the model is too small to gain from more

# Piper takes [[...]] for raw phonemes, and makes no pause at full-width punctuation.
_AS_TEXT = str.maketrans({"[": " ", "]": " ", "，": ", ", "、": ", ", "：": ": ", "。": ". ", "？": "? "})


@dataclass(frozen=True, slots=True)
class _AbortableSession:
    """Piper has no way to pass run options to its session."""

    session: onnxruntime.InferenceSession
    current: AbortableRun

    def run(self, outputs: None, inputs: dict[str, Any]) -> Any:
        return self.session.run(outputs, inputs, self.current.options)


class PiperModel:
    def __init__(self, model: Path, config: Path) -> None:
        try:
            self._voice = piper.PiperVoice(
                config=piper.PiperConfig.from_dict(json.loads(config.read_bytes())),
                session=session(model, MOST_THREADS),
            )
        except Exception as error:  # onnxruntime's errors have no common base
            raise AudioError(
                f"{model} and {config.name} could not be loaded as a Piper voice. "
                "Fetch both again, or choose another voice."
            ) from error
        self.say("1, 2.", AbortableRun())  # the first run is slow, and every language can read digits
        return_freed_memory()

    def say(self, text: str, run: AbortableRun, phonemizer: str | None = None) -> Clip:
        """`phonemizer` names the espeak language whose rules read the text, when not the voice's own."""
        config = replace(self._voice.config, espeak_voice=phonemizer or self._voice.config.espeak_voice)
        voice = replace(self._voice, config=config, session=_AbortableSession(self._voice.session, run))
        try:
            # Not voice.synthesize, which logs the words.
            sounds = [
                np.asarray(voice.phoneme_ids_to_audio(voice.phonemes_to_ids(phonemes))).ravel()
                for phonemes in voice.phonemize(text.translate(_AS_TEXT))
                if phonemes
            ]
        except Exception as error:
            raise AudioError(
                f"The Piper voice failed ({type(error).__name__}). If this goes on, choose another voice."
            ) from error
        return finished_clip(np.concatenate([np.zeros(0, np.float32), *sounds]), config.sample_rate)
