"""Speakable text through espeak, which gives Piper its phonemes and is silent on most signs."""

import tomllib
import unicodedata
from pathlib import Path

import pytest

from saywell.app.speech.speakable import lexicon
from saywell.app.speech.speakable.sentences import pronounce
from saywell.audio.voices.piper.voice import _ESPEAK_NAMES, CATALOGUE
from saywell.resources import read_text
from tests.rig.sound.espeak import espeak


def sounds(text, language):
    said = espeak().phonemize(_ESPEAK_NAMES.get(language, language), pronounce(text, language))
    return "".join(sound for sentence in said for sound in sentence if sound.isalpha() and sound not in "ˈˌ")


@pytest.mark.parametrize("language", CATALOGUE)
def test_every_sign_makes_a_sound(language):
    bare = sounds("5, 7", language)
    written = ["5, -7", "5, −7", "5, ‑7", "5.7", "5/7", "5-7", "5^7", "5, $7", "5, 7°", "5, ▼7"]
    written += [f"5 {sign} 7" for sign in "€£¥₹₽%+=×÷±≠<≥∉"]
    assert [text for text in written if len(sounds(text, language)) <= len(bare)] == []


@pytest.mark.parametrize("language", CATALOGUE)
def test_thousands_that_are_set_apart_sound_as_one_number(language):
    assert sounds("12\u202f500", language) == sounds("12500", language)


@pytest.mark.parametrize("text", ["World War II", "Type IV", "an IV drip", "step (iii)", "open vi", "XX"])
def test_no_numeral_is_called_roman(text):
    assert "ɹəʊmən" in "".join(espeak().phonemize("en", text)[0]).replace("ˌ", "")
    assert "ɹəʊmən" not in sounds(text, "en")


def test_each_translation_is_of_words_that_are_used():
    code = "".join(file.read_text("utf-8") for file in Path(lexicon.__file__).parent.rglob("*.py"))
    used = code + read_text("speakable/english.toml") + " ".join(map(unicodedata.name, "🔴🟡🟢")).lower()
    translations = tomllib.loads(read_text("speakable/translations.toml"))
    english = {word for words in translations.values() for word in words}
    assert [word for word in english if word.removesuffix("s") not in used] == []
