"""The ways in which a written name is said and then transcribed: `my-shop_v2` as "my shop version two"."""

import re
import unicodedata

from num2words import CONVERTER_CLASSES, num2words

from saywell.app.words.commands.phrasings import plain

_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# What people say for the signs in a name, in each language that has commands.
_SIGN = re.compile(
    r"\b(?:dash|hyphen|underscore|dot|point|slash|and|plus|sharp"
    r"|strich|bindestrich|unterstrich|punkt|und|tiret(?: bas)?|et|guion(?: bajo)?|punto|barra)\b"
)
_NUMBER = re.compile(r"[0-9]+")
_LONGEST_NUMBER = 6  # digits; a longer one is said one by one
# Letters that a transcriber mixes up in a name that it does not know: "Frita" comes as "Frida".
_ALIKE = str.maketrans("dbkzy", "tpcsi")
_LIKE_NUMBERS = {"to": "two", "too": "two", "for": "four"}


def in_words(name: str) -> str:
    """For the voice: `invoiceTotals` is "invoice Totals". Empty when nothing in it can be said."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "&+#'’" else " " for c in name)
    return " ".join(_JOINT.sub(" ", "".join(kept)).split()) if plain(name) else ""


def spellings(name: str, language: str = "en") -> set[str]:
    """Its letters, in each way that it may be said. Two writings of one name have one of these in common."""
    words = re.sub(r"\bversion\b", "v", plain(name))
    languages = {"en", language} & CONVERTER_CLASSES.keys()
    said = {words, *(each for one in languages for each in _with_numbers_said(words, one))}
    return {form.replace(" ", "") for each in said for form in (each, _SIGN.sub("", each))} - {""}


def sounds(name: str, language: str = "en") -> set[str]:
    """Its spellings, without the differences that a transcriber cannot hear."""
    words = plain(name).split()
    heard = " ".join(words[:1] + [_LIKE_NUMBERS.get(word, word) for word in words[1:]])
    every = spellings(name, language) | spellings(heard, language)
    return {re.sub(r"(\D)\1", r"\1", each.translate(_ALIKE)) for each in every}


def _with_numbers_said(words: str, language: str) -> list[str]:
    def said(digits: str, form: str) -> str:
        if form == "digits" or len(digits) > _LONGEST_NUMBER:
            return " ".join(num2words(int(digit), lang=language) for digit in digits)
        if form == "pairs" and len(digits) == 4:  # as a year is
            return f"{said(digits[:2], form)} {said(digits[2:], form)}"
        return str(num2words(int(digits), lang=language))

    return [
        plain(_NUMBER.sub(lambda number: f" {said(number[0], form)} ", words))  # noqa: B023
        for form in ("whole", "pairs", "digits")
        if _NUMBER.search(words)
    ]
