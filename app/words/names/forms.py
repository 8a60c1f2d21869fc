"""Reduces a name, and the words heard for it, to forms that can be compared."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase, digits
from typing import Any, NamedTuple

from saywell.app.words.english import letters, sound
from saywell.resources import read_text

ENGLISH: dict[str, Any] = tomllib.loads(read_text("names/english.toml"))

ENDINGS: dict[str, str] = {ending: ending for ending in ENGLISH["endings_as_written"].split()} | {
    letters(said): ending for ending, others in ENGLISH["endings"].items() for said in (ending, *others)
}
"""The ending of a file's name, by the letters of each way to say it."""

NUMBERED = re.compile(r"^\d[\d_-]+[_-](?=[^\W\d_]\w*[_.-])")
"""The date or serial number before a file's name, which people leave out."""

_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*(?:['’]t)?|\d+|\.")
_NUMBERS = dict(zip(ENGLISH["numbers"].split(), map(str, (*range(20), *range(20, 100, 10))), strict=True))
_SPELLED = dict(zip(ascii_lowercase + digits, ENGLISH["spelled"].split(), strict=True))
_RESPELLINGS = [(re.compile(spelling), said) for spelling, said in ENGLISH["respellings"]]
_BLURRED = str.maketrans("eioubdgvmCjw", "aaaaptkfnssa", "h")  # the sounds that a transcriber mixes up
_DOUBLE = re.compile(r"(.)(?=\1)")


class SpokenForm(NamedTuple):
    words: tuple[str, ...]  # in lower case, with numbers as digits
    letters: str
    sounds: str

    @classmethod
    def of(cls, words: Iterable[str]) -> "SpokenForm":
        plain: list[str] = []
        for word in words:
            number = _NUMBERS.get(word)
            if number and len(number) == 1 and plain and re.fullmatch("[2-9]0", plain[-1]):
                plain[-1] = plain[-1][0] + number
            else:
                plain.append(number or word)
        return cls(tuple(plain), "".join(plain), _DOUBLE.sub("", "".join(map(_sounds, plain))))

    @property
    def blurred(self) -> str:
        return _DOUBLE.sub("", self.sounds.translate(_BLURRED))


def words_in(text: str) -> list[str]:
    """Those of "parseHTTP_v2.py" are parse, http, v, 2, dot and py."""
    return list(filter(None, ("dot" if word == "." else _letters(word) for word in _WORD.findall(text))))


_letters = lru_cache(10_000)(letters)


@lru_cache(10_000)
def _sounds(word: str) -> str:
    if len(word) == 1 or not re.search("[aeiouy]", word):
        return "".join(_SPELLED.get(letter, letter) for letter in word)
    for spelling, said in _RESPELLINGS:
        word = spelling.sub(said, word)
    return sound(word)
