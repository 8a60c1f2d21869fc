"""The patterns of resources/names/english.toml, and the classes of words that they make."""

import re
from functools import cache

from saywell.app.words.dictionary import is_ordinary
from saywell.app.words.names.forms import ENGLISH

VERBS = frozenset(ENGLISH["verbs"].split())
MASS_NOUNS = frozenset(ENGLISH["bare_nouns"].split())
_BARE_ENDING = re.compile(f".+(?:{ENGLISH['bare_endings']})")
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


def is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def needs_an_article(noun: str) -> bool:
    return not (is_plural(noun) or noun in MASS_NOUNS or _BARE_ENDING.fullmatch(noun))


def may_be_a_verb(word: str) -> bool:
    stems = (word, word.removesuffix("e"), word + word[-1])
    return word in VERBS or is_a("{request}", word) or any(is_ordinary(f"{stem}ing") for stem in stems)
