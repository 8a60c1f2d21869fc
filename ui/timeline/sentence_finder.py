"""Finds the sentence that is being read, by its words alone. No Qt here."""

import bisect
import difflib
import functools
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

MOST_WORDS = 200  # of a sentence, since the time to compile its pattern grows with them
RUN_ON_CHARACTERS = 100  # a longer sentence may be said in pieces, each with an index of its own
NEAR = 6000  # characters; an inexact match any further away is a coincidence
STRAY_WORDS = 6  # that may stand between two matching stretches of one sentence

_WORD = re.compile(r"[^\W_]+")
_LINK_TARGET = r"\]\([^)\n]{0,2000}\)"
_BETWEEN_WORDS = rf"(?:{_LINK_TARGET}|[\W_])*+"
_HEADING = re.compile(r"(?:^|(?<=, ))[^,:]+: ")  # which the voice puts before each cell of a table's row
_CLOSING_MARKS = re.compile(r"""[.,;:!?…%"'”’»)\]。！？」]*""")


@dataclass(frozen=True, slots=True)
class TextSpan:
    begin: int
    end: int

    def shifted(self, by: int) -> "TextSpan":
        return TextSpan(self.begin + by, self.end + by)


class SentenceFinder:
    """Follows one reading through a text. A sentence that comes twice is found twice."""

    def __init__(self, start: int = 0, *, from_end: bool = False) -> None:
        """A question is looked for `from_end`, since that is where it is asked."""
        self._start, self._from_end = start, from_end
        self._asked: tuple[int, str] = (-1, "")
        self._last: TextSpan | None = None  # kept over a sentence that is not written anywhere
        self.span: TextSpan | None = None

    def move(self, index: int, sentence: str, text: str) -> None:
        if not sentence:  # after a skip, until the next one has begun
            return
        if sentence == self._asked[1] and (index == self._asked[0] or len(sentence) > RUN_ON_CHARACTERS):
            self._asked = index, sentence
            return
        backward, last = index < self._asked[0], self._last
        if index == 0 or last is None:
            backward = self._from_end
            last = TextSpan(len(text), len(text)) if backward else TextSpan(self._start, self._start)
        self._asked = index, sentence
        before, after = TextSpan(0, last.begin), TextSpan(last.end, len(text))
        near = (
            TextSpan(max(0, last.begin - NEAR), last.begin)
            if backward
            else TextSpan(last.end, last.end + NEAR)
        )
        self.span = (
            _exact(sentence, text, near, backward)
            or _exact(sentence, text, before if backward else after, backward)
            or _inexact(sentence, text, near)
            or _exact(sentence, text, after if backward else before, not backward)
        )
        self._last = self.span or self._last


def as_shown(source: str, span: TextSpan, shown: str) -> tuple[int, int] | None:
    """Where the words at `span` of the Markdown `source` are, in the text that it is drawn as."""
    pattern = _pattern(re.sub(_LINK_TARGET, " ", source[span.begin : span.end]))
    if not (pattern and (found := list(_occurrences(pattern, shown)))):
        return None
    earlier = sum(match.start() < span.begin for match in _occurrences(pattern, source))
    match = found[min(earlier, len(found) - 1)]
    closing = _CLOSING_MARKS.match(shown, match.end())
    return match.start(), closing.end() if closing else match.end()


def as_written(shown: str, at: int, source: str) -> int:
    """Where the word at this place of the drawn text is, in its Markdown. Failing that, one soon after."""
    words = list(_WORD.finditer(shown))
    first = min(bisect.bisect_right(words, at, key=lambda word: word.end()), len(words) - 1)
    for start in range(first, min(first + 3, len(words))) if words else ():
        for last in words[start : start + 3][::-1]:  # a few words are seldom also in a link's address
            if found := as_shown(shown, TextSpan(words[start].start(), last.end()), source):
                return found[0]
    return 0


def _occurrences(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Also those that overlap, as where the same words come many times in a row."""
    start = 0
    while match := pattern.search(text, start):
        yield match
        start = match.start() + 1


@functools.lru_cache(maxsize=4)
def _pattern(sentence: str) -> re.Pattern[str] | None:
    words = _BETWEEN_WORDS.join(_WORD.findall(sentence)[:MOST_WORDS])
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE) if words else None


def _exact(sentence: str, text: str, within: TextSpan, backward: bool) -> TextSpan | None:
    """The first within this stretch, or going `backward` the last."""
    found: list[tuple[int, int]] = []
    for pattern in filter(None, map(_pattern, {sentence, _HEADING.sub("", sentence)})):
        matches = pattern.finditer(text, within.begin, within.end)
        found += [match.span() for match in (deque(matches, 1) if backward else islice(matches, 1))]
    return (
        TextSpan(*min(found, key=lambda span: (-span[1] if backward else span[1], span[0])))
        if found
        else None
    )


def _inexact(sentence: str, text: str, within: TextSpan) -> TextSpan | None:
    """For a sentence of which the voice says a part in other words, such as a symbol or a cell."""
    wanted = _WORD.findall(sentence.lower())[:MOST_WORDS]
    words = list(_WORD.finditer(text, within.begin, within.end))
    matcher = difflib.SequenceMatcher(None, wanted, [word[0].lower() for word in words])
    *blocks, _end = matcher.get_matching_blocks()
    runs: list[list[difflib.Match]] = []
    for block in blocks:
        if not runs or block.b - runs[-1][-1].b - runs[-1][-1].size > STRAY_WORDS:
            runs.append([])
        runs[-1].append(block)
    for run in runs:
        if sum(block.size for block in run) >= max(2, len(wanted) / 2):
            return TextSpan(words[run[0].b].start(), words[run[-1].b + run[-1].size - 1].end())
    return None
