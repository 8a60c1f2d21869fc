"""Text to phonemes for both local voices. It goes through Piper, which guards the process's one espeak."""

from dataclasses import replace

import piper
from piper.phonemize_espeak import ESPEAK_DATA_DIR

from saywell.audio.voices.espeak_data import readable_by_espeak

# Piper takes [[...]] for raw phonemes, and makes no pause at full-width punctuation.
_AS_TEXT = str.maketrans({"[": " ", "]": " ", "，": ", ", "、": ", ", "：": ": ", "。": ". ", "？": "? "})


class Phonemizer:
    def __init__(self, config: piper.PiperConfig) -> None:
        self._config = config
        self._voices: dict[str, piper.PiperVoice] = {}  # kept, since one may load a model of its own

    def sentences(self, text: str, rules: str | None = None) -> list[list[str]]:
        """`rules` names an espeak language, in place of the configuration's."""
        return [phonemes for phonemes in self._voice(rules).phonemize(text.translate(_AS_TEXT)) if phonemes]

    def ids(self, phonemes: list[str]) -> list[int]:
        return self._voice(None).phonemes_to_ids(phonemes)

    def _voice(self, rules: str | None) -> piper.PiperVoice:
        rules = rules or self._config.espeak_voice
        if rules not in self._voices:
            config = replace(self._config, espeak_voice=rules)
            self._voices[rules] = piper.PiperVoice(None, config, readable_by_espeak(ESPEAK_DATA_DIR))
        return self._voices[rules]
