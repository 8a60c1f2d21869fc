"""The stored conversations as a list, and searching them."""

import re
from collections.abc import Iterator

from saywell.app.journal.store import Journal, Stored
from saywell.ui.view import Summary

LONGEST_TITLE = 200  # characters
_FIRST_WORDS = 60  # characters of them, which stand in for a title
_BEFORE_MATCH, _EXCERPT = 24, 120  # characters
_MOST_WORDS = 20  # of a query; each costs a pass over the text


def summaries(journal: Journal, query: str = "") -> Iterator[Summary]:
    """Those with a title or a single text that holds every word of the query, in any letter case."""
    words = [re.compile(re.escape(word), re.IGNORECASE) for word in query.split()[:_MOST_WORDS]]
    for stored in journal.stored():
        name, agent = title(stored), stored.identity.rpartition(" ")[0]
        if all(word.search(stored.title) for word in words):
            yield Summary(stored.number, name, agent, stored.time)
            continue
        for turn, text in journal.texts(stored.number):
            if all(word.search(text) for word in words):
                yield Summary(stored.number, name, agent, stored.time, _excerpt(text, words[0]), turn)
                break


def title(stored: Stored) -> str:
    words = one_line(stored.first_text[:LONGEST_TITLE])
    return stored.title or (words if len(words) <= _FIRST_WORDS else f"{words[:_FIRST_WORDS].rstrip()}…")


def one_line(text: str) -> str:
    return " ".join(text.split())


def _excerpt(text: str, word: re.Pattern[str]) -> str:
    match = word.search(text)
    start = max(0, match.start() - _BEFORE_MATCH) if match else 0
    end = start + _EXCERPT
    return "…" * (start > 0) + one_line(text[start:end]) + "…" * (end < len(text))
