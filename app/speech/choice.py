"""What is said for a reply that has ended well."""

import re
from dataclasses import dataclass

from saywell.app.conversation.turns import Source
from saywell.app.speech.marks import Marks, find_words
from saywell.app.speech.narration.cues import tells_of_failure
from saywell.app.speech.phrases import phrase
from saywell.app.speech.speakable.sentences import is_short_prose
from saywell.app.speech.tags import blocks

_LONGEST_SEARCHED = 20_000  # of earlier messages; past that, there is plainly more on screen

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
    if reply.spoken is not None and len(reply.spoken) <= blocks.LONGEST:
        return Speech(reply.spoken, Source.AUTHORED)
    if reply.final_message and is_short_prose(reply.final_message):
        return Speech(_with_earlier_failure(reply.final_message, reply), Source.VERBATIM)
    return None


def denial(reply: Marks) -> Speech:
    """For a reply that the user has ended by denying a call."""
    return Speech(_with_earlier_failure(phrase("denied"), reply), Source.NOTICE)


def _with_earlier_failure(text: str, reply: Marks) -> str:
    if reply.message_start <= _LONGEST_SEARCHED and not tells_of_failure(reply.earlier_messages):
        return text
    return text + ("\n\n" if text[-1].isalnum() else " ") + phrase("more_on_screen")


def closed_by(reply: Marks, text: str) -> str:
    """The text with the marked questions at its end, exactly and once."""
    for question in reply.questions:
        while found := find_words(question, text):
            text = f"{text[: found.start()].rstrip()} {text[found.end() :].lstrip()}".strip()
    more = phrase("more_questions") if reply.more_questions else ""
    return " ".join(filter(None, (text, *reply.questions, more)))


def is_chatter(text: str) -> bool:
    """True only when every sentence announces a next step, so that no result is ever silenced."""
    return all(_PLANNING.match(sentence) for sentence in _SENTENCE_BREAK.split(text.strip()))
