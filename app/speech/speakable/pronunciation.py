"""Pronounces one sentence, with each language's readers in the order in which they are tried."""

import re
from collections.abc import Sequence
from dataclasses import replace

from saywell.app.speech.speakable.lookalikes import Lookalikes
from saywell.app.speech.speakable.markdown.maths import INVISIBLE_TIMES
from saywell.app.speech.speakable.readers import (
    codes,
    dashes,
    dates,
    names,
    numbers,
    paths,
    signs,
    units,
    words,
)
from saywell.app.speech.speakable.scanner import SentenceScanner, Span

_NAMES = (paths.link, names.key, names.base64, paths.folders, names.random_name, names.twin)
_BEFORE_SIGNS = (signs.lone_signs, signs.footnote, signs.citation, *_NAMES, paths.place_in_file)
_SIGNS = (
    signs.superscript, signs.power, signs.arrow, signs.operator, signs.mentioned_sign, signs.sign_in_code,
    numbers.fraction_sign, dashes.minus, dashes.dash_between_amounts, dashes.double_dash,
    dashes.dash_before_amount, dashes.dash, signs.angle_bracket, signs.tilde, signs.star, signs.rating,
    signs.triangle, signs.negation, signs.ellipsis, signs.slash, signs.sign,
)  # fmt: skip
_ANY_LANGUAGE = SentenceScanner(
    at_letter=(*_NAMES, words.word, signs.sign),
    at_digit=(*_NAMES, codes.telephone, codes.local_telephone, numbers.foreign_number),
    at_sign=(*_BEFORE_SIGNS, codes.telephone, *_SIGNS),
)
_ENGLISH = SentenceScanner(
    at_letter=(
        *_NAMES, words.abbreviation, words.title_or_street, words.number_label, dates.month_and_day,
        dates.month, codes.version, units.price_range, units.price, units.scale, units.unit, units.minutes,
        units.times, words.initials, numbers.roman, words.word, signs.sign,
    ),
    at_digit=(
        *_NAMES, words.abbreviation, dates.iso_date, dates.day_and_month, numbers.ratio, dates.duration,
        dates.time, dates.decade, codes.address, codes.port, codes.telephone, codes.code,
        codes.local_telephone, codes.version, units.statuses, units.height, dates.year, numbers.mixed_number,
        numbers.fraction, numbers.ordinal, numbers.scientific, numbers.number_list, numbers.number_in_name,
        numbers.number,
    ),
    at_sign=(
        *_BEFORE_SIGNS, dates.time_zone, dates.decade, codes.port, codes.telephone, units.price_range,
        units.price, units.unit, units.times, units.rate, units.price_per, units.feet_or_inches, units.loss,
        numbers.number, signs.menu_step, signs.english_punctuation, *_SIGNS,
    ),
)  # fmt: skip

# These touch only spaces and punctuation.
_TIDY = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"[\s{INVISIBLE_TIMES}]+", " "),
        (r" (?=[,.;:!?]+(?: |$))", ""),
        (r",(?: ?,)+", ","),
        (r"(?<=[;:!?，。：！？、]) ?,|(?<=[^A-Za-z]\.),|(?<=\w\w\.),|, ?(?=[.;:!?，。！？]+(?: |$))", ""),
        (r"^(?:[ ,;:!?，。]|\.(?!\d))+|[ ,]+$", ""),
        (r"([!?])[!?]+|(\.)\.+", r"\1\2"),
    )
]
_DRAWING = re.compile(r"[-+=|/\\<>^_~*#. ]{4,}")


def say(text: str, language: str, spans: Sequence[Span] = (), lookalikes: Lookalikes | None = None) -> str:
    """One sentence that has no markup, as it is said."""
    if _DRAWING.fullmatch(text) and not any(span.is_code for span in spans):
        return ""
    scanner = _ENGLISH if language == "en" else _ANY_LANGUAGE
    said = replace(scanner, language=language, lookalikes=lookalikes or scanner.lookalikes).say(text, spans)
    for pattern, replacement in _TIDY:
        said = pattern.sub(replacement, said)
    return said
