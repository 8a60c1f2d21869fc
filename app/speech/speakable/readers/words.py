"""Reads words, the humps of camelCase, and English abbreviations."""

import re

from saywell.app.speech.speakable.lexicon import ABBREVIATIONS, one_of
from saywell.app.speech.speakable.scanner import Token, reads

_LETTER = r"[^\W\d_¹²³¼-¾⁰-₟⅐-↏①-⓿❶-➓ℹ]"
_HUMP = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z][a-z])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=\b[a-z])(?=[A-Z][a-z]{3})"
)


@reads(rf"{_LETTER}++(?:['’]{_LETTER}++)*(?:\(s\))?")
def word(token: Token) -> str:
    return _HUMP.sub(" ", token[0].replace("(s)", "s"))


@reads(r"\b(?:(?:[A-Za-z]\.){2,20}|(?:[A-Z]\.){1,20}[A-Z])(?!\w|\.\w)")
def initials(token: Token) -> str:
    return token[0]  # the voice knows "U.S."


@reads(rf"(?<![\w/]){one_of(ABBREVIATIONS)}(?![\w/]|\.\w)")
def abbreviation(token: Token) -> str | None:
    return None if token.in_code and token[0].isalpha() else ABBREVIATIONS[token[0]] + _full_stop(token)


@reads(r"\b(St|Dr)\b\.?")
def title_or_street(token: Token) -> str | None:
    before_name = token.precedes(" [A-Z]")
    # Before a name it is a title, but for "12 Elm Dr. North" and "at Baker St. Station".
    street = r"(?:\b[A-Z]\w*|\d[a-z]{2}) "
    if token.follows((r"\d " if token[1] == "Dr" else r"\w ") + street if before_name else street):
        return {"St": "Street", "Dr": "Drive"}[token[1]] + _full_stop(token)
    return {"St": "Saint", "Dr": "Doctor"}[token[1]] if before_name else None


@reads(r"(?<=\w )No\.(?= \d)|\bfig\.(?= \d)")
def number_label(token: Token) -> str:
    return "number" if token[0] == "No." else "figure"


def _full_stop(token: Token) -> str:
    """An abbreviation's dot may end the sentence too."""
    return "." if token[0].endswith(".") and token.precedes("$") else ""
