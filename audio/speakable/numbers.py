"""English numbers as words. Other languages keep their digits, which their voices know how to read."""

import re
import unicodedata
from functools import lru_cache

from num2words import num2words

from saywell.audio.speakable.symbols import rewrite, rules

LONGEST_AMOUNT = 9  # more digits with no commas are a telephone or serial number, read one by one
LONGEST_NUMBER = 21  # nobody can follow more digits by ear

NUMBER = r"(?<!\d)(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)(?:\.\d++)?|\d++(?:\.\d++)?|(?<![\w.])\.\d++)"

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_VERSIONED = r"[Vv]ersions?|Python|Node|Go|Rust|Ruby|PHP|Java|Ubuntu|macOS|iOS|Qt|Django|[Ss]ection"
_BEFORE_A_YEAR = (
    r"[Ii]n|[Ss]ince|[Uu]ntil|[Bb]y|[Ff]rom|[Bb]efore|[Aa]fter|[Dd]uring|year|early|late|mid|Q[1-4]"
)
_YEAR = r"(?:1[5-9]|20)\d\d(?![\d%]|[.,]\d)"
_FRACTIONS = {
    "1/2": "one half",
    "1/3": "one third",
    "2/3": "two thirds",
    "1/4": "one quarter",
    "3/4": "three quarters",
}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


@lru_cache(maxsize=4096)
def spell(number: int, kind: str = "cardinal") -> str:
    """`kind` is cardinal, ordinal or year. With no "and", "105 and 6" cannot be heard as three numbers."""
    return str(num2words(number, to=kind)).replace(",", "").replace(" and ", " ")


def say_digits(digits: str) -> str:
    return " ".join(_DIGITS[int(digit)] for digit in digits if digit.isdecimal())


def say_amount(number: str) -> str:
    whole, _, fraction = number.replace(",", "").partition(".")
    if len(whole) > LONGEST_NUMBER:
        return "a long number"
    said = say_digits(whole) if whole.startswith("0") else spell(int(whole)) if whole else ""
    if len(fraction) > LONGEST_NUMBER:
        return f"{said} point {say_digits(fraction[:LONGEST_NUMBER])} and so on"
    return f"{said} point {say_digits(fraction)}".strip() if fraction else said


def _plain(found: re.Match[str]) -> str:
    number, text = found[0], found.string
    serial = number.isdecimal() and LONGEST_AMOUNT < len(number) <= LONGEST_NUMBER and number[-3:] != "000"
    before = " " if text[found.start() - 1 : found.start()].isalpha() else ""
    after = " " if text[found.end() : found.end() + 1].isalpha() else ""
    return before + (say_digits(number) if serial else say_amount(number)) + after


def _dotted(number: str, dot: str) -> str:
    return f" {dot} ".join(say_amount(part) if part != "x" else part for part in number.split("."))


def _address(found: re.Match[str]) -> str:
    return " dot ".join(
        say_digits(part) if len(part) > 2 else say_amount(part) for part in found[0].split(".")
    )


def _port(found: re.Match[str]) -> str:
    port = found[2]
    in_pairs = len(port) == 4 and port[2] != "0" and port[0] != "0"
    if in_pairs:
        return f"{found[1]} {spell(int(port[:2]))} {spell(int(port[2:]))}"
    return f"{found[1]} {say_amount(port) if len(port) < 3 or port.endswith('00') else say_digits(port)}"


def _ratio(found: re.Match[str]) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    if found[0] == "24/7":
        return "twenty-four seven"
    if re.search(r"\b(?:on|by|until|due|from|since|to) $", before[-8:]) or found[1].startswith("0"):
        return found[0] if found[1] != "0" else f"0 out of {found[2]}"  # perhaps a date
    if found[0] in _FRACTIONS and re.match(r" (?:of|an?|cups?|inch|teaspoon|mile|hour)\b", after):
        return _FRACTIONS[found[0]]
    return f"{found[1]} out of {found[2]}" if int(found[1]) <= int(found[2]) else found[0]


def _vulgar(found: re.Match[str]) -> str:
    fraction = unicodedata.normalize("NFKC", found[2]).replace("⁄", "/")
    said = _FRACTIONS.get(fraction, fraction.replace("/", " over "))
    return f"{found[1]} and {said} " if found[1] else f" {said} "


def _power(exponent: str) -> str:
    return {"2": " squared ", "3": " cubed "}.get(exponent, f" to the power of {exponent} ")


def _decade(found: re.Match[str]) -> str:
    said = found[1].rstrip("'’") + spell(int(found[2]), "year" if len(found[2]) == 4 else "cardinal")
    return said[:-1] + "ies" if said.endswith("y") else said + "s"


def year(digits: str) -> str:
    return spell(int(digits), "year")


_LABELS = rules(
    (r"\b([Pp]ort) (\d{2,5})\b(?![.,-]\d)", _port),
    (r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)", _address),
    (
        r"\b(?:[Vv]ersion )?[vV](\d++(?:\.(?:\d++|x\b))*+)",
        lambda found: f"version {_dotted(found[1], 'point')} ",
    ),
    (rf"\b({_VERSIONED}) (\d++(?:\.\d++)++)", lambda found: f"{found[1]} {_dotted(found[2], 'point')} "),
    (r"(?<![\d.])\d++(?:(?:\.(?:\d++|x\b)){2,}|\.x\b)", lambda found: f" {_dotted(found[0], 'point')} "),
    (
        r"(?<![\w-])(?:\(\d{3}\) |\d{3}-)\d{3}-\d{4}\b|(?<![\w-])\d{3}-0\d{3}\b",
        lambda found: ", ".join(map(say_digits, re.findall(r"\d+", found[0]))),
    ),
    # Anywhere else, "1800s" and "30s" are seconds.
    (
        r"(\b(?:the|early|late|mid)[ -](?=\d{4})|\b[Ii]n (?:the|their) | ['’])((?:1[5-9]|20)\d0|[2-9]0)s\b"
        r"(?! (?:time|delay|limit|window|wait|interval))",
        _decade,
    ),
    (
        r"(?<![\d.])(\d{1,3}(?:,\d{3}){0,3}|\d{1,9})(?:st|nd|rd|th)\b",
        lambda found: spell(int(found[1].replace(",", "")), "ordinal"),
    ),
    (rf"(?<![\w.-])({_YEAR})[-–]({_YEAR})(?![-\w])", lambda found: f"{year(found[1])} to {year(found[2])}"),
    (r"(?<![\w.])(\d++(?:\.\d++)?)[eE]\+?(-?\d{1,3})\b", r"\1 times ten to the power of \2"),
    (r"(?<![\w%°)/-])[-−–](?=[$€£¥₹]?\.?\d)", " minus "),
    (r"(?<=\d) ?- ?(?=[\d.]{1,20} ?=)|(?<=\b[a-z])-(?=\d)", " minus "),
    (r"(?<=\d) ?[x×] ?(?=\d{3})|(?<=[1-9])x(?=\d)", " by "),
    (r"(?<=\d) x (?=\d)", " times "),
)

_AMOUNTS = rules(
    (r"(\d?) ?([¼-¾⅐-⅞])", _vulgar),
    (r"[⁰¹²³⁴-⁹⁻]+", lambda found: _power(found[0].translate(_SUPERSCRIPTS).replace("-", "minus "))),
    (r"(?<=[\w)])(?:\^|\*\*(?=\d))(-?\w+)", lambda found: _power(found[1].replace("-", "minus "))),
    (r"(?<![\w/.,])(\d{1,6})/(\d{1,6})(?![\w/]|[.,]\d)", _ratio),
    (r"(?<=\d):(?=\d)", " to "),
    (
        rf"\b({_BEFORE_A_YEAR}) ({_YEAR})(?: (to|and) ({_YEAR}))?(?!\w)",
        lambda found: re.sub(_YEAR, lambda digits: year(digits[0]), found[0]),
    ),
    (rf"(?<=\(){_YEAR}(?=\))", lambda found: year(found[0])),
    (r"(?<=[A-Za-z\d])-(?=\d)", " "),
    (NUMBER, _plain),
)


def say_labels(text: str) -> str:
    """Numbers that name something and are not amounts, and the signs that go before an amount."""
    return rewrite(text, _LABELS)


def say_amounts(text: str) -> str:
    return rewrite(text, _AMOUNTS)
