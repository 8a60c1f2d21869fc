"""Reads numbers. English ones become words; other languages keep their digits for their voices."""

import re
import unicodedata
from functools import lru_cache

from num2words import num2words

from saywell.app.speech.speakable.lexicon import CUES, UNITS, one_of, voice_reads
from saywell.app.speech.speakable.scanner import Token, TokenKind, reads

LONGEST_AMOUNT = 9  # more digits with no commas are a telephone or serial number, read one by one
LONGEST_NUMBER = 21  # nobody can follow more digits by ear

GAP = "[\u00a0\u2007\u2009\u202f'’_]"  # groups thousands and does nothing else
_COMMA_DECIMAL = r",\d\d?(?![.,]?\d)"
_SPACED = r"\d{1,3}(?: \d{3}){1,6}"
_CONTINENTAL = _SPACED + r"(?:[.,]\d\d?)?|\d{1,3}(?:\.\d{3}){2,6}(?!,\d)"
# A space, or a dot or comma out of its English place, may part two numbers. These forms are surely one.
_FORMS = (
    rf"(?<=[€₽])(?:{_CONTINENTAL}|\d++{_COMMA_DECIMAL})",  # €1.299.000, €2,50
    rf"(?:{_CONTINENTAL})(?=\s?[€₽])|(?<!\d,)\d++{_COMMA_DECIMAL}(?=\s?[€₽%°])",  # 12 500 €, 21,5 °C
    rf"\d{{1,3}}(?:{GAP}\d{{3}}){{1,6}}(?:\.\d++|{_COMMA_DECIMAL})?",  # 1'299.50
    rf"(?=[\d ]{{1,20}} 0\d\d){_SPACED}(?:\.\d++|{_COMMA_DECIMAL})?",  # 2 000 000
    rf"(?:{_SPACED}|\d{{1,3}}(?:\.\d{{3}}){{1,6}}){_COMMA_DECIMAL}",  # 1.299,00
    r"(?:(?!0)(?:\d{1,3}(?:,\d{3}){1,6}|\d\d?(?:,\d\d){1,6},\d{3})|\d++)(?!\d)(?:\.\d++)?",  # 1,50,000.5
    r"(?<![\w.])\.\d++",
)
NUMBER = rf"(?:{'|'.join(_FORMS)})(?!\d)"
UNIT = rf"{one_of(UNITS)}(?![^\W\d]|['’]\w)"

_ALONE = rf"(?![\d/]|(?:[.,]|{GAP})\d)"
_PARTS = re.compile(r"(.*?)(?:(?:,(?=\d\d?$)|(?<!\.\d{3})\.)(\d+))?")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


@lru_cache(maxsize=4096)
def spell(number: int, kind: str = "cardinal") -> str:
    """`kind` is cardinal, ordinal or year. With no "and", "105 and 6" cannot be heard as three numbers."""
    return str(num2words(number, to=kind)).replace(",", "").replace(" and ", " ")


def say_digits(digits: str) -> str:
    return " ".join(spell(int(digit)) for digit in digits if digit.isdecimal())


def whole_and_fraction(number: str) -> tuple[str, str]:
    parts = _PARTS.fullmatch(number)
    assert parts
    return re.sub(r"\D", "", parts[1]), parts[2] or ""


def say_amount(number: str) -> str:
    whole, fraction = whole_and_fraction(number)
    if len(whole) > LONGEST_NUMBER:
        return "a long number"
    said = say_digits(whole) if whole.startswith("0") else spell(int(whole)) if whole else ""
    if len(fraction) > LONGEST_NUMBER:
        return f"{said} point {say_digits(fraction[:LONGEST_NUMBER])} and so on"
    return f"{said} point {say_digits(fraction)}".strip() if fraction else said


@reads(NUMBER, TokenKind.NUMBER)
def number(token: Token) -> str:
    digits = token[0]
    is_serial = digits.isdecimal() and LONGEST_AMOUNT < len(digits) <= LONGEST_NUMBER and digits[-3:] != "000"
    return say_digits(digits) if is_serial else say_amount(digits)


@reads(r"(?<![\w.,])\d++(?:,(?!0\d)\d++)++(?![.,]\d)")
def number_list(token: Token) -> str | None:
    """In "ports 80,443" and "[100,200]" the commas part numbers, and group no thousands."""
    named = token.follows(rf"{CUES['listed']}:? | -p ?") and not token.precedes(
        r" (?:to|through) | ?[-–] ?\d"
    )
    return token.scanner.say(token[0].replace(",", ", ")) if named or token.follows(r"\[|\w\(") else None


@reads(r"(?<=[A-Za-z])(?<!\dx)\d++(?![.,]\d)")
def number_in_name(token: Token) -> str | None:
    """Reads the digits inside a name, which take no unit: "k8s" counts no seconds."""
    return number.read(token) if token.previous is TokenKind.OTHER else None


@reads(rf"\d{{1,3}}(?:(?:{GAP}| )\d{{3}}(?!\d))+(?:[.,]\d++)*|\d++(?:[.,]\d++)*", TokenKind.NUMBER)
def foreign_number(token: Token) -> str:
    """Not every voice takes a space for the mark between thousands."""
    digits = re.sub(r"[^\d.,]", "", token[0])
    parts = re.fullmatch(r"(\d+)([.,])(\d+)", digits)
    if not parts or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        return digits
    # espeak takes the "0.125" of a German text for zero thousand, one hundred and twenty-five.
    if voice_reads(parts[2], token.scanner.language) and not re.fullmatch(r"0\.\d{3}", digits):
        return digits
    return f"{parts[1]} {token.word('point' if parts[2] == '.' else 'comma')} {' '.join(parts[3])}"


@reads(r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,9})(?i:st|nd|rd|th)\b")
def ordinal(token: Token) -> str:
    return spell(int(token[1].replace(",", "")), "ordinal")


@reads(r"(?<![\w.])(\d++(?:\.\d++)?)[eE](?:\+|([-−]))?(\d{1,3})\b", TokenKind.NUMBER)
def scientific(token: Token) -> str:
    return f"{say_amount(token[1])} times ten to the power of {token[2] and 'minus '}{spell(int(token[3]))}"


def _say_fraction(above: int, below: int) -> str:
    part = {2: "half", 4: "quarter"}.get(below) or spell(below, "ordinal")
    return f"{spell(above)} {part if above == 1 else 'halves' if below == 2 else part + 's'}"


@reads(r"(?<![\w/.,])(\d{1,4})[ -]([1-9]\d?)[/⁄]([2-9]|10|16|32)" + _ALONE, TokenKind.NUMBER)
def mixed_number(token: Token) -> str | None:
    if int(token[2]) >= int(token[3]) or token.follows(f"{CUES['label']} "):
        return None
    part = re.sub("^one (?!e)", "a ", _say_fraction(int(token[2]), int(token[3])))
    return f"{say_amount(token[1])} and {part}"


@reads(r"(?<![\w/.,])(0|[1-9]\d{0,5})([/⁄])([1-9]\d{0,5})((?i:rd|th)s?)?" + _ALONE, TokenKind.NUMBER)
def fraction(token: Token) -> str | None:
    """A fraction or a score, where the words around it say so. A date or a pair keeps its slash."""
    above, below = int(token[1]), int(token[3])
    if token[4] or token[2] == "⁄":
        return _say_fraction(above, below)
    if above > below or token.follows(rf"{CUES['date']},? |\d[-–]"):
        return None
    measured = token.precedes(rf' ?{UNIT}|"| (?:off?|an?|cups?|inch|teaspoon|mile|hour|full)\b')
    if above < below and below in (2, 3, 4, 8, 16) and (measured or token.follows("[-−=~] ?")):
        return _say_fraction(above, below)
    labelled = token.follows(rf"(?:{CUES['score']}(?::| \d+| it)?|\b(?i:passed|failed|tests|checks):) ")
    counts = labelled or token.precedes(rf" {CUES['counted']}\b")
    return f"{spell(above)} out of {spell(below)}" if counts or not above else None


@reads(rf"(?<![\w.:])(\d{{1,3}}):({NUMBER})(?!:\d| ?[AaPp]\.?[Mm]\b)")
def ratio(token: Token) -> str | None:
    """With no word for a ratio near it, "1:10" is a time."""
    is_ratio = token.follows(rf"{CUES['ratio']}(?: (?!at|by|for|from|until)\w+){{,3}}:? ") or token.precedes(
        rf" {CUES['ratio']}\b"
    )
    return f"{say_amount(token[1])} to {say_amount(token[2])}" if is_ratio and token[2][0] != "0" else None


@reads("[¼-¾⅐-⅞]", TokenKind.NUMBER)
def fraction_sign(token: Token) -> str:
    above, below = unicodedata.normalize("NFKC", token[0]).split("⁄")
    if not token.in_english:
        return f" {above} {token.word('divided by')} {below} "
    return ("and " if token.follows(r"\d ?") else "") + _say_fraction(int(above), int(below))


@reads(r"\b(?:(?=[IVX]+\b)X{0,3}(?:IX|IV|V?I{0,3})|i[iv]|iii|vii?i?|xi)\b(?!['’][^s])")
def roman(token: Token) -> str | None:
    """Reads a Roman numeral, for which espeak would say "roman two"."""
    letters = token[0].upper()
    value = 10 * (len(letters) - len(units := letters.lstrip("X"))) + _ROMAN_UNITS.index(units)
    if token.follows(f"(?=[A-Z]){CUES['ruler']} ") and len(letters) > 1:
        return f"the {spell(value, 'ordinal')}"
    is_labelled = token.follows(f"{'(?=[A-Z])' if len(letters) == 1 else ''}{CUES['label']} ")
    ends_name = len(letters) > 1 and token.follows("[A-Z][a-z]+ ") and token.precedes(r"[.,;:)]|$")
    may_be_letters = len(letters) == 1 or letters in ("IV", "VI", "XI", "XX", "XXX")
    is_numeral = not may_be_letters or ((is_labelled or ends_name) and letters.strip("X"))
    return spell(value) if is_numeral else " ".join(letters)
