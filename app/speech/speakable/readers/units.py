"""Reads English money, units and rates."""

import re

from saywell.app.speech.speakable.lexicon import CUES, CURRENCIES, RATES, SCALES, UNITS, inflect, one_of
from saywell.app.speech.speakable.readers.numbers import NUMBER, UNIT, say_amount, spell, whole_and_fraction
from saywell.app.speech.speakable.scanner import Token, TokenKind, reads

_CURRENCY = rf"(?<![A-Za-z$])({one_of(CURRENCIES)})"
_PRICE = rf"({NUMBER})(?: ?((?ai:{one_of(SCALES)}))(?![\w&'’]|-[A-Za-z]|(?<= K)-12))?"
_ARTICLE = r"\b[Aa]n? "  # "a 16 GB card"


def _scaled(number: str, scale: str) -> str:
    return f"{say_amount(number)} {SCALES[scale.lower()]}" if scale else say_amount(number)


@reads(rf"{_CURRENCY}{_PRICE}[-–]\1?{_PRICE}(?! ?[=%°]|[-/.,:]\d|\w)", TokenKind.MEASURE)
def price_range(token: Token) -> str | None:
    low, high = (float("0" + ".".join(whole_and_fraction(token[end]))) for end in (2, 4))
    if (low >= high and token[3] == token[5]) or ("." in token[2] + token[4] and not token[5]):
        return None  # perhaps a subtraction, or each has its cents
    many = inflect(CURRENCIES[token[1]][0], plural=True)
    return f"{_scaled(token[2], token[3])} to {_scaled(token[4], token[5])} {many}"


@reads(rf"{_CURRENCY}\s?([-−–‑]?){_PRICE}(?!\^)", TokenKind.MEASURE)
def price(token: Token) -> str | None:
    if token.in_code and (len(token[0]) == 2 or re.fullmatch(r"[A-Z]\$\d+", token[0])):
        return None  # a script's argument, or a spreadsheet's cell
    (name, *coin), scale = CURRENCIES[token[1]], token[4]
    whole, fraction = whole_and_fraction(token[3])
    plural = not token.follows(_ARTICLE)
    if scale or not coin or len(fraction) != 2:
        said = f"{_scaled(token[3], scale)} {inflect(name, plural=plural and token[3] + scale != '1')}"
    else:
        large = f"{say_amount(whole or '0')} {inflect(name, plural=whole != '1')}"
        small = f"{spell(int(fraction))} {inflect(coin[0], plural=fraction != '01')}"
        said = large if fraction == "00" else small if whole in ("", "0") else f"{large} and {small}"
    return f"minus {said}" if token[2] else said


@reads(r"(?:(?<=\d)(?:k|M|bn|(?<!\b[248])K)|thousand|[mb]illion|trillion)\b", TokenKind.NUMBER)
def scale(token: Token) -> str | None:
    return SCALES[token[0].lower()] if token.previous is TokenKind.NUMBER else None


@reads(rf"(-?)({UNIT})(?!(?<![ht%°])\d)", TokenKind.MEASURE)
def unit(token: Token) -> str | None:
    if token.previous is not TokenKind.NUMBER or token.precedes(r"(?<![%°])\.[a-z]|(?<=[$€£])\d"):
        return None
    is_one = token.follows(rf"(?<![\d.,/])(?:1|(?<!\d )(?:[1-3]/[2-48]|[¼-¾]))\s?|{_ARTICLE}[\d.,]+\s?")
    return inflect(UNITS[token[2]], plural=not (is_one or token[1]))


@reads(r"(?:40\d|429|50[0-4])s\b")
def statuses(token: Token) -> str | None:
    """The "404s" that a server returns are no seconds."""
    cued = token.follows(r"(?:\b(?:return\w*|throw\w*|got|gets?|getting|some|no|many)|0[1-9]s,? ?\w*) ")
    is_status = cued or (token[0][1:3] != "00" and not token.follows(rf"(?:{CUES['duration']}|[=:]) ?"))
    return f"{say_amount(token[0][:-1])}s" if is_status else None


@reads(r"(?<=\d)m(?![A-Za-z])", TokenKind.MEASURE)
def minutes(token: Token) -> str | None:
    if token.follows(r"\dh ?\d\d?") or token.precedes(r" ?[\d.]{1,6}s\b"):
        return inflect("minute", plural=not token.follows(r"(?<!\d)1"))
    return None


@reads(r"([1-8])['’′] ?(\d|1[01])[\"”″]", TokenKind.MEASURE)
def height(token: Token) -> str:
    return f"{say_amount(token[1])} foot {say_amount(token[2])}"


@reads(r"""["″'′](?!\w)""", TokenKind.MEASURE)
def feet_or_inches(token: Token) -> str | None:
    """Reads the mark as a unit only where it surely ends no quotation."""
    in_size = token.follows(r" [x×] [\d.]+" if not token.precedes(" (?:[x×] |long|wide|tall)") else r"\d")
    is_quoted = token.follows(rf"(?<!\w){token[0]}\w.*")
    if is_quoted or not (in_size or token.follows(rf"{_ARTICLE}[\d./]*\d")):
        return None
    return inflect("foot|feet" if token[0] in "'′" else "inch|inches", plural=bool(in_size))


@reads(rf"\((?={_CURRENCY}{_PRICE}\))")
def loss(token: Token) -> str | None:
    """Accounts put a negative amount in parentheses. It is one where it can be no aside."""
    return " minus " if token.follows(r"(?:\b(?:is|was|of)|[:=]) ") else None


@reads(r"[x×](?![^\W\d])", TokenKind.MEASURE)
def times(token: Token) -> str | None:
    if token.previous is not TokenKind.NUMBER or token.follows(r"\b0") or token.precedes(r" ?[+=^²³]| - "):
        return None  # hexadecimal or algebra
    if token.precedes(r" ?\d{3}|(?<=\dx)\d"):
        return "by"
    return "times" if token.follows(r"\d") or token.precedes(r" ?-?\d") else None


@reads(rf"/ ?({one_of(RATES | UNITS)})(?![\w/-]*\.\w|\w|['’])", TokenKind.MEASURE)
def rate(token: Token) -> str | None:
    counted = token.previous is not TokenKind.OTHER or token.follows(r"\d[kKM]? [A-Za-z]+ ?")
    if not (counted or (token[1] in ("s", "sec") and token.follows("[a-z]{3}"))):
        return None
    return f"per {RATES.get(token[1]) or inflect(UNITS[token[1]], plural=False)}"


@reads(r"/(?= ?(?:\d[\d,]*(?:[kKM]\b|[ -](?!(?:and|or|to|for|in)\b)[a-z])|[A-Za-z]++(?![./]\w)))")
def price_per(token: Token) -> str | None:
    return "per" if token.follows(r"[$€£¥₹][\d.,]+[kKMB]?|\d ?[€¢]") else None
