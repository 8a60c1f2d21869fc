"""Addresses, paths and identifiers, cut down to what a person would say of them."""

import re

from saywell.audio.speakable.phrases import phrases
from saywell.audio.speakable.symbols import rewrite, rules

LONGEST_WORD = 45  # no dictionary word is longer
SHORTEST_KEY = 12  # characters with no separator; model and package names have shorter parts
MOST_NUMBERS = 3  # "utf8ToUtf16v2" has three
BASE64_CAPITALS = 0.2  # random base64 has twice this share, and a path far less
WORDLIKE_SHARE = 0.75  # "getUserByIdAndOrgId" has short runs too, but they are words
RANDOM_RUN = 3.6  # in a key, letters of one case or digits come in runs shorter than this on average

_SITES = "com|org|net|io|dev|ai|app|edu|gov|co|de|fr|uk"
_URL = re.compile(
    r"\b(?:[a-z][a-z+]{1,15}://(?:[^\s/@]{1,200}@)?|(?=www\.))(?:www\.)?([\w.-]*\w(?::\d{1,5})?)"
    r"(?:[/?#](?:[!-~]*[\w/=#&%-])?)?"
    rf"|(?<![\w./@-])((?:[a-z\d-]{{1,63}}\.){{1,4}}(?:{_SITES}))/(?:[!-~]*[\w/=])?",
    re.ASCII,
)
_KEY = re.compile(
    r"(?<![\w-])(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf)[-_](?=[\w-]{0,60}[\dA-Z])[\w-]{12,}"
    r"|(?:AKIA|ASIA|AIza)[\w-]{16,}|eyJ[\w-]{8,}(?:\.[\w-]+){0,2})"
    r"|(?<![^\W_])(?:[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|0x[\da-fA-F]{7,}"
    r"|(?<!\d\.)(?!\d+(?:e\d{1,2}|[bBdfF])\b)(?=\d*+[a-fA-F])(?=[a-fA-F]*+\d)[\da-fA-F]{7,}+"
    r"|(?:[\da-fA-F]{2}:){5,}[\da-fA-F]{2})(?![^\W_])",
    re.ASCII,
)
_TOKEN = re.compile(r"[\w+/-]{16,}={0,2}", re.ASCII)
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_WORDLIKE = re.compile(r"(?=.*[aeiouyAEIOU])[A-Za-z][a-z]+")
_INTRODUCED = re.compile(r"\b(?:commit|hash|id|uuid|sha|key|token|digest|revision):? $", re.IGNORECASE)

_SEGMENT = r"(?:(?![\u3040-\u9fff])[\w.@*~$+{}-])"
_PATH = re.compile(
    rf"(?<!{_SEGMENT})(?<![/\\])(?:[A-Za-z]:(?=[/\\])|file:)?(?:{_SEGMENT}*+[/\\])++{_SEGMENT}*+"
)
_ROOTED = re.compile(r"(?:[A-Za-z]:|file:|~|\.{1,2}|\$\w+)?[/\\]")
_FILE = re.compile(r".*\.[A-Za-z][A-Za-z\d]{0,9}")
_FOLDERS = frozenset({"src", "lib", "bin", "docs", "tests", "node_modules"})
_PLACE = re.compile(
    rf"(\.(?!(?:{_SITES}|local|internal)\b)[A-Za-z]{{1,6}})(?::|#L)(\d{{1,6}})(?:[-–]L?(\d{{1,6}})|:(\d{{1,4}}))?\b"
)

_ENGLISH = rules(
    (r"\b(localhost|[a-z]\w{0,30}\.[a-z]{2,8}|\d{1,3}(?:\.\d{1,3}){3}):(\d{2,5})\b", r"\1, port \2"),
    (r"(?<![\w-])--(?=[A-Za-z])", "dash dash "),
    (r"(?<![^\s(\"'])-(?=[A-Za-z])", "dash "),
    (r"(?<=\d)_(?=\d{3}(?!\d))", ","),
    # Initials such as "a.m." and "U.S." are left to the voice.
    (r"(\b(?:[A-Za-z]\.){2,}+(?!\w)|\d\.x\b)|(?<!\.)\.(?=[A-Za-z_*])", lambda dot: dot[1] or " dot "),
)
_HUMP = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z][a-z])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=\b[a-z])(?=[A-Z][a-z]{3})"
)


def shorten_names(text: str, language: str) -> str:
    """A link becomes its site and a path its file name. Keys and hashes are not spelled out."""
    text = _URL.sub(lambda url: url[1] or url[2], text)
    text = _KEY.sub(lambda key: _stand_in(key, language), text)
    text = _TOKEN.sub(lambda token: _hide_if_base64(token, language), text)
    if "/" in text or "\\" in text:
        text = _PATH.sub(_file_name, text)
    text = _TOKEN.sub(lambda token: _hide_if_random(token, language), text)
    return _PLACE.sub(lambda place: _say_place(place, language), text)


def say_english_names(text: str) -> str:
    return rewrite(text, _ENGLISH)


def split_words(text: str) -> str:
    """snake_case and camelCase. It comes after units, which have humps of their own."""
    return _HUMP.sub(" ", text.replace("_", " "))


def _stand_in(found: re.Match[str], language: str) -> str:
    if language == "en" and _INTRODUCED.search(found.string[max(0, found.start() - 12) : found.start()]):
        return "shown on screen"
    return phrases(language).identifier


def _hide_if_random(token: re.Match[str], language: str) -> str:
    return _stand_in(token, language) if _is_random(token[0]) else token[0]


def _hide_if_base64(token: re.Match[str], language: str) -> str:
    """Base64 has slashes, and must not be taken for a path whose last part is then read out."""
    has_extension = re.match(r"\.\w", token.string[token.end() : token.end() + 2])
    many_capitals = sum(map(str.isupper, token[0])) > len(token[0]) * BASE64_CAPITALS
    is_key = "/" in token[0] and many_capitals and not has_extension and _is_random(token[0].replace("/", ""))
    return _stand_in(token, language) if is_key else token[0]


def _is_random(token: str) -> bool:
    longest = max(re.split(r"[-_/+=]", token), key=len)
    if longest.isdigit() or len(longest) < SHORTEST_KEY:
        return False
    runs = _RUN.findall(longest)
    if max(map(len, runs)) > LONGEST_WORD or sum(map(str.isdigit, runs)) > MOST_NUMBERS:
        return True
    in_words = sum(len(run) for run in runs if _WORDLIKE.fullmatch(run))
    return len(longest) / len(runs) < RANDOM_RUN and in_words < len(longest) * WORDLIKE_SHARE


def _file_name(found: re.Match[str]) -> str:
    path = found[0].rstrip(".") if found[0].strip("./\\") else found[0]
    *folders, name = [part for part in re.split(r"[/\\]", path) if part] or [""]
    if not folders and path == f"{name}/" and name[-1:].isalpha():
        return name + found[0][len(path) :]
    if not folders or not any(character.isalpha() for character in path):
        return found[0]
    # "and/or", "CI/CD" and "Node.js/Deno.js" are alternatives.
    names_a_file = _FILE.fullmatch(name) and not _FILE.fullmatch(folders[0].lstrip("."))
    if not (_ROOTED.match(path) or names_a_file or path.endswith("/") or folders[0] in _FOLDERS):
        return found[0]
    if not name.strip("*.") or name.startswith("*"):
        name = f"{folders[-1]}/{name}"  # a pattern says nothing without its folder
    return name + found[0][len(path) :]


def _say_place(place: re.Match[str], language: str) -> str:
    extension, line, last_line, column = place.groups()
    if language != "en":
        return f"{extension}, {phrases(language).line} {line}" + (f"-{last_line}" if last_line else "")
    if last_line:
        return f"{extension}, lines {line} to {last_line}"
    return f"{extension}, line {line}" + (f", column {column}" if column else "")
