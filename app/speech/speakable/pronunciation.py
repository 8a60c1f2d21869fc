"""Which readers each language has, in the order in which they are offered a place in the text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from saywell.app.speech.speakable.readers import (
    codes,
    dashes,
    dates,
    names,
    numbers,
    quantities,
    signs,
    words,
)
from saywell.app.speech.speakable.scanner import SentenceScanner, Span

_NAMES = (names.link, names.key, names.base64, names.folders, names.random_name)
_BEFORE_SIGNS = (signs.lone_signs, signs.footnote, signs.citation, *_NAMES, names.place_in_file)
_SIGNS = (
    signs.superscript, signs.power, signs.arrow, signs.operator, numbers.fraction_sign,
    dashes.minus, dashes.dash_between_amounts, dashes.double_dash, dashes.dash_before_amount, dashes.dash,
    signs.angle_bracket, signs.tilde, signs.star, signs.rating, signs.triangle, signs.negation,
    signs.ellipsis, signs.slash, signs.sign,
)  # fmt: skip
_ANY_LANGUAGE = SentenceScanner(
    at_letter=(*_NAMES, words.word, signs.sign),
    at_digit=(*_NAMES, codes.telephone, codes.local_telephone, numbers.foreign_number),
    at_sign=(*_BEFORE_SIGNS, codes.telephone, *_SIGNS),
    language="",
)  # fmt: skip
_ENGLISH = SentenceScanner(
    at_letter=(
        *_NAMES, words.abbreviation, words.title_or_street, words.number_label, dates.month_and_day,
        dates.month, codes.version, quantities.price_range, quantities.price, quantities.scale,
        quantities.unit, quantities.minutes, quantities.times, words.initials, numbers.roman, words.word,
        signs.sign,
    ),
    at_digit=(
        *_NAMES, words.abbreviation, dates.iso_date, dates.day_and_month, dates.time, dates.decade,
        codes.address, codes.port, codes.telephone, codes.code, codes.local_telephone, codes.version,
        quantities.statuses, quantities.height, dates.year, numbers.mixed_number, numbers.fraction,
        numbers.ordinal, numbers.scientific, numbers.number_in_name, numbers.number,
    ),
    at_sign=(
        *_BEFORE_SIGNS, dates.time_zone, dates.decade, codes.port, codes.telephone, quantities.price_range,
        quantities.price, quantities.unit, quantities.times, quantities.rate, quantities.price_per,
        numbers.number, signs.english_punctuation, *_SIGNS,
    ),
    language="en",
)  # fmt: skip

# These touch only spaces and punctuation.
_TIDY = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\s+", " "),
        (r" (?=[,.;:!?]+(?: |$))", ""),
        (r",(?: ?,)+", ","),
        (r"(?<=[;:!?，。：！？、]) ?,|(?<=[^A-Za-z]\.),|(?<=\w\w\.),|, ?(?=[.;:!?，。！？]+(?: |$))", ""),
        (r"^(?:[ ,;:!?，。]|\.(?!\d))+|[ ,]+$", ""),
        (r"([!?])[!?]+|(\.)\.+", r"\1\2"),
    )
]
_DRAWING = re.compile(r"[-+=|/\\<>^_~*#. ]{4,}")


def say(text: str, language: str, spans: Sequence[Span] = ()) -> str:
    """One sentence that has no markup, as it is said."""
    if _DRAWING.fullmatch(text) and not any(span.is_code for span in spans):
        return ""
    said = (_ENGLISH if language == "en" else replace(_ANY_LANGUAGE, language=language)).say(text, spans)
    for pattern, replacement in _TIDY:
        said = pattern.sub(replacement, said)
    return said
