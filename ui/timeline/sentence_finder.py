"""Finds the sentence that is being read, by its words alone. No Qt here."""

import difflib
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

MOST_WORDS = 200  # of a sentence, since the time to compile its pattern grows with them
RUN_ON_CHARACTERS = 100  # a longer sentence may be said in pieces, each with an index of its own
NEAR = 3  # texts; an inexact match any further away is a coincidence
STRAY_WORDS = 6  # that may stand between two matching stretches of one sentence

_WORD = re.compile(r"[^\W_]+")
_LINK_TARGET = r"\]\([^)\n]{0,2000}\)"
_BETWEEN_WORDS = rf"(?:{_LINK_TARGET}|[\W_])*+"
_HEADING = re.compile(r"(?:^|(?<=, ))[^,:]+: ")  # which the voice puts before each cell of a table's row
_CLOSING_MARKS = re.compile(r"""[.,;:!?…%"'”’»)\]。！？」]*""")


@dataclass(frozen=True, slots=True, order=True)
class TextSpan:
    text: int  # which of the texts
    begin: int
    end: int


class SentenceFinder:
    """Follows one reading through texts that stand in a row. A sentence that comes twice is found twice."""

    def __init__(self, *, from_end: bool = False) -> None:
        """A question is looked for `from_end`, since that is where it is asked."""
        self._from_end = from_end
        self._asked: tuple[int, str] = (-1, "")
        self._last: TextSpan | None = None  # kept over a sentence that is not written anywhere
        self.span: TextSpan | None = None

    def move(self, index: int, sentence: str, texts: Sequence[str]) -> None:
        if not sentence:  # after a skip, until the next one has begun
            return
        if sentence == self._asked[1] and (index == self._asked[0] or len(sentence) > RUN_ON_CHARACTERS):
            self._asked = index, sentence
            return
        backward, start = index < self._asked[0], self._last
        if index == 0 or start is None:
            backward = self._from_end
            start = TextSpan(len(texts), 0, 0) if backward else TextSpan(0, 0, 0)
        self._asked = index, sentence
        self.span = (
            next(_exact(sentence, texts, start, backward), None)
            or _inexact(sentence, texts, start, backward)
            or next(_exact(sentence, texts, start, not backward), None)
        )
        self._last = self.span or self._last


def as_shown(source: str, span: TextSpan, shown: str) -> tuple[int, int] | None:
    """Where the words at `span` of the Markdown `source` are, in the text that it is drawn as."""
    pattern = _pattern(re.sub(_LINK_TARGET, " ", source[span.begin : span.end]))
    if not (pattern and (found := list(pattern.finditer(shown)))):
        return None
    match = found[min(len(pattern.findall(source, 0, span.begin)), len(found) - 1)]
    closing = _CLOSING_MARKS.match(shown, match.end())
    return match.start(), closing.end() if closing else match.end()


@functools.lru_cache(maxsize=4)
def _pattern(sentence: str) -> re.Pattern[str] | None:
    words = _BETWEEN_WORDS.join(_WORD.findall(sentence)[:MOST_WORDS])
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE) if words else None


def _stretches(texts: Sequence[str], start: TextSpan, backward: bool) -> Iterator[TextSpan]:
    """All that lies on one side of `start`, nearest first."""
    if start.text < len(texts):
        rest = (0, start.begin) if backward else (start.end, len(texts[start.text]))
        yield TextSpan(start.text, *rest)
    others = range(min(start.text, len(texts)))[::-1] if backward else range(start.text + 1, len(texts))
    for number in others:
        yield TextSpan(number, 0, len(texts[number]))


def _exact(sentence: str, texts: Sequence[str], start: TextSpan, backward: bool) -> Iterator[TextSpan]:
    patterns = list(filter(None, map(_pattern, dict.fromkeys((sentence, _HEADING.sub("", sentence))))))
    for stretch in _stretches(texts, start, backward):
        for pattern in patterns:
            if found := list(pattern.finditer(texts[stretch.text], stretch.begin, stretch.end)):
                yield TextSpan(stretch.text, *found[-1 if backward else 0].span())


def _inexact(sentence: str, texts: Sequence[str], start: TextSpan, backward: bool) -> TextSpan | None:
    """For a sentence of which the voice says a part in other words, such as a symbol or a cell."""
    wanted = _WORD.findall(sentence.lower())[:MOST_WORDS]
    for _, stretch in zip(range(NEAR), _stretches(texts, start, backward), strict=False):
        words = list(_WORD.finditer(texts[stretch.text], stretch.begin, stretch.end))
        matcher = difflib.SequenceMatcher(None, wanted, [word[0].lower() for word in words])
        *blocks, _end = matcher.get_matching_blocks()
        runs: list[list[difflib.Match]] = []
        for block in blocks:
            if not runs or block.b - runs[-1][-1].b - runs[-1][-1].size > STRAY_WORDS:
                runs.append([])
            runs[-1].append(block)
        for run in runs:
            if sum(block.size for block in run) >= max(2, len(wanted) / 2):
                return TextSpan(
                    stretch.text, words[run[0].b].start(), words[run[-1].b + run[-1].size - 1].end()
                )
    return None
