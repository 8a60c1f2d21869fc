"""Addresses, paths and identifiers, cut down to what a person would say of them."""

import re

from saywell.app.speech.speakable.scanner import Token, TokenKind, reads

LONGEST_WORD = 45  # no dictionary word is longer
SHORTEST_KEY = 12  # characters with no separator; model and package names have shorter parts
MOST_NUMBERS = 3  # "utf8ToUtf16v2" has three
BASE64_CAPITALS = 0.2  # random base64 has twice this share, and a path far less
WORDLIKE_SHARE = 0.75  # "getUserByIdAndOrgId" has short runs too, but they are words
RANDOM_RUN = 3.6  # in a key, letters of one case or digits come in runs shorter than this on average

_SITES = "com|org|net|io|dev|ai|app|edu|gov|co|de|fr|uk"
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_WORDLIKE = re.compile(r"(?=.*[aeiouyAEIOU])[A-Za-z][a-z]+")
_SEGMENT = r"(?:(?![\u3040-\u9fff])[\w.@*~$+{}-])"
_ROOTED = re.compile(r"(?:[A-Za-z]:|%\w+%|file:|~|\.{1,2}|\$[A-Za-z{][\w}]*)?[/\\]")
_FILE = re.compile(r".*\.[A-Za-z][A-Za-z\d]{0,9}")
_FOLDERS = ("src/", "lib/", "bin/", "node_modules/")
# What looks like a path may be a rate or a choice, so these are never left out as folders.
_TELLING = re.compile(
    r"[^A-Za-z]*\d(?![\d-]*[a-f][\da-f-]{5})|.*(?:[$+~]\d|\b(?i:no|not|non|never|cannot|without)\b)"
)


@reads(
    r"(?a)\b(?:[a-z][a-z+]{1,15}://(?:[^\s/@]{1,200}@)?|(?<![.-])(?=www\.))(?:www\.)*([\w.-]*\w(?::\d{1,5})?)"
    r"(?:[/?#](?:[!-~]*[\w/=#&%-])?)?"
    rf"|(?<![\w./@-])(?=[a-z])((?:[a-z\d-]{{1,63}}\.){{1,4}}(?:{_SITES}))/(?:[!-~]*[\w/=])?"
)
def link(token: Token) -> str:
    return token.scanner.say(token[1] or token[2])


@reads(
    r"(?a)(?<![\w-])(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf)[-_](?=[\w-]{0,60}[\dA-Z])[\w-]{12,}"
    r"|(?:AKIA|ASIA|AIza)[\w-]{16,}|eyJ[\w-]{8,}(?:\.[\w-]+){0,2})"
    r"|(?<![^\W_])(?:[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|0x[\da-fA-F]{7,}"
    r"|(?<!\d\.)(?!\d+(?:e\d{1,2}|[bBdfF]|(?i:feb|dec)\d*)\b)(?=\d*+[a-fA-F])(?=[a-fA-F]*+\d)[\da-fA-F]{7,}+"
    r"|(?:[\da-fA-F]{2}:){5,}[\da-fA-F]{2})(?![^\W_])"
)
def key(token: Token) -> str:
    if token.in_english and token.follows(r"(?i:\b(?:commit|hash|id|uuid|sha|key|token|digest|revision)):? "):
        return "shown on screen"
    return token.word("an identifier")


@reads(r"(?a)(?<![\w+/-])(?![+-]\d)(?=[\w+-]*+/)[\w+/-]{16,}+={0,2}(?!\.\w)")
def base64(token: Token) -> str | None:
    """It has slashes, and must not be taken for a path whose last part is then read out."""
    many_capitals = sum(map(str.isupper, token[0])) > len(token[0]) * BASE64_CAPITALS
    is_list = max(map(len, token[0].split("/"))) < SHORTEST_KEY  # "1GB/2GB/4GB/8GB/16GB"
    return (
        key.read(token) if many_capitals and not is_list and _is_random(token[0].replace("/", "")) else None
    )


@reads(r"(?a)(?<![\w+-])(?![+-]\d)[\w+-]{16,}+={0,2}")
def random_name(token: Token) -> str | None:
    return key.read(token) if _is_random(token[0]) else None


def _is_random(token: str) -> bool:
    longest = max(re.split(r"[-_/+=]", token), key=len)
    if not longest.strip("0123456789x") or len(longest) < SHORTEST_KEY:
        return False
    runs = _RUN.findall(longest)
    if max(map(len, runs)) > LONGEST_WORD or sum(map(str.isdigit, runs)) > MOST_NUMBERS:
        return True
    in_words = sum(len(run) for run in runs if _WORDLIKE.fullmatch(run))
    return len(longest) / len(runs) < RANDOM_RUN and in_words < len(longest) * WORDLIKE_SHARE


@reads(
    rf"(?<!{_SEGMENT})(?<![/\\%)°])(?:(?:[A-Za-z]:|%\w+%)(?=[/\\])|file:)?(?:{_SEGMENT}*+[/\\])++(?=({_SEGMENT}*))"
)
def folders(token: Token) -> str | None:
    """All of a path but its last name, which the scan goes on with."""
    path, name = token[0], token[1].rstrip(".")
    parts = [part for part in re.split(r"[/\\]", path) if part]
    # "and/or", "CI/CD" and "Node.js/Deno.js" are alternatives, and "5 /user/month" is a rate.
    names_a_file = parts and _FILE.fullmatch(name) and not _FILE.fullmatch(parts[0].lstrip("."))
    is_rooted = _ROOTED.match(path)
    names_a_folder = not name and (token.in_code or token.precedes(r"[\s.,;:)]|$"))
    may_be_a_path = is_rooted or names_a_folder or path.startswith(_FOLDERS)
    if not (names_a_file or (parts and may_be_a_path and token.previous is TokenKind.OTHER)):
        return None
    # A pattern says nothing without its folder.
    unsaid = len(parts) - (not name or name.startswith("*"))
    unsaid = next((index for index, part in enumerate(parts[:unsaid]) if _TELLING.match(part)), unsaid)
    if not unsaid and (name or not is_rooted):
        return None
    said = [token.scanner.say(part) for part in parts[unsaid:]]
    return f" {token.word('slash')} ".join([*said, ""] if name else said) + " "


@reads(r"(?::|#L)(\d{1,6})(?:[-–]L?(\d{1,6})|:(\d{1,4}))?\b(?![.,]\d)")
def place_in_file(token: Token) -> str | None:
    if not token.follows(rf"\.(?!(?:{_SITES}|local)$)[A-Za-z]{{1,6}}"):
        return None
    line = token.word("lines" if token[2] and token.in_english else "line")
    rest = (
        f" {token.word('through')} {token[2]}"
        if token[2]
        else token[3] and f", {token.word('column')} {token[3]}"
    )
    return token.scanner.say(f", {line} {token[1]}{rest}")
