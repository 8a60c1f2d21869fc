"""Signs that carry meaning become words. The rest become pauses, or vanish."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from saywell.audio.speakable.phrases import phrases

Rules = list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]]


def rules(*pairs: tuple[str, str | Callable[[re.Match[str]], str]]) -> Rules:
    return [(re.compile(pattern), replacement) for pattern, replacement in pairs]


def rewrite(text: str, by: Rules) -> str:
    for pattern, replacement in by:
        text = pattern.sub(replacement, text)
    return text


_SIGN_NAMES = {
    ".": "dot", ",": "comma", ":": "colon", ";": "semicolon", "!": "exclamation mark", "?": "question mark",
    "-": "dash", "_": "underscore", "*": "star", "/": "slash", "\\": "backslash", "|": "pipe", "#": "hash",
    "~": "tilde", "^": "caret", "$": "dollar", "`": "backtick", "'": "quote", '"': "double quote",
    "(": "open parenthesis", ")": "close parenthesis", "[": "open bracket", "]": "close bracket",
    "{": "open brace", "}": "close brace",
}  # fmt: skip

_ENGLISH_CODE = rules(
    (r" \|\| ", " or "),
    (r" \| ", " pipe "),
    (r"(?<!\S)\.\.(?!\S)", "dot dot"),
    (r"(?<!\S)\.(?!\S)", "dot"),
    (r"(?<!\S)~(?!\S)", "tilde"),
    (r"(?<=\w)~(?=\d)", " tilde "),
    (r"(?<!\S)\*$", "star"),
    (r"(?<=\w) - (?=\w)", " minus "),
    (r" % ", " modulo "),
    (r"(?<!\S)--(?!\S)", "dash dash"),
    (r"\$(?=\d\b)", "dollar "),
)

_ABBREVIATIONS = rules(
    (r"\b[Ee]\.g\.,?", "for example,"),
    (r"\b[Ii]\.e\.,?", "that is,"),
    (r"\betc\b(?:\.(?!$))?(?!/)", "et cetera"),
    (r"\bvs\b\.?", "versus"),
    (r"\b([Aa])pprox\.", r"\1pproximately"),
    (r"\bcf\.", "compare"),
    (r"\bDr\.(?= [A-Z])", "Doctor"),
    (r"\bProf\.(?= [A-Z])", "Professor"),
    (r"\bMr\.", "Mister"),
    (r"\b(Mrs|Ms|St|Mt)\.(?= [A-Z])", r"\1"),
    (r"(?<=\w )No\.(?= \d)|(?<!\w)#(?=\d+\b)|№", "number "),
    (r"\b([Ff])ig\.(?= \d)", r"\1igure"),
    (r"\b([Aa])nd/or\b", r"\1nd or"),
    (r"\bw/o\b", "without"),
    (r"\bw/(?= )", "with"),
    (r"\b(?:N/A|n/a)\b", "not applicable"),
    (r"\bI/O\b", "I O"),
    (r"\b([CF])#", r"\1 sharp"),
    (r"(?<=\w)\(s\)", "s"),
)

_ENGLISH_SIGNS = rules(
    (r"\+=", " plus equals "),
    (r"-=", " minus equals "),
    (r"(?<!=)={1,3}(?!=)", " equals "),
    (r"±|\+/-", " plus or minus "),
    (r"\+", " plus "),
    (r"−", " minus "),
    (r"(?<=\w),(?=\w)", ", "),
    (r"×|(?<=[\w)]) \* (?=[\w(])|(?<=\w)\*(?=\w)", " times "),
    (r"(?<!\S)\*(?= dot )|(?<=/)\*+", " star "),
    (r"÷", " divided by "),
    (r"&&?", " and "),
    (r"@", " at "),
    (r"%", " percent "),
    (r"°", " degrees "),
    (r"∞", " infinity "),
    (r"√", " the square root of "),
    (r"§", " section "),
    (r"⌘", " command "),
    (r"↑", " up "),
    (r"↓", " down "),
    (r"←", " from "),
    (r"/+", " slash "),
    (r"[$]", " "),
)

_MARKUP = re.compile(r"[*_`#\\^~<>]|={2,}|::")
_PAUSE = re.compile(r"(?<=\w)\(\)|[(){}\[\]|•·—―]|(?<!\S)[-–]++(?!\S)|--+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_TIDY = rules(
    (r"(?:\.{2,}+|…)(?= *\w)", ", "),  # Piper would run the words on either side together
    (r"\s+", " "),
    (r" (?=[,.;:!?]+(?: |$))", ""),
    (r",(?: ?,)+", ","),
    (r"(?<=[;:!?，。：！？、]) ?,|(?<=[^A-Za-z]\.),|(?<=\w\w\.),|, ?(?=[.;:!?，。！？]+(?: |$))", ""),
    (r"^(?:[ ,;:!?，。]|\.(?!\d))+|[ ,]+$", ""),
    (r"([!?])[!?]+", r"\1"),
    (r"\.{2,}|…", "."),
)


def say_code(code: str, language: str) -> str:
    """Signs that mean something in a code span, and would be taken for punctuation outside it."""
    if language == "en":
        if 0 < len(code) <= 3 and all(sign in _SIGN_NAMES for sign in code):
            return " ".join(_SIGN_NAMES[sign] for sign in code)
        code = rewrite(code, _ENGLISH_CODE)
    return re.sub(r"(?<![^\s(])!(?=[\w(])", phrases(language).negation + " ", code)


def say_abbreviations(text: str) -> str:
    return rewrite(text, _ABBREVIATIONS)


def say_relations(text: str, language: str) -> str:
    return rewrite(text, _relations(language))


@cache
def _relations(language: str) -> Rules:
    words = phrases(language)
    arrow = r"(?:<?[-=]{1,2}>|[→⇒⟶➜➔➡↔⇔])"
    return rules(
        (rf"^\s*{arrow}", ""),
        (arrow, f" {words.to} "),
        (r"<-(?= )", "←"),
        (r"</?([A-Za-z][\w-]{0,40}(?:(?:, ?| ?\| ?)[\w-]{1,40}){0,4}(?:\[\])?) ?/?>", r" \1 "),
        (r"(?<=\w)<([A-Z]\w{0,40} [\w, ]{1,80})>", r" \1 "),
        (r"!==?|≠|<>", f" {words.not_equal} "),
        (r"<=|≤", f" {words.at_most} "),
        (r">=|≥", f" {words.at_least} "),
        (r"(?<=\d)[~〜～](?=\d)", f" {words.through} "),
        (r"≈|~=|(?<!~)[~∼](?= ?[-−$€£¥.]?\d)", f" {words.about} "),
        (r"(?<!<)<(?!<)", f" {words.less_than} "),
        (r"(?<!>)>(?!>)", f" {words.greater_than} "),
    )


def say_foreign_ranges(text: str, language: str) -> str:
    """espeak reads the rest of a number well, but is silent on the dash of "10–20"."""
    return re.sub(
        r"(?<![\d-])([1-9]\d{0,3})[-–](?=\d{1,4}(?![\d-]))", rf"\1 {phrases(language).through} ", text
    )


def say_english_signs(text: str) -> str:
    return rewrite(text, _ENGLISH_SIGNS)


def tidy(text: str) -> str:
    text = _PAUSE.sub(lambda pause: "" if pause[0] == "()" else ", ", _MARKUP.sub(" ", text))
    return rewrite(_NOT_ASCII.sub(_picture_as_pause, text), _TIDY)


def _picture_as_pause(found: re.Match[str]) -> str:
    character = found[0]
    if character == "\u200d":  # joins emoji, but also letters in Indic scripts
        return character if found.string[found.end() : found.end() + 1].isalpha() else ""
    is_picture = unicodedata.category(character) in ("So", "Sk", "Cn") or character in "ℹ‼⁉◻◼◽◾⤴⤵"
    return ", " if is_picture and character not in "°℃℉№" else character
