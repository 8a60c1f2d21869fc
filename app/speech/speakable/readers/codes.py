"""Reads numbers that name something and are no amounts: telephones, codes, versions, addresses and ports."""

import re

from saywell.app.speech.speakable.lexicon import CUES
from saywell.app.speech.speakable.readers.numbers import GAP, UNIT, say_amount, say_digits, spell
from saywell.app.speech.speakable.scanner import Token, reads

SHORTEST_TELEPHONE = 8  # digits, with an area code

_CUE = (
    rf"(?:(?<!of ){CUES['code']}(?: number| me| us)?|{CUES['numbered']}(?: number| ID| ?#))"
    r"(?: is| was| at| on)?[:.]? ?#?|ending in |, [A-Z]{2} |(?i:call|dial)\b[\w ]* (?:at|on) "
)
_COUNTED = rf" ?{UNIT}| (?!is\b|was\b|expires\b)[a-z]+s\b"
_BEFORE_A_VERSION = rf"{CUES['version']} [<>=]*(?:\d+\.\d+(?:,|,? (?:and|or|to|→)|[-–]) ?)*"
_END = rf"(?![\w%]|(?:[-.,:/]|{GAP})\d)"
_TELEPHONES = (
    r"\+[1-9]\d{10,14}",
    r"\+[1-9]\d{0,2}(?![ .]\d{3}[ .]000)(?:[ .-]?\(\d{1,4}\)[ -]?|[ .-])\d{1,8}(?:[ .-]\d{1,8}){1,4}",
    r"\(\d{2,4}\)[ -]?\d{3,4}[ -]\d{4}|\d{3}\.\d{3}\.\d{4}|1-8\d\d(?=-[A-Z])",
    r"0\d{1,4}(?: \d{2,8}){1,4}",
    r"(?!\d{4}-\d\d-\d\d|\d\d?-\d\d?-\d{4}\b)\d{1,5}(?:-\d{1,7}){2,5}",  # or a card or a book, but no date
)


def _digit_by_digit(token: Token) -> str:
    groups = re.findall(r"\d+", token[0])
    said = ", ".join(map(say_digits if token.in_english else " ".join, groups))
    return f"{token.word('plus')} {said}" if token[0].startswith("+") else said


@reads(rf"(?<![\w.,+-])(?:{'|'.join(_TELEPHONES)}){_END}")
def telephone(token: Token) -> str | None:
    too_short = sum(map(str.isdecimal, token[0])) < SHORTEST_TELEPHONE and not token.precedes("-[A-Z]")
    return None if too_short or token.precedes(f" ?{UNIT}") else _digit_by_digit(token)


@reads(rf"(?<![\w.,-])(\d{{3}})-(\d{{4}}){_END}")
def local_telephone(token: Token) -> str | None:
    is_round = all(int(end) % 50 == 0 or int(end).bit_count() == 1 for end in (token[1], token[2]))
    is_range = (is_round and token[2][0] != "0") or token.follows(r"(?i:lines|rows|pages|ports|from) ")
    return None if is_range or token.precedes(_COUNTED) else _digit_by_digit(token)


@reads(rf"(?<![\w.,-])(?:\d{{3,6}}(?:[ -]\d{{3,4}}){{1,3}}|\d{{4,21}}|[2-9]11|999|988|11[02]){_END}")
def code(token: Token) -> str | None:
    is_code = token.follows(_CUE) or token.precedes(r" (?:to (?:sign|log) in|to verify|is your \w* ?code)")
    return _digit_by_digit(token) if is_code and not token.precedes(_COUNTED) else None


@reads(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d|,\d|\s?[€₽])")
def address(token: Token) -> str:
    parts = token[0].split(".")
    return " dot ".join(say_digits(part) if len(part) > 2 else say_amount(part) for part in parts)


@reads(rf"(:|(?<=[Pp]ort ))(\d{{2,5}}){_END}")
def port(token: Token) -> str | None:
    if token[1] and not token.follows(r"\blocalhost|[a-z]\.[a-z]{2,8}|\d{1,3}(?:\.\d{1,3}){3}"):
        return None
    digits = token[2]
    if len(digits) == 4 and "0" not in (digits[0], digits[2]):
        said = f"{spell(int(digits[:2]))} {spell(int(digits[2:]))}"
    else:
        said = say_amount(digits) if len(digits) < 3 or digits.endswith("00") else say_digits(digits)
    return f", port {said}" if token[1] else said


@reads(r"(\b[vV](?=\d)|(?<![\d.])(?=\d++\.[\dx]))(\d++(?:\.(?:\d++|x\b)){0,9})(?!\.?\d|,\d\d?\b|\s?[€₽])")
def version(token: Token) -> str | None:
    """3.11 is "three point eleven" only where it is known to be no decimal."""
    parts = token[2].split(".")
    if not (token[1] or len(parts) > 2 or "x" in parts or token.follows(_BEFORE_A_VERSION)):
        return None
    said = " point ".join(part if part == "x" else say_amount(part) for part in parts)
    return f"version {said}" if token[1] and not token.follows("[Vv]ersion ") else said
