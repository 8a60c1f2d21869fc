"""Finds the numbers in English text, whether in digits or in words, each with its unit."""

import re
from dataclasses import dataclass
from decimal import Decimal

from saywell.app.speech.speakable.readers.numbers import spell

MAX_CHARACTERS = 200  # anything longer is an identifier, and too big for arithmetic

_WORDS = {spell(value): value for value in (*range(20), *range(20, 100, 10))}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ALONE = {"half": "0.5", "twice": "2", "double": "2", "doubled": "2", "triple": "3", "tripled": "3"}

_UNITS = {
    spelling: spellings.split()[0]
    for spellings in (
        "% percent",
        "ms millisecond milliseconds",
        "s sec second seconds",
        "min minute minutes",
        "h hour hours",
        "day days",
        "week weeks",
        "month months",
        "year years",
        "kb kilobyte kilobytes",
        "mb megabyte megabytes",
        "gb gigabyte gigabytes",
        "tb terabyte terabytes",
        "$ dollar dollars usd",
        "€ euro euros eur",
        "£ pound pounds gbp",
        "mg milligram milligrams",
        "g gram grams",
        "kg kilogram kilograms",
        "km kilometre kilometres kilometer kilometers",
        "mile miles",
        "am",
        "pm",
    )
    for spelling in spellings.split()
}

_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_SCALE = "|".join(_SCALES)
_NUMBER = re.compile(
    rf"""(?P<currency>[$€£])?
    (?P<number>
        (?:(?<![\w.-])[-−]|\bminus\ )?\d+(?:,\d{{3}}\b)*(?:[.:]\d+)*(?:\ (?:{_SCALE})\b)?
      | \b(?:minus\ )?(?:{_WORD}|{_SCALE})\b
            (?:(?:[\ -]|\ point\ |(?<=hundred)\ and\ |(?<=thousand)\ and\ )(?:{_WORD}|{_SCALE})\b){{0,12}}
      | \b(?:{"|".join(_ALONE)}|(?:{_SCALE})s)\b
    )
    (?:(?=[\ -]?(?P<unit>[%€]|[a-z]+\b))|)""",
    re.IGNORECASE | re.VERBOSE,
)
_PRONOUN = re.compile(r"\b(?:the|this|that|which|no|new|old|other|each|last|first) one\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Quantity:
    value: str  # one spelling for each value; a version or a time stays as it was written
    unit: str | None = None


def quantities(text: str) -> list[Quantity]:
    return [
        Quantity(
            _value(match["number"].lower()), _UNITS.get((match["currency"] or match["unit"] or "").lower())
        )
        for match in _NUMBER.finditer(_PRONOUN.sub("it", text))
    ]


def without_numbers(text: str) -> str:
    return _NUMBER.sub(" ", text)


def _value(number: str) -> str:
    if (positive := re.sub(r"^(?:[-−]|minus )", "", number)) != number:
        return f"-{_value(positive)}"
    if number in _ALONE:
        return _ALONE[number]
    if number.endswith("s") or ":" in number or number.count(".") > 1 or len(number) > MAX_CHARACTERS:
        return number.removesuffix(":00")
    total, group, place = Decimal(0), Decimal(0), Decimal(1)
    for word in re.split(r"[ -]", number.replace(",", "")):
        if word == "point":
            place /= 10
        elif word in _WORDS and place < 1:
            group += _WORDS[word] * place / (10 if _WORDS[word] > 9 else 1)
            place /= 10
        elif word in _WORDS:
            group += _WORDS[word]
        elif word in ("dozen", "hundred"):
            group = (group or Decimal(1)) * _SCALES[word]
        elif word in _SCALES:
            total, group, place = total + (group or Decimal(1)) * _SCALES[word], Decimal(0), Decimal(1)
        elif word != "and":
            group = Decimal(word)
    return f"{(total + group).normalize():f}"
