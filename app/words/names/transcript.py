"""Splits a transcript into tokens, and finds the places in it where a name may stand."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from saywell.app.words.names.forms import ENDINGS, ENGLISH, words_in
from saywell.app.words.names.grammar import is_plain, phrase
from saywell.app.words.names.index import NameKind

MOST_TOKENS = 9  # in one name

_TOKEN = re.compile(
    r"""(?<!\S)\S*?(?:://|\w@\w)\S*          # an address
      | ^(?:Open|Read|Edit)(?=[A-Z]|\w+\.\w)  # "OpenMain.py"
      | (?i:slash|underscore)(?=-) | ['’]s\b
      | (?:(?<!\S)\.)? \w++ (?: (?: \. | -(?!(?i:slash|underscore)\b) | ['’](?!s\b) ) \w++ )*+
      | (?<!\w)-+ | [^\s-]""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r" (\w+)")
_ANY_KIND = "function class constant variable package branch product"


class HeardToken(NamedTuple):
    text: str
    start: int
    end: int
    words: tuple[str, ...]  # none for a mark or an address


class Certainty(IntEnum):
    """How sure it is that a name stands in a place. resources/names/english.toml says what each means."""

    POSSIBLE = 1
    LIKELY = 2
    NAMED = 3


class Place(NamedTuple):
    certainty: Certainty
    kinds: NameKind
    says_the_kind: bool
    singular: bool = False  # it is the subject of a verb such as "is"


A_FILE = Place(Certainty.NAMED, NameKind.FILE, says_the_kind=True)
UNDERSCORED = Place(Certainty.NAMED, ~(NameKind.FILE | NameKind.FLAG), says_the_kind=False)


class HeardText:
    """A position is a token's index, or that of the end."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [_token(found) for found in _TOKEN.finditer(text)]
        words = [" ^", *map(_for_patterns, self.tokens), "$"]
        self._line = " ".join(words) + " "
        self._offsets = list(accumulate(len(word) + 1 for word in words[:-1]))
        self._sentence_starts = [
            at + 1
            for at, token in enumerate(self.tokens)
            if token.text in (".", "?", "!") and not token.words
        ]
        self._sentences_with = cache(self._find_sentences_with)
        self._followers: dict[str, set[int]] = {}

    def follows(self, pattern: str, position: int) -> bool:
        """Whether the words before it match."""
        return position in self._after_each(pattern)

    def is_soon_after(self, pattern: str, position: int) -> bool:
        return any(self.follows(pattern, at) for at in range(position - MOST_TOKENS, position + 1))

    def is_in_a_sentence_with(self, pattern: str, position: int) -> bool:
        return self._sentence(position) in self._sentences_with(pattern)

    def precedes(self, pattern: str, position: int) -> bool:
        """Whether the words from it on match."""
        return bool(phrase(pattern).match(self._line, self._offsets[position]))

    def places(self) -> Iterator[tuple[int, int, Place]]:
        """Each with the positions of its first token and of the one after its last."""
        labels = self._after_each("{quotes_a_label}") | self._after_each("{quotes_a_label} on")
        for before, after, place in _rules():
            is_named = place.certainty is Certainty.NAMED
            for first in self._after_each(before) - (set() if is_named else labels):
                for stop in range(first + 1, min(first + MOST_TOKENS, len(self.tokens)) + 1):
                    if self.precedes(after, stop):
                        yield first, stop, place

    def _sentence(self, position: int) -> int:
        return bisect_right(self._sentence_starts, position)

    def _find_sentences_with(self, pattern: str) -> set[int]:
        return {self._sentence(end - 1) for end in self._after_each(pattern)}

    def _after_each(self, pattern: str) -> set[int]:
        if pattern not in self._followers:
            ends = (found.end(1) for found in _anywhere(pattern).finditer(self._line))
            positions = ((bisect_right(self._offsets, end) - 1, end) for end in ends)
            self._followers[pattern] = {at for at, end in positions if self._offsets[at] == end}
        return self._followers[pattern]


def prepare_patterns() -> None:
    """Or the first utterance would wait for them to compile."""
    for before, after, _ in _rules():
        _anywhere(before)
        phrase(after)


def _token(found: re.Match[str]) -> HeardToken:
    text = found[0]
    if re.match(r"\.?\w", text):
        words = [] if "@" in text or "://" in text else words_in(text)
    elif text == "." and (after := _NEXT_WORD.match(found.string, found.end())):  # "router. TS"
        words = ["dot"] if after[1].lower() in ENDINGS and not is_plain(after[1].lower()) else []
    else:
        words = {"/": ["slash"], "'s": ["'s"], "’s": ["'s"]}.get(text, [])
    return HeardToken(text, *found.span(), tuple(words))


def _for_patterns(token: HeardToken) -> str:
    if token.words and re.search(r"\.\w|^/", token.text):
        return " ".join(token.words)
    return token.text.lower().replace("’", "'")


@cache
def _anywhere(pattern: str) -> re.Pattern[str]:
    return re.compile(f" (?=({phrase(pattern).pattern}))")


@cache
def _rules() -> list[tuple[str, str, Place]]:
    rules = []
    for rule in ENGLISH["places"]:
        kinds = NameKind(sum(NameKind[kind] for kind in rule.get("kinds", _ANY_KIND).upper().split()))
        certainty = Certainty[rule["certainty"].upper()]
        place = Place(certainty, kinds, says_the_kind="kinds" in rule, singular=rule.get("singular", False))
        rules.append((rule["before"], rule["after"], place))
    return rules
