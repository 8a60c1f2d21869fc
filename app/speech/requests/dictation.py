"""Text said so that a listener could type it: no two texts sound alike.

A word is said whole only when no other word sounds like it, and is spelled otherwise. Every sign and capital
is named, and a space is a pause.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from saywell.app.speech.speakable.readers.numbers import spell

_PROJECT = "\0"  # stands in for its folder
# A backslash or a backtick changes how the rest is read, which no one can follow by ear, so neither is here.
SIGNS = {
    "/": "slash", "-": "hyphen", "_": "underscore", ".": "dot", ",": "comma", ":": "colon", ";": "semicolon",
    "~": "tilde", "*": "star", "?": "question mark", "!": "exclamation mark", "|": "pipe", "&": "ampersand",
    ">": "greater than", "<": "less than", "=": "equals", "+": "plus", "%": "percent", "^": "caret",
    "$": "dollar", "@": "at sign", "#": "hash", "'": "apostrophe", '"': "quote",
    "(": "open paren", ")": "close paren", "[": "open bracket", "]": "close bracket",
    "{": "open brace", "}": "close brace", _PROJECT: "project folder",
}  # fmt: skip
DASH, SPACE, CAPITAL, ALL_CAPITALS = "dash", "space", "capital", "all caps"

# A longer run of letters and digits is a key or a hash, which no one can check and the room should not hear.
_MOST_SPELLED = 10
_LONGEST_NUMBER = 7  # digits

_PIECE = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|[0-9]+")
_RUN = re.compile(r"([A-Za-z0-9]+)|(.)", re.DOTALL)
_REPEATED = re.compile(r"\b(\w+)(,? \1\b){3}")  # no one counts these by ear, and espeak leaves some out
_FLAG = re.compile(r"-+(?=[A-Za-z0-9])")


class UnsayableError(Exception):
    """The text holds something that cannot be told from something else by ear."""


@dataclass(frozen=True, slots=True)
class Dictation:
    is_distinct: Callable[[str], bool]  # whether a word may be said whole
    project: str = ""  # the folder that the agent works in, which needs no spelling out

    def of(self, text: str) -> str:
        if _PROJECT in text:
            raise UnsayableError
        if self.project:
            text = re.sub(rf"""(?<![^ ="']){re.escape(self.project)}(?![^/ "'])""", _PROJECT, text)
        words = text.split(" ")
        if "" in words:
            raise UnsayableError
        said = [" ".join(self._word(words[0]))]
        for before, word in pairwise(words):
            # Beside a sign, a pause alone is too easy to miss: "~ /old" is not "~/old".
            if not (_FLAG.match(word) or (before[-1].isalnum() and word[0].isalnum())):
                said.append(SPACE)
            said.append(" ".join(self._word(word)))
        if _REPEATED.search(whole := ", ".join(said)):
            raise UnsayableError
        return whole

    def _word(self, word: str) -> Iterator[str]:
        dashes = flag.end() if (flag := _FLAG.match(word)) else 0
        yield from [DASH] * dashes
        for run, sign in _RUN.findall(word, dashes):
            names = [name for piece in _PIECE.findall(run) for name in self._piece(piece)]
            if (sign and sign not in SIGNS) or len(names) > _MOST_SPELLED:
                raise UnsayableError
            yield from names or [SIGNS[sign]]

    def _piece(self, piece: str) -> list[str]:
        if piece.isdigit():
            numbers = piece if piece[0] == "0" or len(piece) > _LONGEST_NUMBER else [piece]
            return [number_name(int(number)) for number in numbers]
        first, *rest = [piece.lower()] if self.is_distinct(piece.lower()) else map(letter_name, piece)
        if piece[0].isupper():
            first = f"{ALL_CAPITALS if piece[1:].isupper() else CAPITAL} {first}"
        return [first, *rest]


def letter_name(letter: str) -> str:
    return "eigh" if letter in "aA" else letter.upper()  # a voice takes "A" for the article


def number_name(number: int) -> str:
    return spell(number).replace("-", " ")
