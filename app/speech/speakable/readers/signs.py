"""Reads signs. Those that carry meaning become words, and the rest pauses or nothing."""

import re
import unicodedata

from saywell.app.speech.speakable.lexicon import (
    CODE_SIGNS,
    CUES,
    CURRENCIES,
    SIGNS,
    inflect,
    one_of,
    voice_reads,
)
from saywell.app.speech.speakable.scanner import PAUSE, Token, TokenKind, reads

_NAMES = SIGNS | {
    sign: inflect(names[0], plural=True) for sign, names in CURRENCIES.items() if len(sign) == 1
}
_CODE_NAMES = SIGNS | CODE_SIGNS
_TYPE = r"/?[A-Za-z][\w./-]{0,30}(?:(?:, ?| ?\| ?)[\w]{1,30}){0,4}(?:\[\])? ?/?"
_GENERIC = r"(?:[A-Z][a-z]\w*|::\w*)"  # a name that may take types, as Result does in Result<(), E>
_TYPE_ARGUMENTS = r"(?![\d ])[\w, <>()\[\]&'?|:.+*]{1,45}(?<! )"
_BEFORE_A_VALUE = rf"(?:{CUES['value']}|{CUES['label']}|\b[a-z]{{1,3}}|[a-z][._A-Z]\w+) ?"
_SLASHED = "\u0338"  # the stroke that makes ∉ of ∈
_ARROWS = "→⇒⟶⟹➜➔➡↔⇔"


@reads(r"[!-/:-@\[-`{-~]{1,3}(?!\S)")
def lone_signs(token: Token) -> str | None:
    """In code, signs that stand by themselves are what is being talked of."""
    first = token.match.start() == token.span.start
    if not (token.in_code and (first or token.follows(" "))):
        return None
    between = not first and token.match.end() < token.span.end
    if between and token[0] in ("-", "->", "%", "*"):
        return token.word("modulo") if token[0] == "%" else None
    return " ".join(token.word(_CODE_NAMES[name]) for name in re.findall(one_of(_CODE_NAMES), token[0]))


@reads(
    r'(?<=[\w,] )(?:[#_^~\\?](?= \w)|\[\]|\{\}|""(?![\w"]))|\^(?=[^\W_]|[\\\[(])|\\(?=[a-z])|(?<=\$)\?'
    r"|(?<=\w[<(])\(\)(?=[,>)])"
)
def mentioned_sign(token: Token) -> str | None:
    """Names a sign that is no markup or punctuation where it stands: "lines with # in them", "^1.2"."""
    return None if token[0] == "?" and not token.in_english else token.word(CODE_SIGNS[token[0]])


@reads(r"\[\]|[#^|\\&]|\.{2,3}(?!\d)|[?!](?![=\w(!$])|!(?=important)|:(?![ :\d])|(?<=\[):")
def sign_in_code(token: Token) -> str | None:
    """Tells `save!`, `String?` and `int[]` from `save`, `String` and `int`."""
    names = (token.word(CODE_SIGNS[name]) for name in re.findall(r"\[\]|.", token[0]))
    return " ".join(names) if token.in_code else None


@reads(r"(?:\[(?:\^\w{1,20}|cite: ?[\d, ]+)\]:?|【\d[^【】]{0,20}†[^【】]{0,80}】)")
def footnote(token: Token) -> str | None:
    return None if token.in_code else " "


@reads(r"(?:[\[【][1-9]\d?(?:(?:, ?|[-–])[1-9]\d?){0,5}[\]】]){1,9}")
def citation(token: Token) -> str | None:
    """Silences a citation mark. "Deleted [12] files" and "returns [2]" give values, and are said."""
    is_list = "," in token[0] and not token.follows(r"[.。\"”]")
    if token.in_code or is_list or token.precedes(r" ?[+*/=<>\[]|\.?[A-Za-z]"):
        return None
    after_phrase = token.follows(r"[^\W\d]{2}|\w \w+ ") and not token.follows(_BEFORE_A_VALUE)
    ends_phrase = token.precedes(r"[.,;:)。，]|$| (?:and|or|but|is|are|was|were|has|have|in|with|that)\b")
    return " " if (after_phrase and ends_phrase) or token.follows(r"[\d.%)\"”。] ?|[^\W\d],") else None


@reads(r"[⁺⁻]?[⁰¹²³⁴-⁹]++(?:[,˒][⁰¹²³⁴-⁹]++)*")
def superscript(token: Token) -> str:
    exponent = unicodedata.normalize("NFKC", token[0])
    after_word = token.follows(r"[^\W\d]{4}|[.,;!?\"”%。]|\b(?:1[5-9]|20)\d\d")
    cites = (after_word and not token.follows(CUES["value"])) or (exponent == "1" and token.follows(r"\w"))
    if cites and exponent[0].isdigit() and not token.in_code:
        return " "
    return _power(token, exponent) if token.follows(r"[\w)]") else token.scanner.say(exponent)


@reads(r"(?<=[\w)])(?:\^|\*\*(?=-?\d))(?:([23])(?!\w|[./]\d)|(?=[-−+]?[\w({]))")
def power(token: Token) -> str:
    return _power(token, token[1])


def _power(token: Token, exponent: str) -> str:
    if token.in_english and exponent in ("2", "3"):
        return "squared" if exponent == "2" else "cubed"
    return f"{token.word('to the power of')} {token.scanner.say(exponent)}"


@reads(rf"<?[-=]{{1,2}}>|[{_ARROWS}]|<-(?= )")
def arrow(token: Token) -> str:
    if token[0] == "-->" and token.precedes(r"\s*$"):
        return " "
    return " " if token.follows("^") else token.word("from" if token[0] == "<-" else "to")


@reads(one_of(sign for sign in SIGNS if len(sign) > 1))
def operator(token: Token) -> str | None:
    if token[0] == "<>" and token.follows(_GENERIC) and token.precedes(r"\("):
        return " "  # Java's "new ArrayList<>()"
    is_sum = token[0] == "+-" and (token.in_code or not token.precedes(r" ?\d"))
    return None if is_sum else token.word(SIGNS[token[0]])


@reads("[<>]")
def angle_bracket(token: Token) -> str | None:
    """Silences the brackets of a tag or a type, but not those of "x<y, z>5"."""
    if token[0] == "<":
        of_a_tag = token.precedes(rf"(?:{_TYPE}|(?<=\w<)[A-Z][\w, <]{{1,40}})>(?! ?-?\d)")
        of_a_type = token.follows(_GENERIC) and token.precedes(rf"{_TYPE_ARGUMENTS}>(?![\w=]| ?-?\d)")
        return " " if of_a_tag or of_a_type else None
    if token.precedes(r"=| ?-?\d"):
        return None
    ends_a_tag = token.follows(rf"<{_TYPE}>*|\w<[A-Z][\w, <>]{{1,40}}")
    ends_a_type = token.follows(f"{_GENERIC}<{_TYPE_ARGUMENTS}") and not token.precedes(r"\w")
    return " " if ends_a_tag or ends_a_type else None


@reads(r"[~∼〜～]")
def tilde(token: Token) -> str:
    if token.follows(r"\d") and token.precedes(r"-?\d"):
        return token.word("through")
    if token.precedes(r" ?[-−+$€£¥.]{0,2}\d(?!\d*\.\d+\.\d)") and not token.follows("[A-Za-z]"):
        return token.word("about")
    return token.word("tilde") if token.in_code or token.precedes(r"[=/\d]") else " "


@reads(r"\*++")
def star(token: Token) -> str:
    operand = r"(?:[\d)]|\b[a-z])"
    if token[0] == "*" and (
        (token.follows(r"[\w)]") and token.precedes(r"[-\w(]"))
        or (token.follows(f"{operand} ") and token.precedes(r" [-\w(]"))
    ):
        return token.word("times")
    in_pattern = token.precedes(r"\.\w|/|(?<=\w \*) \w") or token.follows(r"[/.]|\w[_-]")
    return " ".join([token.word("star")] * len(token[0][:3])) if token.in_code or in_pattern else " "


@reads(r"[★⭐]{2,10}☆*|★☆+|(?<=\d)[★⭐]")
def rating(token: Token) -> str:
    stars = len(token[0].rstrip("☆"))
    count = f"{stars}/{len(token[0])}" if "☆" in token[0] else "" if stars == 1 else stars
    return token.scanner.say(f" {count} {token.word('stars')}")


@reads("[▲△🔺▼▽🔻]")
def triangle(token: Token) -> str | None:
    if token.scanner.language == "ja" and token[0] in "▲△" and token.precedes(r" ?\d"):
        return token.word("minus")  # as Japanese accounts write it
    beside_amount = token.precedes(r" ?[-+$€£¥]?\.?\d") or token.previous is not TokenKind.OTHER
    return token.word("up" if token[0] in "▲△🔺" else "down") if beside_amount else None


@reads(r"(?<=[a-z] )[>›](?= [A-Z][a-z])")
def menu_step(token: Token) -> str | None:
    in_menu = token.follows(r"(?:> |\b(?i:go to|open|choose|select|click|under) )[A-Z][\w &]*")
    return ", then" if in_menu or token.precedes(r"[\w &]+ > [A-Z]") else None


@reads(r"!++(?=[^\s=])")
def negation(token: Token) -> str | None:
    leads = token.follows(r"^|[\s(\[=&|]") or token.match.start() == token.span.start
    negates = leads and (token.in_code or token.precedes("[A-Za-z_(]"))
    return " ".join([token.word("not")] * len(token[0][:2])) if negates else None


@reads(r"\.{2,}+|…")
def ellipsis(token: Token) -> str:
    if token[0] == ".." and token.follows(r"\d") and token.precedes(r"-?\d"):
        return token.word("through")
    return PAUSE if token.precedes(r"\W*\w") else "."  # Piper would run the words on either side together


@reads(r"/++")
def slash(token: Token) -> str | None:
    if (
        token.follows("[A-Za-z]")
        and token.precedes(r"$|[\s.,;:)](?!\w*\.?\d)")
        and not token.precedes(r"\.\w")
    ):
        return " "  # ends a folder's name
    between_numbers = token.follows(r"[\d%] ?") and token.precedes(r" ?[-−+]?\d")
    return token.word("slash") if token.in_english or between_numbers else None


@reads(r"\.(?=[\w*])|:(?=\d)|,(?=\w)|(?<!\w)#(?=\d+\b)")
def english_punctuation(token: Token) -> str | None:
    if token[0] == ":":
        are_shares = token.follows("0") and token.precedes(r"[1-9]0\b")  # but "25:30" is a duration
        is_clock = token.precedes(r"\d+:|[0-5]\d\b") and not are_shares
        is_ratio = token.follows(r"(?<![\d:])(?<!ine )\d\d?(?:\.\d+)?") and not is_clock
        return ("to" if is_ratio and not token.in_code else "colon") if token.follows(r"\d") else None
    return {".": "dot", ",": PAUSE, "#": "number"}[token[0]]


@reads(r"\(\)|::|\S")
def sign(token: Token) -> str:
    written = token[0]
    if voice_reads(written, token.scanner.language) or written in ".,":
        return written
    if written == "$" and not _is_currency(token):
        return " " if token.follows("^") and token.precedes(" ") else token.word("dollar")  # or a prompt
    if name := _NAMES.get(written):
        return token.word(name)
    if written in ("()", "::", "_", "`", "#", "\\", "^"):
        return " "
    if written in "(){}[]|•·∙⋯⋮【】ℹ‼⁉◻◼◽◾⤴⤵":
        return PAUSE
    return written if written.isascii() else _unlisted(token)


def _is_currency(token: Token) -> bool:
    in_cell = token.follows(r"\$[A-Z]{1,3}|\b[A-Z]")  # a spreadsheet's $B$2 or B$2
    return not (token.in_code or in_cell) and bool(token.precedes(r" ?-?\.?\d") or token.follows(r"\d ?"))


def _unlisted(token: Token) -> str:
    written, category = token[0], unicodedata.category(token[0])
    if (parts := unicodedata.normalize("NFD", written)).endswith(_SLASHED) and len(parts) == 2:
        return (
            f"{token.word('not')} {token.word('to') if parts[0] in _ARROWS else token.scanner.say(parts[0])}"
        )
    if category in ("No", "Nl") and (value := unicodedata.numeric(written, 0.5)).is_integer():
        return token.scanner.say(f" {value:.0f} ") if written != "〇" else written  # ②, Ⅳ, H₂O
    if category in ("Sm", "Sc"):
        plain = unicodedata.normalize("NFKC", written)
        return (
            token.scanner.say(plain)
            if plain.isascii()
            else unicodedata.name(written).lower().removesuffix(" sign")
        )
    if written == "\u200d":  # joins emoji, but also letters in Indic scripts
        return written if token.precedes(r"[^\W\d]") else ""
    return PAUSE if category in ("So", "Sk", "Cn") else written
