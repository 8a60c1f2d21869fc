"""The patterns of resources/names/english.toml, and the classes of words that they make."""

import re
from functools import cache

from saywell.app.words.dictionary import is_ordinary
from saywell.app.words.names.forms import ENGLISH

VERBS = frozenset(ENGLISH["verbs"].split())
_JARGON = frozenset(ENGLISH["jargon"].split())


@cache
def phrase(pattern: str) -> re.Pattern[str]:
    """With the phrases that it names in braces written out. It takes the space after its last word too."""
    while (
        longer := re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{ENGLISH['phrases'][name[1]]})", pattern)
    ) != pattern:
        pattern = longer
    return re.compile("(?:" + pattern.replace("\n", "") + ") ")


def is_a(pattern: str, word: str) -> bool:
    return bool(phrase(pattern).fullmatch(f"{word.lower()} "))


def is_plain(word: str) -> bool:
    """Whether a transcriber that wrote this probably heard it."""
    return word in _JARGON or is_ordinary(word) or word.isdigit()
