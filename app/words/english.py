"""Compares English words by their sound."""

import re
import unicodedata

from jellyfish import levenshtein_distance

SMALL_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be but by do for from he i if in is it me my of on or out she so that the "
        "then this to up us was we with you your",
    )
)
NUMBERS_AND_NEGATIONS = frozenset(
    re.findall(
        r"\w+",
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
        "hundred thousand million billion half no not non none nor neither never nothing cannot without",
    )
)

# In order. Metaphone and its kin drop the vowels, and so cannot tell "Frita" from "Fred" or "fruit".
_RESPELLINGS = tuple(
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"^kn", "n"),
        (r"^wr", "r"),
        (r"ph", "f"),
        (r"(?<=[a-z]{2})igh|ie$|ee|y", "i"),
        (r"c?ch(?=[rl])|ck", "k"),
        (r"t?ch|cc(?=[ei])", "C"),
        (r"c(?=[ei])|z", "s"),
        (r"g(?=e)", "j"),
        (r"[cq]", "k"),
        (r"x", "ks"),
        (r"oa", "o"),
        (r"ew|ue$|oo", "u"),
        (r"([^\d])\1+", r"\1"),
        (r"(?<=[aeiou])d(?=[aiou]|e.|le)", "t"),
        (r"(?<=..[^aeiou])e$", ""),
    )
)


def letters(text: str) -> str:
    """Without case, accents, spaces or marks."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def sound(word: str) -> str:
    """A respelling that words which sound alike mostly share."""
    word = letters(word)
    for spelling, replacement in _RESPELLINGS:
        word = spelling.sub(replacement, word)
    return word


def one_slip_apart(heard: str, said: str) -> bool:
    """By one sound in the middle. At either end it would be an inflection, or another word's."""
    alike = abs(len(heard) - len(said)) <= 1 and (heard[:1], heard[-1:]) == (said[:1], said[-1:])
    return alike and levenshtein_distance(heard, said) == 1
