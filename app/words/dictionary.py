"""Which English words there are, and which sound like no other. The first call reads the dictionary."""

import re
from functools import cache

from saywell.app.words.english import SMALL_WORDS
from saywell.resources import read_text

_ORDINARY_COUNT = 100  # the word list gives its rarities, misspellings among them, a count of 50


def is_ordinary(word: str) -> bool:
    """Whether a transcriber that wrote this probably heard it."""
    return word.casefold() in ordinary_words()


def is_distinct(word: str) -> bool:
    """Whether a listener would know how it is spelled."""
    return word in distinct_words()


@cache
def ordinary_words() -> frozenset[str]:
    from spellchecker import SpellChecker

    counts = SpellChecker(language="en").word_frequency
    return SMALL_WORDS | {word for word, count in counts.items() if count >= _ORDINARY_COUNT}


@cache
def distinct_words() -> frozenset[str]:
    return known_words() - _listed("homophones.txt")


def known_words() -> frozenset[str]:
    """Two letters are nearly always a flag or a suffix, whatever the dictionary says."""
    return SMALL_WORDS.union(filter(re.compile("[a-z]{3,}").fullmatch, ordinary_words()), code_words())


def code_words() -> set[str]:
    return _listed("code_words.txt")


def _listed(name: str) -> set[str]:
    return set(re.sub("#.*", "", read_text(name)).split())
