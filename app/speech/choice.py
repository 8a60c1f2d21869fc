"""Chooses what is said for a reply that has ended well."""

from collections.abc import Callable
from dataclasses import dataclass

from saywell.app.conversation.turns import Source
from saywell.app.speech import commentary
from saywell.app.speech.marks import Marks, find_words
from saywell.app.speech.narration.cues import tells_of_failure
from saywell.app.speech.phrases import phrase
from saywell.app.speech.quoting import LONGEST_RESPONSE, misleads_whole, quotations
from saywell.app.speech.speakable.sentences import is_short_prose, pronounce
from saywell.app.speech.tags import blocks

_LONGEST_SEARCHED = 20_000  # of earlier messages; past that, there is plainly more on screen

LanguageOf = Callable[[str], str]


@dataclass(frozen=True, slots=True)
class Speech:
    text: str
    source: Source


def choose_speech(reply: Marks, language_of: LanguageOf) -> Speech | None:
    """The agent's own words, or None when it has none that are fit for the ear."""
    if reply.spoken is not None and len(reply.spoken) <= blocks.LONGEST and pronounce(reply.spoken, "en"):
        return Speech(reply.spoken, Source.AUTHORED)
    if reply.final_message and is_short_prose(reply.final_message):
        if misleads_whole(reply.final_message) and (quoted := quoted_speech(reply, language_of)):
            return quoted
        language = language_of(reply.final_message)
        return Speech(_with_earlier_news(reply.final_message, reply, language), Source.VERBATIM)
    return None


def quoted_speech(reply: Marks, language_of: LanguageOf) -> Speech | None:
    """Sentences of the final message, or None when those that must be heard do not fit."""
    message = reply.final_message
    if len(message) > LONGEST_RESPONSE:
        return None
    language = language_of(message)
    if found := quotations(_without_questions(reply, message, "\n\n"), language):
        return Speech(f"{found[-1]} {phrase('more_on_screen', language)}", Source.QUOTED)
    return None


def denial(reply: Marks, language: str) -> Speech:
    """The notice for a reply that the user has ended by denying a call."""
    return Speech(_with_earlier_news(phrase("denied", language), reply, language), Source.NOTICE)


def _with_earlier_news(text: str, reply: Marks, language: str) -> str:
    """Adds that there is more on screen. A failure has too many wordings to list, so any news counts."""
    if reply.message_start <= _LONGEST_SEARCHED:
        earlier = reply.earlier_messages
        is_routine = not reply.has_calls or all(map(commentary.is_routine, commentary.sentences(earlier)))
        if is_routine and not tells_of_failure(earlier):
            return text
    return text + ("\n\n" if text[-1].isalnum() else " ") + phrase("more_on_screen", language)


def closed_by(reply: Marks, text: str, language_of: LanguageOf) -> str:
    """The text with the marked questions at its end, exactly and once."""
    text = " ".join(filter(None, (_without_questions(reply, text, " "), *reply.questions)))
    return f"{text} {phrase('more_questions', language_of(text))}".lstrip() if reply.more_questions else text


def _without_questions(reply: Marks, text: str, gap: str) -> str:
    for question in reply.questions:
        while found := find_words(question, text):
            text = f"{text[: found.start()].rstrip()}{gap}{text[found.end() :].lstrip()}".strip()
    return text


def is_chatter(text: str) -> bool:
    """True only when every sentence plans a look at something, so that no result is ever silenced."""
    return all(map(commentary.plans_a_look, commentary.sentences(text)))
