"""What is said for a reply that has ended well."""

import re
from dataclasses import dataclass

from saywell.agent.marks import Marks, find_words
from saywell.audio.speakable.sentences import is_short_prose
from saywell.ui.view import Source

# Some five minutes of talk: a longer block is a report in the wrong place, not speech for the ear.
_LONGEST_AUTHORED = 5000

_SENTENCE_BREAK = re.compile(r"(?<=[.!?…:;])\s+|\n+")
_PLANNING = re.compile(
    r"(?:(?:ok(?:ay)?|alright|hmm+|so|now|next|first|then|wait)\W+){0,3}"
    r"(?:$|(?:let me|let['’]s|i(?: should| need to| will|['’]ll| am going to|['’]m going to))"
    r"(?: now| first| also| just| probably)? "
    r"(?:check|look|search|read|think|see|try|start|begin|run|find|open|examine|investigate|verify|figure)\b"
    r"(?!.*\b(?:but|because|since|although|failed|passed|found)\b))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Speech:
    text: str
    source: Source


def choose_speech(reply: Marks) -> Speech | None:
    """The agent's own words, or None when it has none that are fit for the ear."""
    if reply.spoken is not None and len(reply.spoken) <= _LONGEST_AUTHORED:
        return Speech(reply.spoken, Source.AUTHORED)
    if reply.final_message and is_short_prose(reply.final_message):
        return Speech(reply.final_message, Source.VERBATIM)
    return None


def closed_by(questions: tuple[str, ...], text: str) -> str:
    """The text with the marked questions at its end, exactly and once."""
    for question in questions:
        while found := find_words(question, text):
            text = f"{text[: found.start()].rstrip()} {text[found.end() :].lstrip()}".strip()
    return " ".join(part for part in (text, *questions) if part)


def is_chatter(text: str) -> bool:
    """True only when every sentence announces a next step, so that no result is ever silenced."""
    return all(_PLANNING.match(sentence) for sentence in _SENTENCE_BREAK.split(text.strip()))
