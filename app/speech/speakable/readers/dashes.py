"""Reads a dash as a minus, a range, a flag, a hyphen or a pause. Between numbers it is always said."""

import re

from saywell.app.speech.speakable.lexicon import CUES, CURRENCIES, one_of
from saywell.app.speech.speakable.readers.dates import MONTH, YEAR
from saywell.app.speech.speakable.readers.numbers import UNIT
from saywell.app.speech.speakable.scanner import PAUSE, Token, TokenKind, reads

_DASH = "[-‐‑‒–—―−﹣－➖]"
_CURRENCY = one_of(CURRENCIES)
_AMOUNT = rf"[~≈(]?{_CURRENCY}?(?:\.?\d|[¼-¾⅐-⅞∞π√])"
_LETTER = r"[^\W\d_\u0e00-\ud7af]"  # of a script that puts a space before a minus sign
_ARITHMETIC = r"[-+*/×÷^\d .()$]"


@reads("[−﹣➖]")
def minus(token: Token) -> str:
    return token.word("minus")


@reads(_DASH)
def dash_between_amounts(token: Token) -> str | None:
    left = token.follows(rf"({_DASH}?){_CURRENCY}?(\d(?:[\d.,]*\d)?)\s?(\D{{0,12}}?)( ?)")
    if token.previous is TokenKind.TIME and token.precedes(
        rf" ?(?:\d\d?(?::\d\d| ?[AaPp]\.?[Mm])|{YEAR}|\d0s|{MONTH})"
    ):
        return token.word("through")
    right = token.precedes(
        rf"( ?)({_DASH}?)({_CURRENCY}?)(\d[\d.,]*|\.\d+|[¼-¾])(\s?{UNIT}|:\d\d| ?[ap]\.?m)?"
    )
    if not (left and right) or (token.follows(r"\s") and not right[1]):
        return None
    unit, spaced, rises = left[3].strip(), bool(right[1]), _rises(left, right)
    # Other languages' units are not known, but "5元-10元" repeats its own.
    repeats_unit = rises and token.precedes(rf" ?[\d.,]+\s?{re.escape(unit)}(?<=[\w%°€$])")
    if token.previous is TokenKind.OTHER and unit and not repeats_unit:
        return None  # the number on the left is further off
    if right[2]:
        return token.word("through" if left[1] else "minus")  # "-10--5", but "5--3"
    is_aside = token[0] in "—―" and not (rises and (right[5] or not token.in_english))
    if is_aside or token.follows(rf"{CUES['label']} \d+ "):
        return PAUSE
    ends_sum = not rises and token.precedes(r" [$€£]?[\d.,]+(?:[?)]|$| is\b| equals\b)")
    in_sum = token.in_code or ends_sum or token.follows(f"={_ARITHMETIC}+")
    if (spaced and in_sum) or token.follows(r"\^\d+") or token.precedes(f"{_ARITHMETIC}{{1,30}}="):
        return token.word("minus")
    in_chain = token.follows(rf"(?:[A-Za-z]-?|\d{_DASH})[\d.]+") or token.precedes(rf"[\d.]+{_DASH}\d")
    if in_chain and not token.in_english:
        return token[0]  # a date, most likely
    if spaced:
        is_range = (rises and (right[3] or right[5] or token[0] != "-")) or token.precedes(r" \d+ ?[ap]\.?m")
    else:
        is_range = rises or right[5] or token[0] == "–"
    return token.word("through" if is_range and not (in_chain or token.in_code) else "dash")


def _rises(left: re.Match[str], right: re.Match[str]) -> bool:
    if re.fullmatch(YEAR, left[2]) and len(digits := right[4].rstrip(".,")) == 2:
        return left[2][2:] < digits  # "1960-80"
    return bool(left[1]) or _size(left[2]) < _size(right[4])


def _size(number: str) -> tuple[int, str]:
    whole = re.match(r"\d*", digits := re.sub(r"[.,](?=\d{3}\b)", "", number))
    return len(whole[0]) if whole else 0, digits


@reads(_DASH)
def dash_before_amount(token: Token) -> str | None:
    if not token.precedes(_AMOUNT):
        spaced = token.precedes(f" {_AMOUNT}") and token.follows(r"[:=(] ?|(?<![\w'’])[b-z] ")
        return token.word("minus") if spaced and token[0] not in "—―" else None
    if token[0] in "—―" and token.follows(r"[^\s(:=]"):
        return PAUSE
    is_sign = (
        not token.follows(_LETTER)
        or token.follows(rf"{CUES['term']}|(?<![\w-])[a-zNXYΑ-ω]")
        or (token.precedes(r"[$€£¥₹]|[\d.,]+\s?[%°]") and not token.follows(CUES["prefix"]))
    )
    if is_sign or (token.in_code and token.follows(r"(?:\w\[|\breturn )[\w.]+")):
        return token.word("minus")
    in_equation = token.follows(r" =+ [\w.]+") or token.precedes(r"[\d.]+ =")  # a name, or a subtraction
    return token.word("dash") if token.in_code or in_equation else " "


@reads(r"--++")
def double_dash(token: Token) -> str | None:
    if token.precedes(r"\d") and not token.follows("[A-Za-z]{2}"):
        return f"{token.word('minus')} {token.word('minus')}"
    decrements = token.follows(r"[\w\]]" if token.in_code else r"\b[a-z]") and not token.precedes(r"\w")
    is_flag = token.precedes("[A-Za-z]") and not token.follows(r"\w")
    if token[0] != "--" or not (decrements or is_flag or token.in_code):
        return PAUSE
    return " ".join([token.word("minus" if decrements else "dash")] * 2)


@reads(_DASH)
def dash(token: Token) -> str:
    if token[0] in "—―":
        return PAUSE
    # German and Finnish start words with a hyphen.
    flag = r"[A-Za-z]" if token.in_english or token.in_code else r"[A-Za-z]{1,2}\b"
    may_be_minus = token.follows(r"\b(?:is|was|to) ") and token.precedes(f" {_AMOUNT}")
    is_mentioned = token.follows(r"\b(?:a|the|with) |Ctrl\+") and token.precedes(" [a-z]")
    if may_be_minus or is_mentioned or (token.precedes(flag) and token.follows(r"^|[\s(\"'=\[]")):
        return token.word("dash")
    is_grade = token.follows(r"\b(?:[A-DO]|AB|Rh)|\d") and token.precedes(
        r"[.;!?)]|$|(?<=[A-Zh]-),? (?!(?:and|or|und) \w+-\w)"
    )
    in_sum = token.follows(r"(?<![\w'’])[b-z] ") and token.precedes(r" [a-z]\b")
    if is_grade or in_sum or (token.in_code and token.follows(r"\S ") and token.precedes(r" \S")):
        return token.word("minus")
    return "-" if token.follows(r"\S") or token.precedes(r"\S") else PAUSE
