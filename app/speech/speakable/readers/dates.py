"""Reads English dates, times of day and durations."""

from saywell.app.speech.speakable.lexicon import CUES
from saywell.app.speech.speakable.readers.numbers import GAP, UNIT, say_amount, spell
from saywell.app.speech.speakable.scanner import Token, TokenKind, reads

# Not calendar.month_name, which follows the locale.
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_BY_STEM = {month[:3].lower(): month for month in _MONTHS}
MONTH = rf"\b((?ai:{'|'.join(_MONTHS)}|(?:{'|'.join(_BY_STEM)}|sept)\b(?:\.(?= \d))?))(?!\w)"
YEAR = r"(?:1[5-9]|20)\d\d(?![\d%]|[.,]\d)"
_DAY = rf"(0?[1-9]|[12]\d|3[01])(st|nd|rd|th)?(?![\w%°/]|[.,:]\d|{GAP}\d{{3}}\b)"
_HALF = r"\s?([AaPp])(?:\.[Mm]\b\.?|[Mm]\b)"
_DURATION = r"(?i:time|ttl|delay|limit|window|wait|interval|default|mark|deadline|cap|budget|sleep|poll|run)"


def _day(digits: str) -> str:
    return spell(int(digits), "ordinal")


def _year(digits: str) -> str:
    return spell(int(digits), "year")


def _month(written: str, *, dated: bool) -> str | None:
    """In lower case, "may", "march" and "dec" are months only with a year or an ordinal."""
    is_word = written.islower() and (len(written) == 3 or written == "march")
    return None if is_word and not dated else _BY_STEM[written[:3].lower()]


@reads(
    r"(?<![\w-])([12]\d{3})[-/](0[1-9]|1[0-2])[-/](0[1-9]|[12]\d|3[01])(?!\d)([T ](?=\d\d:\d\d))?",
    TokenKind.TIME,
)
def iso_date(token: Token) -> str:
    return f"{_MONTHS[int(token[2]) - 1]} {_day(token[3])}, {_year(token[1])}{token[4] and ', at'}"


@reads(rf"{MONTH} {_DAY}(?:[-–]{_DAY})?(?:,? ([12]\d{{3}})\b(?![.,]\d))?", TokenKind.TIME)
def month_and_day(token: Token) -> str | None:
    month = _month(token[1], dated=bool(token[3] or token[6]))
    # "In June 30 people left."
    if not month or (not token[6] and (token.follows(r"\b[Ii]n ") or token.precedes(f" {UNIT}"))):
        return None
    return (
        f"{month} {_day(token[2])}{token[4] and f' to {_day(token[4])}'}{token[6] and f', {_year(token[6])}'}"
    )


@reads(rf"(?<![\w.,/$€£#-]){_DAY} (?:of )?{MONTH}(?! \d\d?\b)", TokenKind.TIME)
def day_and_month(token: Token) -> str | None:
    month = _month(token[3], dated=bool(token[2] or token.precedes(f",? {YEAR}")))
    return month and f"{'' if token.follows('[Tt]he ') else 'the '}{_day(token[1])} of {month}"


@reads(rf"{MONTH}(?=,? {YEAR})")
def month(token: Token) -> str | None:
    return _month(token[1], dated=token[1] not in ("may", "march"))


@reads(rf"(?<![\d.,]){YEAR}(?![A-Za-z])", TokenKind.NUMBER)
def year(token: Token) -> str | None:
    is_year = (
        token.follows(rf"{CUES['year']}[ -]?|{MONTH}\.?,? |© ?|{YEAR}(?: to | and | ?[-–] ?)")
        or token.precedes(rf" ?[-–] ?{YEAR}|[-–]\d\d\b| (?:AD|BCE?|CE)\b|[¹²³⁴-⁹]")
        or (token.follows(r"\(") and token.precedes(r"\)"))
    )
    return _year(token[0]) if is_year else None


@reads(r"(?<![\w.,])(['’]?)((?:1[5-9]|20)\d0|[2-9]0)(['’]?)s\b", TokenKind.TIME)
def decade(token: Token) -> str | None:
    """Tells a decade from so many seconds, by the words around it."""
    digits = token[2]
    if token.precedes(f" {_DURATION}"):
        return None
    timed = token.follows(r"(?i:\b(?:took|takes?|after|every|for|in|at|about|within|timeout)|[=~<>]):? ?")
    named = token.follows(r"(?i:\b(?:early|late|mid|low|high|upper|his|her|their|my|your|our))[ -]")
    listed = token.follows(r"(?:(?:[Tt]he |['’]|19|20)\d?\d?\d0|70)s(?:[-–]|,? (?:and |or |to )?)")
    # "The 30s" may go on with any noun: "the 30s job".
    usual_seconds = digits in ("20", "30", "60", "90") and not token.follows(r"(?i:\b(?:in|from|of) the )")
    noun_follows = token.precedes(r" (?!(?:and|or|to|was|were|when|had|music)\b)\w")
    definite = token.follows(r"\b[Tt]he ") and not (usual_seconds and noun_follows)
    modern = int(digits) > 1900 or token.precedes(r" (?:music|style|movie|film|song|rock)|(?<=70s) and 80s")
    if not (token[1] or token[3] or named or listed or definite or (modern and not timed)):
        return None
    said = _year(digits) if len(digits) == 4 else spell(int(digits))
    return f"{said[:-1]}ies" if said.endswith("y") else f"{said}s"


@reads(
    rf"(?<![\d.])(?<!\d:)([01]?\d|2[0-3])(?:(?::|\.(?=\d\d{_HALF.replace('([', '(?:[')}))([0-5]\d)"
    rf"(?::([0-5]\d(?:\.\d{{1,9}})?))?(?![.:]?\d)(Z\b)?|(?=\s?[AaPp]))(?:{_HALF})?",
    TokenKind.TIME,
)
def time(token: Token) -> str | None:
    hour, minute, half = int(token[1]), int(token[2] or 0), token[5]
    if not (token[2] or half):
        return None
    said = spell(hour)
    if minute:
        said += f" {'oh ' if minute < 10 else ''}{spell(minute)}"
    elif not (half or token.follows("(?:UTC|GMT) ?[-−+]")):
        said += " o'clock" if 0 < hour <= 12 else " hundred"
    if float(token[3] or 0):
        said += f" and {say_amount(token[3].removeprefix('0'))} second{'' if token[3] == '01' else 's'}"
    return said + (token[4] and " UTC") + (half and f" {half.lower()}.m.")


@reads(r"(?<![\w.:])(\d\d?):([0-5]\d):([0-5]\d)(?![.:]?\d)", TokenKind.MEASURE)
def duration(token: Token) -> str | None:
    lasts = token.follows(rf"{CUES['duration']}(?: time)?(?: is| was| of|:)? ") or token.precedes(" long")
    parts = [f"{int(token[at])} {unit}" for at, unit in enumerate(("h", "min", "s"), 1) if int(token[at])]
    return token.scanner.say(" ".join(parts)) if lasts and parts else None


@reads(r"([-−+])([01]\d):?([03]0|45)(?![\d:])")
def time_zone(token: Token) -> str | None:
    if not token.follows(r"\d:\d\d:\d\d(?:\.\d+)?|\dT\d\d:\d\d"):
        return None
    minutes = f" {spell(int(token[3]))}" if int(token[3]) else ""
    return f"UTC {'plus' if token[1] == '+' else 'minus'} {spell(int(token[2]))}{minutes}"
