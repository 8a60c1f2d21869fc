"""What an utterance says to a question. Words that fit two options, or fit one badly, pick none."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from saywell.app.conversation.questions import OwnWords, Question, UserAnswer
from saywell.app.words.commands.phrasings import Phrasings, Words, phrasings_for, plain, unspaced

_LONGEST_PICK = 300  # characters; a longer utterance can only be own words
_SHORTEST_STEM = 5  # letters with which a word may stand for a longer one, as "postgres" does

# Signs that tell two labels apart, such as C, C++ and C#.
_SIGNS = {r"\+": " plus ", "#": " sharp ", r"(?<!\w)-(?=\d)": " minus ", r"(?<=\d)\.(?=\d)": " point "}
_ASIDE = re.compile(r"\s*\([^()]*\)\s*$")  # as in "Postgres (Recommended)"
_ENGLISH_NUMBER = re.compile(r"-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?")
_OTHER_NUMBER = re.compile(r"-?(\d+|\d{1,3}([. ]\d{3})+)(,\d+)?")


class Remark(Enum):
    """What is said of a question, in place of an answer."""

    DECLINE = auto()
    SKIP = auto()
    BACK = auto()
    READ_IN_FULL = auto()


# By the keys of their phrasings.
_ONLY_TO_A_QUESTION = {
    "decline_question": Remark.DECLINE,
    "skip_question": Remark.SKIP,
    "previous_question": Remark.BACK,
    **dict.fromkeys(("read_options", "read_request", "read_point"), Remark.READ_IN_FULL),
}
_ALSO_COMMANDS = {"skip": Remark.SKIP, "back": Remark.BACK, "scratch": Remark.BACK}


@dataclass(frozen=True, slots=True)
class Understood:
    meaning: UserAnswer | Remark | None  # None when it is about the options, and unclear
    firm: bool = False  # the words were an option's very label, or a phrase that is only said to a question
    plain_yes: bool = False


def understand(utterance: str, question: Question, language: str) -> Understood:
    text = utterance.strip()
    for phrasings in phrasings_for(language) if len(text) <= _LONGEST_PICK else ():
        if understood := _Options(question, phrasings).understand(text):
            is_pick = isinstance(understood.meaning, UserAnswer) and understood.meaning.picked
            return Understood(None) if is_pick and text.endswith("?") and not understood.firm else understood
    for phrasings in phrasings_for(language):
        words = Words.of(text[:_LONGEST_PICK])
        if (end := phrasings.prefix_end("own_words", words)) and end < len(words.starts):
            return Understood(_own_words(text[words.starts[end] :], question, language), firm=True)
    return Understood(_own_words(text, question, language))


def _own_words(text: str, question: Question, language: str) -> UserAnswer:
    if question.own_words not in (OwnWords.NUMBER, OwnWords.INTEGER):
        return UserAnswer(words=text)
    digits = text.rstrip(".!")
    if language == "en" and _ENGLISH_NUMBER.fullmatch(digits):
        return UserAnswer(words=digits.replace(",", ""))
    if language != "en" and _OTHER_NUMBER.fullmatch(digits):
        return UserAnswer(words=re.sub("[. ]", "", digits).replace(",", "."))
    for phrasings in phrasings_for(language) if not re.search(r"\d", text) else ():
        found = phrasings.match("pick_number", Words.of(text[:_LONGEST_PICK]), may_object=False)
        if found and (number := found[0]) is not None and number >= 0:
            return UserAnswer(words=str(number))
    return UserAnswer(words=digits)


class _Options:
    """A question's options, as one language's speakers name them."""

    def __init__(self, question: Question, phrasings: Phrasings) -> None:
        self._question, self._phrasings = question, phrasings
        self._labels = [_ASIDE.sub("", option.label) or option.label for option in question.options]
        self._fillers = phrasings.word_sets["fillers"]
        self._label_ends = {word for label in self._labels for word in self._words(label)[-1:]}

    def understand(self, text: str) -> Understood | None:
        """None when the words are not about the options or the question."""
        whole = self._labelled(text)
        plain_yes = self._says("yes", text)
        if len(whole) == 1 and not text.endswith("?"):
            return Understood(UserAnswer(tuple(whole)), firm=True, plain_yes=plain_yes)
        if remark := self._remark(_ONLY_TO_A_QUESTION, text):
            return Understood(remark, firm=True)
        picks = self._named(text, plain_yes=plain_yes) if self._labels else None
        remark = None if picks and picks.meaning else self._remark(_ALSO_COMMANDS, text)
        return Understood(remark) if remark else picks

    def _remark(self, among: dict[str, Remark], text: str) -> Remark | None:
        return next((remark for key, remark in among.items() if self._match(key, text)), None)

    def _named(self, text: str, *, plain_yes: bool) -> Understood | None:
        if self._says("pick_all", text):
            both = self._says("pick_both", text)
            return self._picks(
                [{at} for at in range(len(self._labels))] if len(self._labels) == 2 or not both else []
            )
        if self._question.several and self._says("pick_none", text):
            return Understood(UserAnswer())
        if (meant := self._meant(text)) is not None:
            return self._picks([meant], plain_yes=plain_yes)
        joiners = "|".join(self._phrasings.word_sets["joiners"])
        parts = [part for part in re.split(rf"(?i)[,;&]|\.\s|\b(?:{joiners})\b", text) if self._content(part)]
        found = [self._meant(part) for part in parts]
        return None if None in found else self._picks([each for each in found if each is not None])

    def _picks(self, parts: list[set[int]], *, plain_yes: bool = False) -> Understood:
        picked = tuple(sorted(set().union(*parts)))
        clear = (
            parts and all(len(part) == 1 for part in parts) and (self._question.several or len(picked) == 1)
        )
        return Understood(UserAnswer(picked) if clear else None, plain_yes=plain_yes)

    def _meant(self, text: str) -> set[int] | None:
        """Each option that it may name. The set is empty when it names one that cannot be told."""
        if whole := self._labelled(text):
            return whole
        for key in ("pick_place", "pick_number"):
            if (found := self._match(key, text)) and found[0] is not None:
                return self._numbered(found[0], bare=key == "pick_number")
        for keys in (("yes", "approve", "confirm"), ("no", "deny")):
            if any(self._says(key, text) for key in keys):
                firsts = (label.split(",")[0] for label in self._labels)
                labelled = {at for at, first in enumerate(firsts) if self._says(keys[0], first)}
                labelled |= {
                    at for at, label in enumerate(self._labels) if plain(label).split()[:1] == [keys[0]]
                }
                return labelled or self._in_part(self._content(text)) or set()
        content = self._content(text)
        named = self._in_part(content) if content else set()
        return set() if named is None and all(word.isdigit() for word in content) else named

    def _labelled(self, text: str) -> set[int]:
        """Those whose label is all that was said. A bare number may be an option's place, too."""
        if self._match("pick_number", text):
            return set()
        said = _squashed(self._words(text))
        return {
            at
            for at, (label, option) in enumerate(zip(self._labels, self._question.options, strict=True))
            if text == option.label
            or (said and said in (_squashed(self._words(each)) for each in (label, option.label)))
        }

    def _numbered(self, number: int, *, bare: bool) -> set[int]:
        count = len(self._labels)
        placed = {number - 1 if number > 0 else count + number} if 0 < abs(number) <= count else set()
        if not bare:
            return placed
        labels = [self._words(label) for label in self._labels]
        if labelled := {at for at, label in enumerate(labels) if str(number) in label}:
            return labelled | placed
        return set() if any(word.isdigit() for label in labels for word in label[:1]) else placed

    def _in_part(self, content: list[str]) -> set[int] | None:
        """Those whose label has all these words. "Delete" alone does not name "Do not delete"."""
        labels = [self._words(option.label) for option in self._question.options]
        if whole := {
            at
            for at, label in enumerate(self._labels)
            if _squashed(self._content(label)) == _squashed(content)
        }:
            return whole
        found = {at for at, label in enumerate(labels) if all(_stands_in(word, label) for word in content)}
        unsaid = self._phrasings.word_sets["negations"].difference(content)
        return set() if any(unsaid.intersection(labels[at]) for at in found) else found or None

    def _words(self, text: str) -> list[str]:
        for sign, word in _SIGNS.items():
            text = re.sub(sign, word, text)
        return [self._phrasings.in_digits(word) for word in plain(text).split()]

    def _content(self, text: str) -> list[str]:
        """Without the words around a choice, as in "let's go with the red one"."""
        said, words = plain(text).split(), self._words(text)
        if said[-1:] == ["one"] and "the" in said and said[-2] not in self._fillers:
            words.pop()
        # The "a" of "Option A" is no filler, nor the language Go.
        last = [word for word in words[-1:] if word not in self._fillers or word in self._label_ends]
        return [word for word in words[:-1] if word not in self._fillers] + last

    def _match(self, key: str, text: str) -> tuple[int | None, str] | None:
        signed = any(re.search(sign, text) for sign in _SIGNS)
        return None if signed else self._phrasings.match(key, Words.of(text), may_object=False)

    def _says(self, key: str, text: str) -> bool:
        return self._match(key, text) == (None, "")


def _squashed(words: list[str]) -> str:
    return unspaced(" ".join(words))


def _stands_in(word: str, label: list[str]) -> bool:
    is_stem = len(word) >= _SHORTEST_STEM and word.isalpha()
    return word in label or (is_stem and any(each.startswith(word) for each in label))
