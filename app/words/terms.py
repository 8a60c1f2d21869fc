"""Parses the entries of the user's vocabulary, as people write them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_ARROW = re.compile(r"[=-]+>|[→⇒⟶➔➜]|\s=\s")
_SEPARATOR = re.compile(r"[;，、\n]|,(?!\d{3}\b)")  # not in "1,000"


class Term(NamedTuple):
    heard: str  # the words that it replaces, if any
    meant: str  # empty when those are to be left out


def read_terms(entries: Iterable[str]) -> Iterator[Term]:
    """An entry is a term, several with commas, or "heard => meant", where either side may hold a comma."""
    for entry in entries:
        for part in [entry] if len(_ARROW.findall(entry)) == 1 else _SEPARATOR.split(entry):
            *heard, meant = (" ".join(side.split()) for side in _ARROW.split(part))
            yield from (Term(words, meant) for words in heard or [""] if words or meant)
