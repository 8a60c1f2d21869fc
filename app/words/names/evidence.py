"""Whether words that fit a name were meant as that name, or as plain English."""

import re
from itertools import pairwise

from saywell.app.words.names.forms import ENGLISH, SpokenForm
from saywell.app.words.names.grammar import MASS_NOUNS, VERBS, is_a, is_plain, is_plural, needs_an_article
from saywell.app.words.names.index import KnownName, NameKind
from saywell.app.words.names.transcript import UNDERSCORED, Certainty, Place

_NO_CLASS = re.compile(r"[^A-Z]+|\w+(?:ed|ing|able)")  # "the deprecated class"
_CAPITALS = re.compile(r"[A-Z]\w*(?: ?[A-Z][a-z]+)+")


def is_meant(written: str, form: SpokenForm, name: KnownName, place: Place) -> bool:
    words, all_plain = form.words, all(map(is_plain, form.words))
    is_product = name.text in ENGLISH["products"]
    if len(words) == 1 and (all_plain or words[0] == f"{name.text}s"):
        return False
    if written != name.text and written.lower() == name.text.lower() and not is_product:
        # "NumPy" is as right as "numpy", and a capital may be the sentence's.
        is_as_right = name.kind & NameKind.PACKAGE or (len(words) == 1 and _NO_CLASS.fullmatch(name.text))
        return place.certainty is Certainty.NAMED and not is_as_right
    if (place.says_the_kind and place.certainty is Certainty.NAMED) or place is UNDERSCORED or is_product:
        return True
    if place.certainty is Certainty.NAMED:  # but "What does debug mode do?" is plain English
        return not (all_plain and len(words) == 2 and words[0] not in VERBS and words[1] in MASS_NOUNS)
    if name.kind == NameKind.PRODUCT:  # an agent of the user's, which may be called "code review"
        return not all(map(is_plain, name.form.words))
    if place.says_the_kind:
        return name.form.letters == form.letters or not all_plain
    if len(name.form.words) == 1:  # "set up" is not `setup`, though "num pie" is `numpy`
        return bool(name.kind & NameKind.PACKAGE) and not is_plain(name.form.letters)
    return _is_no_noun_phrase(written, words, name.kind, place)


def _is_no_noun_phrase(written: str, words: tuple[str, ...], kind: NameKind, place: Place) -> bool:
    """Whether English would not have these words in a place that calls for a noun phrase."""
    is_likely, is_long = place.certainty is Certainty.LIKELY, len(words) > 3
    if is_a("{grammar}", words[0]) and words[0] != "file":  # "Git is installed" has no `is_installed`
        return is_long or ((is_likely or place.singular) and NameKind.FUNCTION in kind)
    if not is_likely and _reads_as_english(words, place):
        return False
    if words[0] in VERBS or is_long:
        return True
    if kind == NameKind.VARIABLE:
        return False
    if len(words) > 2:
        return True
    if not is_likely and NameKind.DEFINED not in kind:
        return False
    if _CAPITALS.fullmatch(written) or (place.singular and is_plural(words[-1])):
        return True
    return needs_an_article(words[-1]) or not all(map(is_plain, words))


def _reads_as_english(words: tuple[str, ...], place: Place) -> bool:
    """The phrases that do without an article, however they begin or however long they are."""
    first, last = words[0], words[-1]
    if len(words) == 2 and (is_a("{picks_one}", first) or is_a("{after_a_verb}", last)):
        return True
    if len(words) < 4 and is_a("{preposition}", last):
        return True
    if first in VERBS or (len(words) > 2 and is_a("{request}", first)):
        return False
    head = next((word for word, then in pairwise(words) if is_a("{preposition}|and|or", then)), None)
    if head:  # "songs by artist"
        return not (place.singular or needs_an_article(head))
    return len(words) < 4 and is_a("{activity}", last)
