"""Turns text into the phonemes that Kokoro was trained on."""

import re
from collections.abc import Iterator

import piper

from saywell.app.system.text import where_to_cut
from saywell.audio.voices.kokoro.store import Accent
from saywell.audio.voices.phonemizer import Phonemizer

LONGEST = 400  # the model takes 510, but its makers say that it rushes past this

_BREAKS = [re.compile(mark) for mark in ("[.!?;:] ", ", ", " ")]
_PHONEMIZER = Phonemizer(piper.PiperConfig(0, 1, 0, "en-us", {}, piper.PhonemeType.ESPEAK))


def phonemes_of(text: str, accent: Accent) -> str:
    sentences = ("".join(sentence).strip() for sentence in _PHONEMIZER.sentences(text, accent.espeak))
    return rewritten(" ".join(sentences), accent)


def rewritten(ipa: str, accent: Accent) -> str:
    for pattern, replacement in accent.rewrites:
        ipa = re.sub(pattern, replacement, ipa)
    return ipa


def pieces(phonemes: str) -> Iterator[str]:
    """All of them, cut at the strongest pause where they are too many for one run."""
    while len(phonemes) > LONGEST:
        cut = where_to_cut(phonemes, _BREAKS, LONGEST)
        yield phonemes[:cut].rstrip()
        phonemes = phonemes[cut:]
    if phonemes:
        yield phonemes
