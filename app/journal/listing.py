"""The stored conversations as a list, and searching them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from saywell.app.conversation import search
from saywell.app.conversation.markdown import without_marks
from saywell.app.conversation.updates import Summary
from saywell.app.journal.store import Journal, StoredConversation

LONGEST_TITLE = 200  # characters
_FIRST_WORDS = 60  # characters of them, which stand in for a title
_BEFORE_MATCH, _EXCERPT = 24, 120  # characters


def summaries(
    journal: Journal, query: str = "", heading_of: Callable[[str], str] = lambda identity: ""
) -> Iterator[Summary]:
    """Those with a title or a single text that holds every word of the query."""
    words = search.query_words(query)
    for stored in journal.stored():
        agent, heading = stored.identity.rpartition(" ")[0], heading_of(stored.identity)
        summary = Summary(stored.number, title(stored), agent, stored.time, heading=heading)
        if search.holds_all(stored.title, words):
            yield summary
            continue
        for turn, text in journal.texts(stored.number):
            if search.holds_all(text, words):
                yield replace(summary, excerpt=_excerpt(text, words[0]), turn=turn)
                break


def title(stored: StoredConversation) -> str:
    start = stored.first_text[:LONGEST_TITLE]
    words = single_spaced(without_marks(start) if stored.is_markdown else start)
    return stored.title or (words if len(words) <= _FIRST_WORDS else f"{words[:_FIRST_WORDS].rstrip()}…")


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def _excerpt(text: str, word: str) -> str:
    found, _ = next(search.spans(text, [word]))
    start = max(0, found - _BEFORE_MATCH)
    end = start + _EXCERPT
    return "…" * (start > 0) + single_spaced(text[start:end]) + "…" * (end < len(text))
