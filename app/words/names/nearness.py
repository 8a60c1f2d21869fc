"""How far some words are from a name, and when no nearness makes them that name."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from jellyfish import levenshtein_distance

from saywell.app.words.names.forms import ENGLISH, SpokenForm
from saywell.app.words.names.grammar import is_a, is_plain

# How far a misheard stretch may be off: its slips for each of its sounds, plus those of the whole name.
# The likelier the words are, the likelier it is that the user said them.
_REACH_OF_PROJECT_WORDS = 0.35
_REACH_OF_PLAIN_WORDS = 0.5
_REACH_OF_OTHER_WORDS = 0.8
_LONGEST_STRETCH = 8  # sounds. A longer one is mostly words that were run together, and earns no more slips.

_OPPOSITES = [frozenset(words.split()) for words in ENGLISH["opposites"]]
_PREFIXES = ("", *ENGLISH["negating_prefixes"].split())
_INITIALS = re.compile("[b-df-hj-np-tv-xz]+")
_NEGATION = re.compile(ENGLISH["negations"])

InNames = Callable[[str], bool]
"""Whether any of the project's names has this word."""


def slips(heard: SpokenForm, name: SpokenForm) -> float:
    """An edit distance, in which a sound that is mistaken for a like one counts half."""
    by_sound = levenshtein_distance(heard.sounds, name.sounds)
    by_letter = min(levenshtein_distance(heard.letters, name.letters), by_sound + 1)
    return (by_letter + by_sound + 2 * levenshtein_distance(heard.blurred, name.blurred)) / 4


def could_be_misheard(heard: SpokenForm, name: SpokenForm, in_names: InNames) -> bool:
    """Each stretch of words that differs must be near by itself, however much else is alike."""
    if name.words[-1].isdigit() and not heard.words[-1].isdigit():
        return False  # "Is get user too slow?" has no `get_user2`
    edges = (heard.words[end] for end in (0, -1) if heard.words[end] != name.words[end])
    if any(is_a("{grammar}", word) for word in edges) and (
        heard.sounds != name.sounds or len(name.words) < 3
    ):
        return False  # it is the sentence's word: "this function" is not `isfunction`
    # Many files share an ending, so however long it is to say, it makes up for no slip before it.
    same_ending = len(name.words) > 2 and heard.words[-2:] == ("dot", name.words[-1])
    in_all = slips(heard, name) / len((SpokenForm.of(name.words[:-2]) if same_ending else name).sounds)
    return all(
        said and meant and _within_reach(said, meant, in_all, in_names)  # `get_user` is not `get_user_id`
        for said, meant in _differences(heard, name)
    )


def mends_a_non_word(heard: SpokenForm, name: SpokenForm) -> bool:
    """If not, what differs is an ordinary word, a plural or a file's ending, and may be what was meant."""
    if "dot" in heard.words[-2:-1]:
        heard = SpokenForm.of([*heard.words[:-1], name.words[-1]])
    return any(
        not all(map(is_plain, said)) and "".join(said).rstrip("s") != "".join(meant).rstrip("s")
        for said, meant in _differences(heard, name)
    )


def keeps_the_meaning(before: SpokenForm, after: SpokenForm, in_names: InNames) -> bool:
    """For two transcripts of one sound, which need not be as near as their spellings make them seem."""
    for said, meant in _differences(before, after):
        may_be_another_name = said and meant and all(map(in_names, said))
        if _changes_the_meaning(said, meant) or (
            may_be_another_name and not _within_reach(said, meant, 0, in_names=lambda word: False)
        ):
            return False
    return True


def _differences(one: SpokenForm, other: SpokenForm) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    # Split first, or in "test slash testutils" the folder would be matched with the file's first word.
    joined = {"".join(pair): pair for pair in pairwise(other.words)}
    words = [part for word in one.words for part in joined.get(word, (word,))]
    for change, start, stop, first, last in SequenceMatcher(None, words, other.words).get_opcodes():
        if change != "equal" and "".join(words[start:stop]) != "".join(other.words[first:last]):
            yield words[start:stop], other.words[first:last]


def _within_reach(said: Sequence[str], meant: Sequence[str], in_all: float, in_names: InNames) -> bool:
    heard, name = SpokenForm.of(said), SpokenForm.of(meant)
    if _are_opposites(said, meant):
        return False
    if heard.sounds == name.sounds:  # "to" may be a 2, and "know" a no
        return _numbers(said) in ("", _numbers(meant)) and _negations(said) <= _negations(meant)
    if _changes_the_meaning(said, meant):
        return False
    if (
        _INITIALS.fullmatch(heard.letters + name.letters)
        and levenshtein_distance(heard.letters, name.letters) > 1
    ):
        return False  # "VTT" is not `srt`
    # A plural, or a letter for a word ("late V"), says nothing of what was meant.
    is_plural = heard.letters.rstrip("s") == name.letters.rstrip("s")
    if not (is_plural or len(heard.letters) == 1 < len(name.letters)) and all(map(in_names, said)):
        reach = _REACH_OF_PROJECT_WORDS
    else:
        reach = _REACH_OF_PLAIN_WORDS if all(map(is_plain, said)) else _REACH_OF_OTHER_WORDS
    length = min(_LONGEST_STRETCH, max(len(heard.sounds), len(name.sounds)))
    return slips(heard, name) / length + in_all <= reach


def _changes_the_meaning(said: Sequence[str], meant: Sequence[str]) -> bool:
    if _numbers(said) != _numbers(meant) or _negations(said) != _negations(meant):
        return True
    return any(_contrast(one, other) for one in (*said, "".join(said)) for other in (*meant, "".join(meant)))


def _are_opposites(said: Sequence[str], meant: Sequence[str]) -> bool:
    return any(words & {*said} - {*meant} and words & {*meant} - {*said} for words in _OPPOSITES)


def _contrast(said: str, meant: str) -> bool:
    if said == meant:
        return False
    if _are_opposites([said], [meant]) or _roots(said) & _roots(meant):
        return True
    # "The error handling function" describes `error_handler`, and does not name it.
    return said.endswith("ing") and meant.startswith(said[:-4]) and len(said) > 6


def _roots(word: str) -> set[str]:
    return {word.removeprefix(prefix) for prefix in _PREFIXES if len(word) - len(prefix) > 2}


def _numbers(words: Sequence[str]) -> str:
    return "".join(word for word in words if word.isdigit())


def _negations(words: Sequence[str]) -> int:
    return sum(1 for word in words if _NEGATION.fullmatch(word))
