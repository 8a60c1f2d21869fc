"""Chooses what is said for a reply that has ended well."""

from dataclasses import dataclass

from saywell.app.conversation.turns import Source
from saywell.app.speech import commentary
from saywell.app.speech.marks import Marks, find_words
from saywell.app.speech.narration.cues import tells_of_failure
from saywell.app.speech.phrases import phrase
from saywell.app.speech.speakable.sentences import is_short_prose, pronounce
from saywell.app.speech.tags import blocks

_LONGEST_SEARCHED = 20_000  # of earlier messages; past that, there is plainly more on screen


@dataclass(frozen=True, slots=True)
class Speech:
    text: str
    source: Source


def choose_speech(reply: Marks) -> Speech | None:
    """The agent's own words, or None when it has none that are fit for the ear."""
    if reply.spoken is not None and len(reply.spoken) <= blocks.LONGEST and pronounce(reply.spoken, "en"):
        return Speech(reply.spoken, Source.AUTHORED)
    if reply.final_message and is_short_prose(reply.final_message):
        return Speech(_with_earlier_news(reply.final_message, reply), Source.VERBATIM)
    return None


def denial(reply: Marks) -> Speech:
    """The notice for a reply that the user has ended by denying a call."""
    return Speech(_with_earlier_news(phrase("denied"), reply), Source.NOTICE)


def _with_earlier_news(text: str, reply: Marks) -> str:
    """Adds that there is more on screen. A failure has too many wordings to list, so any news counts."""
    if reply.message_start <= _LONGEST_SEARCHED:
        earlier = reply.earlier_messages
        is_routine = not reply.has_calls or all(map(commentary.is_routine, commentary.sentences(earlier)))
        if is_routine and not tells_of_failure(earlier):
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
    """True only when every sentence plans a look at something, so that no result is ever silenced."""
    return all(map(commentary.plans_a_look, commentary.sentences(text)))
