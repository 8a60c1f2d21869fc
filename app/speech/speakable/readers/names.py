"""Reads identifiers. Keys and hashes are not spelled out."""

import re

from saywell.app.speech.speakable.scanner import Token, reads

LONGEST_WORD = 45  # no dictionary word is longer
SHORTEST_KEY = 12  # characters with no separator; model and package names have shorter parts
MOST_NUMBERS = 3  # "utf8ToUtf16v2" has three
BASE64_CAPITALS = 0.2  # random base64 has twice this share, and a path far less
WORDLIKE_SHARE = 0.75  # "getUserByIdAndOrgId" has short runs too, but they are words
RANDOM_RUN = 3.6  # in a key, letters of one case or digits come in runs shorter than this on average

_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_WORDLIKE = re.compile(r"(?=.*[aeiouyAEIOU])[A-Za-z][a-z]+")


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
    """Hides a key with slashes in it, which would be taken for a path whose last part is read out."""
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


@reads(r"\b_*+[A-Za-z]\w*+")
def twin(token: Token) -> str | None:
    """Tells `_cache` from `cache` and `userId` from `user_id`, where a text has both."""
    if not (token.in_code and token.scanner.lookalikes.has_twin(token[0])):
        return None
    return token.scanner.say(re.sub("[A-Z]+", r" capital \g<0>", token[0]).replace("_", " underscore "))
