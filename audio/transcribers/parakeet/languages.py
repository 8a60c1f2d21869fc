"""The languages that Parakeet knows. It cannot be told which is spoken, but can be kept to their scripts."""

import unicodedata
from collections.abc import Iterable

_IN_LATIN = "cs da de en es et fi fr hr hu it lt lv mt nl pl pt ro sk sl sv"
_OTHER_SCRIPTS = {"bg": "CYRILLIC", "ru": "CYRILLIC", "uk": "CYRILLIC", "el": "GREEK"}

LANGUAGES = frozenset([*_IN_LATIN.split(), *_OTHER_SCRIPTS])


def is_foreign(text: str, languages: Iterable[str]) -> bool:
    """Whether it has a letter of a script that none of these use. All of them write names in Latin."""
    foreign = set(_OTHER_SCRIPTS.values()) - {_OTHER_SCRIPTS.get(code) for code in languages}
    return not text.isascii() and any(
        unicodedata.name(each, "").partition(" ")[0] in foreign for each in text
    )
