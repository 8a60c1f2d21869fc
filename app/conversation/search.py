"""Matches a search's words, whatever their case, accents and quotation marks."""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence

_MOST_WORDS = 20  # of a query; each costs a pass over the text
_AS_TYPED = str.maketrans("‘’‚‛ʼ′“”„‟‐‒–—−ı", "''''''\"\"\"\"-----i")


class _Folding(dict[int, str]):
    """One character at a time, so that a place in folded text can be traced back."""

    def __missing__(self, point: int) -> str:
        parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(point)).casefold())
        kept = (
            part for part in parts if not unicodedata.combining(part) and unicodedata.category(part) != "Cf"
        )
        self[point] = "".join(kept).translate(_AS_TYPED)
        return self[point]


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Without letter case, accents, invisible characters, and the typographer's quotes and dashes."""
    return text.translate(_FOLDING)


def query_words(query: str) -> list[str]:
    return folded(query).split()[:_MOST_WORDS]


def holds_all(text: str, words: Sequence[str]) -> bool:
    text = folded(text)
    return all(word in text for word in words)


def spans(text: str, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where any of a query's words begins and ends in `text` as it is written."""
    if not words:
        return
    ends = list(itertools.accumulate(len(_FOLDING[ord(character)]) for character in text))
    for match in re.finditer("|".join(map(re.escape, sorted(words, key=len, reverse=True))), folded(text)):
        last = bisect.bisect_left(ends, match.end())
        yield bisect.bisect_right(ends, match.start()), bisect.bisect_right(ends, ends[last])
