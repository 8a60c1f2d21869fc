"""English dates and times of day."""

import re

from saywell.audio.speakable.numbers import spell, year
from saywell.audio.speakable.symbols import rewrite, rules

# Not calendar.month_name, which follows the locale.
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_BY_STEM = {month[:3]: month for month in _MONTHS}
_MONTH = rf"\b({'|'.join(_MONTHS)}|(?:{'|'.join(_BY_STEM)}|Sept)\b(?:\.(?= \d))?)(?![A-Za-z])"
_DAY = r"(0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?(?![\w%]|[.,:]\d)"
_ISO = r"(?<![\w-])([12]\d{3})[-/](0[1-9]|1[0-2])[-/](0[1-9]|[12]\d|3[01])(?!\d)"
_CLOCK = r"(?<![\d:.])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d{1,9})?)?(?![\d:])"
_HALF = r" ?([AaPp])(?:\.[Mm]\.|[Mm]\b)"


def _day(digits: str) -> str:
    return spell(int(digits), "ordinal")


def _month_first(found: re.Match[str]) -> str:
    month, day, last_day, in_year = found.groups()
    said = f"{_BY_STEM[month[:3]]} {_day(day)}" + (f" to {_day(last_day)}" if last_day else "")
    return said + (f", {year(in_year)}" if in_year else "")


def _iso(found: re.Match[str]) -> str:
    said = f"{_MONTHS[int(found[2]) - 1]} {_day(found[3])}, {year(found[1])}"
    return said + (", at " if found[4] else "")


def _time(found: re.Match[str]) -> str:
    hour, minute, second, utc, half = found.groups()
    said = spell(int(hour))
    if int(minute):
        said += f" {'oh ' if int(minute) < 10 else ''}{spell(int(minute))}"
    elif not half:
        said += " o'clock" if 0 < int(hour) <= 12 else " hundred"
    if second and int(second):
        said += f" and {spell(int(second))} second{'s' if int(second) > 1 else ''}"
    return said + (" UTC" if utc else "") + (_half(half) if half else "")


def _half(letter: str) -> str:
    return f" {letter.lower()}.m."


_RULES = rules(
    (
        r"(?<=-\d\d)–(?=\d{4}-)|(?<=:\d\d) ?[-–] ?(?=\d\d?:\d\d)(?<!:\d\d:\d\d-)|(?<=\d[ap]m)[-–](?=\d)",
        " to ",
    ),
    (
        r"(?<=:\d\d:\d\d)([-+])(\d\d):(\d\d)",
        lambda zone: f" UTC {zone[1]}{int(zone[2])}" + (f" {zone[3]}" if int(zone[3]) else ""),
    ),
    (rf"{_ISO}([T ](?=\d\d:\d\d))?", _iso),
    (rf"{_MONTH} {_DAY}(?:[-–]{_DAY})?(?:,? ([12]\d{{3}})\b)?", _month_first),
    (
        rf"(?<![\w.,-])(?:the )?{_DAY} (?:of )?{_MONTH}",
        lambda found: f"the {_day(found[1])} of {_BY_STEM[found[2][:3]]}",
    ),
    (rf"{_MONTH},? ([12]\d{{3}})\b", lambda found: f"{_BY_STEM[found[1][:3]]} {year(found[2])}"),
    (rf"{_CLOCK}(Z\b)?(?:{_HALF})?", _time),
    (r"\b(\d\d?)[-–](?=\d\d? ?[AaPp]\.?[Mm]\b)", r"\1 to "),
    (rf"(?<![\w.])(1[0-2]|[1-9]){_HALF}", lambda found: spell(int(found[1])) + _half(found[2])),
)


def say_dates(text: str) -> str:
    return rewrite(text, _RULES)
