"""Compares a transcript with a text, apart from case, punctuation and how numbers are written."""

import logging
import re
import unicodedata
from decimal import Decimal

from num2words import num2words

from saywell.app.speech.speakable.pronunciation import say
from saywell.app.speech.speakable.readers import numbers

MOST_GROWTH = 30  # a digit may become a dozen letters; a transcript that is longer still needs no reading

_DECIMAL_POINT = {"en", "he", "hi", "ja", "ko", "th", "zh"}  # the other languages write a comma
_NUMBER = re.compile(r"((?:(?<!\w)[-−])?\d++(?:[.,]\d++)*+)")
_AND_IN_A_NUMBER = re.compile(r"\b(hundred|thousand|million|billion) and\b")

log = logging.getLogger(__name__)


def says_the_same(transcript: str, text: str, language: str) -> bool:
    if len(transcript) > MOST_GROWTH * len(text):
        return False
    # "$5" is "five dollars", and the French "-3" is "moins 3".
    pairs = [(transcript, text), (say(transcript, language), say(text, language))]
    return any(_reads_as(one, other, language) or _reads_as(other, one, language) for one, other in pairs)


def _reads_as(written: str, said: str, language: str) -> bool:
    """Whether some way of saying the numbers in `written` turns it into `said`."""
    target = _essence(said)
    reached = {0}
    for index, part in enumerate(_NUMBER.split(written)):
        forms = {_essence(form) for form in (_readings(part, language) if index % 2 else [part])}
        reached = {at + len(form) for at in reached for form in forms if target.startswith(form, at)}
    return len(target) in reached


def _essence(text: str) -> str:
    """Without case, spaces and punctuation, but within a number: 1.5, 15, -15 and "1, 5" all differ."""
    plain = _AND_IN_A_NUMBER.sub(r"\1", unicodedata.normalize("NFKC", text).casefold())
    return "".join(
        f"({part})" if index % 2 else "".join(filter(_has_meaning, part))
        for index, part in enumerate(_NUMBER.split(plain))
    )


def _has_meaning(character: str) -> bool:
    return character == "%" or unicodedata.category(character).startswith(("L", "M", "N", "Sc", "Sm"))


def _readings(number: str, language: str) -> list[str]:
    grouping, point = ",." if language in _DECIMAL_POINT else ".,"
    plain = re.sub(rf"[{grouping}](?=\d{{3}}(?!\d))", "", number).replace("−", "-")
    readings = [number, plain]
    if grouping in plain or len(plain) > numbers.LONGEST_NUMBER:
        return readings
    try:
        if point in plain:
            return [*readings, num2words(Decimal(plain.replace(point, ".")), lang=language)]
        readings.append(num2words(int(plain), lang=language))
        readings.append(" ".join(num2words(int(digit), lang=language) for digit in plain))
        readings.append(num2words(int(plain), lang=language, to="ordinal"))
        readings.append(num2words(int(plain), lang=language, to="year"))
    except Exception as error:  # num2words lacks some languages and forms, and has no one error for that
        log.debug("A number has no further reading in %s: %s", language, type(error).__name__)
    return readings
