"""Loads the names of signs and units, and their translations, from resources/speakable/."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache

from saywell.resources import read_text

_ENGLISH = tomllib.loads(read_text("speakable/english.toml"))
_TRANSLATIONS = read_text("speakable/translations.toml")  # now, since the core opens no file

SIGNS: dict[str, str] = _ENGLISH["signs"]
CODE_SIGNS: dict[str, str] = _ENGLISH["code_signs"]
CURRENCIES: dict[str, list[str]] = _ENGLISH["currencies"]
SCALES: dict[str, str] = _ENGLISH["scales"]
UNITS: dict[str, str] = _ENGLISH["units"] | {sign: names[0] for sign, names in CURRENCIES.items()}
RATES: dict[str, str] = _ENGLISH["rates"]
ABBREVIATIONS: dict[str, str] = _ENGLISH["abbreviations"]
LATEX: dict[str, str] = _ENGLISH["latex"]
VERDICTS = {mark: name for name, marks in _ENGLISH["verdicts"].items() for mark in marks}
MILD_VERDICTS = {mark: name for name, marks in _ENGLISH["mild_verdicts"].items() for mark in marks}
CUES = {name: rf"\b(?i:{'|'.join(words.split())})" for name, words in _ENGLISH["cues"].items()}


def one_of(texts: Iterable[str]) -> str:
    """A pattern for the longest of them that fits."""
    return f"(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True)))})"


def inflect(noun: str, *, plural: bool) -> str:
    one, _, many = noun.partition("|")
    return (many or f"{one}s") if plural else one


def translate(english: str, language: str) -> str:
    return _translations().get(language, {}).get(english, english)


def voice_reads(sign: str, language: str) -> bool:
    """Whether the language's voice says this sign by itself. It is silent on most."""
    return language != "en" and sign in set(_translations().get(language, {}).get("voice_reads", "%+&@.,"))


@cache
def _translations() -> dict[str, dict[str, str]]:
    return tomllib.loads(_TRANSLATIONS)
