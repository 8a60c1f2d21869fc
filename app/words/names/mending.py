"""Writes the names in a transcript as the project spells them.

Words become a name only in a place where a name may stand, and only if no other name fits as well. The less
sure the place, the less like plain English the name must be.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nsmallest
from typing import NamedTuple

from saywell.app.words.english import letters
from saywell.app.words.names.evidence import is_meant
from saywell.app.words.names.forms import ENDINGS, ENGLISH, NUMBERED, SpokenForm, words_in
from saywell.app.words.names.grammar import VERBS, is_a, is_plain, may_be_a_verb
from saywell.app.words.names.index import KnownName, NameIndex, NameKind
from saywell.app.words.names.nearness import could_be_misheard, keeps_the_meaning, mends_a_non_word, slips
from saywell.app.words.names.signs import with_signs
from saywell.app.words.names.transcript import (
    A_FILE,
    MOST_TOKENS,
    UNDERSCORED,
    Certainty,
    HeardText,
    HeardToken,
    Place,
)

LONGEST_TEXT = 20_000  # characters, which is twice the longest utterance
_MOST_SPANS = 1_500  # that are looked up, of which ten minutes of speech have about a third
_INITIALS = len("abdotcd")  # "J.D." and "p.m." are no files
_AS_NEAR = 0.5  # slips, within which two names fit equally
_COST_OF_A_SLIP = 3  # in sounds, so a longer name with a slip beats an exact part of it only by a word

# That a near miss must have. With a word that is not in the dictionary, one fewer will do.
_FEWEST_WORDS = {Certainty.NAMED: 1, Certainty.LIKELY: 3, Certainty.POSSIBLE: 4}

_A_NUMBER = "|".join([r"\d+", *ENGLISH["numbers"].split()])
_UNSAID_SIGNS = {"underscore": "_", "dash": "-", "hyphen": "-"}  # a name is mostly said without them


class _Spelling(NamedTuple):
    """Of those that overlap, the one that sorts last is written."""

    score: float
    first: int
    stop: int
    text: str  # empty where two names fit, which keeps the words as they were heard
    is_near_miss: bool


def mend_names(text: str, indexes: Sequence[NameIndex], recent: NameIndex) -> str:
    """`recent` holds the names of the last response, which win over others that fit equally."""
    if len(text) > LONGEST_TEXT:
        return text
    heard, pieces, done = HeardText(text), [], 0
    search = _NameSearch(heard, [*indexes, recent], recent)
    for spelling in search.spellings():
        if spelling.text:
            before = text[done : heard.tokens[spelling.first].start]
            pieces += [before, " " * before[-1:].isalpha(), spelling.text]
            done = heard.tokens[spelling.stop - 1].end
    return with_signs("".join(pieces) + text[done:], cache(search.spelled))


def hints_found_a_name(unhinted: str, hinted: str, indexes: Sequence[NameIndex], recent: NameIndex) -> bool:
    """Whether what hints changed is a name where one may stand. If not, they have only bent plain speech."""
    heard = HeardText(hinted)
    search = _NameSearch(heard, [*indexes, recent], recent)
    before, after = (SpokenForm.of(words_in(text.rstrip("."))) for text in (unhinted, hinted))
    if not keeps_the_meaning(before, after, search.in_names):
        return False
    spellings = search.spellings()
    is_a_plural = (
        before.letters.replace("s", "") == after.letters.replace("s", "") and before.letters != after.letters
    )
    if is_a_plural and any(search.must_be_exact(spelling.first, spelling.stop) for spelling in spellings):
        return False
    found = (
        hinted[heard.tokens[spelling.first].start : heard.tokens[spelling.stop - 1].end]
        for spelling in spellings
    )
    return not all(_has_as_words(unhinted, name) for name in found)


def _has_as_words(text: str, name: str) -> bool:
    """With any signs and spaces inside it, but not run together with a neighbour, as in "Blameindex.js"."""
    return bool(re.search(r"(?i)\b" + r"[\W_]*".join(letters(name)) + r"\b", text))


class _NameSearch:
    def __init__(self, heard: HeardText, indexes: Sequence[NameIndex], recent: NameIndex) -> None:
        self._heard, self._indexes, self._recent = heard, indexes, recent
        self._alike, self._near = cache(self._find_alike), cache(self._find_near)

    def spellings(self) -> list[_Spelling]:
        """In their order, and none overlapping."""
        spans = nsmallest(_MOST_SPANS, {*self._heard.places(), *_marked(self._heard.tokens)})
        found = (self._spelling(*span) for span in spans)
        chosen, taken = [], set[int]()
        for spelling in sorted(filter(None, found), reverse=True):
            if taken.isdisjoint(span := range(spelling.first, spelling.stop)):
                taken.update(span)
                chosen.append(spelling)
        # "Compare tag dot pie and tags dot pie" is about two files.
        exact = {spelling.text for spelling in chosen if not spelling.is_near_miss}
        kept = (spelling for spelling in chosen if not (spelling.is_near_miss and spelling.text in exact))
        return sorted(kept, key=lambda spelling: spelling.first)

    def spelled(self, words: str, kind: NameKind) -> str:
        """The one name of this kind that has just these letters, or for a flag of several words, nearly."""
        form = SpokenForm.of(words_in(words))
        names = [name for name in self._alike(form) if name.form.letters == form.letters]
        if not names and kind is NameKind.FLAG and len(form.words) > 1:
            names = self._near(form, kind, "")
        return self._chosen([name for name in names if name.kind & kind], words, form)

    def _spelling(self, first: int, stop: int, place: Place) -> _Spelling | None:
        heard, tokens = self._heard, self._heard.tokens[first:stop]
        commas = sum(token.text == "," for token in tokens[1:-1])
        if sum(not token.words for token in tokens) > commas or heard.follows("dot|[-@]+", first):
            return None
        if "'s" in (tokens[0].words[0], tokens[-1].words[0]):
            return None
        words = _words(tokens)
        if words[0] in ("slash", "dash", "tilde", "tilda") or words[-1] in ("slash", *_UNSAID_SIGNS):
            return None
        if place is A_FILE and (self._takes_the_verb(first, stop) or heard.precedes("{more_endings}", stop)):
            return None
        if place is A_FILE and self._takes_a_qualifier(first, stop, words):
            return None
        if commas and len(words) < 3 and place.certainty is not Certainty.NAMED:  # "You could say, well"
            return None
        form, names = self._fitting(first, stop, words, place)
        written = heard.text[tokens[0].start : tokens[-1].end]
        if not any(is_meant(written, form, name, place) for name in names):
            return None
        if place.certainty is Certainty.POSSIBLE and self._goes_with_the_word_before(first, words):
            return None
        score = len(form.sounds) - _COST_OF_A_SLIP * (slips(form, names[0].form) + commas)
        if is_a("{request}", tokens[0].text) and heard.follows("{doer}|{infinitive}", first):
            score -= len(words[0]) + 1  # so "Test utils dot pie" is about utils.py, if there is one
        text, is_near_miss = self._chosen(names, written, form), form.letters != names[0].form.letters
        return _Spelling(score + place.says_the_kind / 10, first, stop, text, is_near_miss)

    def _takes_the_verb(self, first: int, stop: int) -> bool:
        """Whether a file's name would leave the request with no verb, as in "Remove album ID dot go"."""
        heard, word = self._heard, self._heard.tokens[first].text.lower()
        is_a_verb = word in VERBS or is_a("(?!test ){request}|{destroys}|{runs_a_file}", word)
        is_a_subject = heard.precedes("dot", first + 1) or heard.precedes(r"{finite}|'s|\w+(s|ed)", stop)
        return is_a_verb and heard.follows("{verb_is_due}", first) and not is_a_subject

    def _takes_a_qualifier(self, first: int, stop: int, words: list[str]) -> bool:
        """Whether a shorter name fits too where a mistake does harm: "Delete the old config dot yaml"."""
        is_described = self._heard.follows("{determiner}", first) and self._is_destroyed(first, stop)
        if not ((is_described or words[0] == "no") and "dot" in words[2:] and (ending := _ending(words))):
            return False
        return bool(self._alike(SpokenForm.of([*words[1 : _after_last_dot(words)], ending])))

    def _fitting(
        self, first: int, stop: int, words: list[str], place: Place
    ) -> tuple[SpokenForm, list[KnownName]]:
        """The names that these words could be in this place, and the form that they were compared in."""
        heard = self._heard
        if ending := _ending(words) if place is A_FILE else "":
            words = [*words[: _after_last_dot(words)], ending]
        names = self._alike(form := SpokenForm.of(words))
        if not names and any(word in _UNSAID_SIGNS for word in words):
            names = self._alike(form := SpokenForm.of(word for word in words if word not in _UNSAID_SIGNS))
        if not names and self._may_be_a_near_miss(first, stop, form, place, ending):
            names = self._near(form, place.kinds, ending)
            if self._is_destroyed(first, stop):
                names = [name for name in names if mends_a_non_word(form, name.form)]
            if place.certainty is Certainty.POSSIBLE:
                names = [name for name in names if len({*name.form.words} & {*form.words}) > 1]
        numbered = [name for name in names if NUMBERED.match(name.text) and not form.words[0].isdigit()]
        if numbered and (heard.follows(_A_NUMBER, first) or self.must_be_exact(first, stop)):
            names = [name for name in names if name not in numbered]
        return form, [name for name in names if name.kind & place.kinds and _has_signs(name.text, words)]

    def _goes_with_the_word_before(self, first: int, words: list[str]) -> bool:
        """As a verb, a noun, or the rest of a name: "run create user" is beside `runCreateUser`."""
        heard = self._heard
        if heard.follows("to", first):
            return may_be_a_verb(words[0]) or heard.follows("{infinitive}", first)
        if heard.follows("{before_a_noun}", first):
            return words[0] not in VERBS and len(words) < 4
        before = heard.tokens[first - 1].words if first else ()
        longer = SpokenForm.of([*before, *words])
        return bool(before) and any(name.form.letters == longer.letters for name in self._alike(longer))

    def _may_be_a_near_miss(self, first: int, stop: int, form: SpokenForm, place: Place, ending: str) -> bool:
        heard = self._heard
        if self._may_be_absent(first, stop) or (len(form.words) == 1 and is_plain(form.words[0])):
            return False
        if place is not A_FILE and "dot" in form.words:
            return False
        if place is A_FILE or place is UNDERSCORED:  # or a part of one name would be taken for another
            has_room = heard.follows("{before_a_file}", first) or heard.follows(r"{start} \w+", first)
            begins = has_room and not is_a("{grammar}", form.words[0])
            ends = len(form.letters) > _INITIALS and heard.precedes(
                "{end}|change|function|method|variable", stop
            )
            return begins and bool(ending or ends)
        return len(form.words) + (not all(map(is_plain, form.words))) >= _FEWEST_WORDS[place.certainty]

    def must_be_exact(self, first: int, stop: int) -> bool:
        return self._may_be_absent(first, stop) or self._is_destroyed(first, stop)

    def _may_be_absent(self, first: int, stop: int) -> bool:
        """Whether the sentence makes sense with a name that the project lacks."""
        heard = self._heard
        goes_on = heard.follows(",|and|or|slash", first)  # a list of new names, or a new path
        follows = heard.is_soon_after if goes_on else heard.follows
        return (
            follows("{new_name}", first)
            or heard.follows("{may_be_absent}", first)
            or heard.precedes("files|exists?|would be", stop)
        )

    def _is_destroyed(self, first: int, stop: int) -> bool:
        heard = self._heard
        is_near = heard.is_soon_after("{destroys}", first) or heard.precedes("{is_destroyed}", stop)
        return is_near or heard.is_in_a_sentence_with("{destroys}", first)

    def _find_alike(self, form: SpokenForm) -> list[KnownName]:
        """Of any kind, so that one name is never taken for a near miss of another."""
        names = [name for index in self._indexes for name in index.alike(form)]
        exact = [name for name in names if name.form.letters == form.letters]
        return exact or [name for name in names if could_be_misheard(form, name.form, self.in_names)]

    def _find_near(self, form: SpokenForm, kinds: NameKind, ending: str) -> list[KnownName]:
        """The nearest first, and those that are as near."""
        names = (name for index in self._indexes for name in index.near(form, kinds))
        ranked = sorted(
            (slips(form, name.form), name) for name in names if ending in ("", name.form.words[-1])
        )
        near = [name for distance, name in ranked if distance <= ranked[0][0] + _AS_NEAR]
        fitting = [name for name in near if could_be_misheard(form, name.form, self.in_names)]
        return fitting if fitting[:1] == near[:1] else []

    def in_names(self, word: str) -> bool:
        return any(index.has_word(word) for index in self._indexes)

    def _chosen(self, names: list[KnownName], written: str, form: SpokenForm) -> str:
        texts = {name.text for name in names}
        if written in texts:
            return written
        # "Command" is `cmd` only where there is no `command`, and likewise for a leading underscore.
        texts = {text for text in texts if SpokenForm.of(words_in(text)).letters == form.letters} or texts
        texts -= {prefix + text for text in texts for prefix in ("_", "__")}
        if len(texts) > 1:
            used = texts & {name.text for name in self._recent.alike(form)}
            texts = used or texts & {name.text for name in names if name.kind & NameKind.DEFINED}
        return texts.pop() if len(texts) == 1 else ""


def _marked(tokens: list[HeardToken]) -> Iterator[tuple[int, int, Place]]:
    """The stretches that show by a dot or an underscore that they are a name."""
    for at, token in enumerate(tokens):
        firsts = range(max(0, at - MOST_TOKENS), at + 1)
        stops = range(at + 1 + (token.words[-1:] == ("dot",)), min(at + 4, len(tokens)) + 1)
        if "dot" in token.words:
            ended = [stop for stop in stops if tokens[stop - 1].words and _ending(_words(tokens[at:stop]))]
            yield from ((first, stop, A_FILE) for first in firsts for stop in ended[-1:] or stops)
        elif token.words == ("underscore",) or "_" in token.text:
            yield from ((first, stop, UNDERSCORED) for first in firsts for stop in stops)


def _words(tokens: list[HeardToken]) -> list[str]:
    """Without the apostrophe in "arg's values", or the second dot in "main.dot c"."""
    said = " ".join(word for token in tokens for word in token.words)
    return re.sub(r"\bdot dot ?", "dot ", re.sub(r"(?<!\bdot) 's", "s", said)).split()


def _after_last_dot(words: list[str]) -> int:
    return len(words) - words[::-1].index("dot")


def _ending(words: list[str]) -> str:
    return ENDINGS.get("".join(words[_after_last_dot(words) :]), "")


def _has_signs(name: str, words: list[str]) -> bool:
    return all(sign in name or word in name.lower() for word, sign in _UNSAID_SIGNS.items() if word in words)
