"""What an agent or one of its tools asks the user in the middle of its work, and what the user answers."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import zip_longest


@dataclass(frozen=True, slots=True)
class QuestionOption:
    label: str
    description: str = ""


class OwnWords(StrEnum):
    """What a question takes beside its options, or in place of any."""

    NONE = "none"
    TEXT = "text"
    SECRET = "secret"  # typed on the card, and never stored
    NUMBER = "number"
    INTEGER = "integer"


_DIGITS = {OwnWords.INTEGER: r"-?[0-9]{1,15}", OwnWords.NUMBER: r"-?[0-9]{1,15}(\.[0-9]+)?"}


@dataclass(frozen=True, slots=True)
class UserAnswer:
    """Empty for a question that was skipped."""

    picked: tuple[int, ...] = ()  # among the options, from 0
    words: str = ""  # a number is in digits


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    options: tuple[QuestionOption, ...] = ()
    own_words: OwnWords = OwnWords.NONE
    several: bool = False  # more than one option may be picked
    optional: bool = False
    consent: bool = False  # its options are yes and no, and a tool may act on the first
    # Of how many are picked, where several may be; otherwise of the number, or of the text's length.
    least: float | None = None
    most: float | None = None

    def accepts(self, answer: UserAnswer) -> bool:
        picked, words = answer.picked, answer.words
        if not (picked or words):
            return self.optional or (self.several and not self.least)
        known = set(picked) <= set(range(len(self.options))) and len(set(picked)) == len(picked)
        if not known or (len(picked) > 1 and not self.several) or (words and self.own_words is OwnWords.NONE):
            return False
        size: float = len(picked) + bool(words) if self.options else len(words)
        if digits := _DIGITS.get(self.own_words):
            size = float(words) if re.fullmatch(digits, words) else math.nan
        least, most = self.least, self.most
        return (-math.inf if least is None else least) <= size <= (math.inf if most is None else most)

    def written(self, answer: UserAnswer) -> str:
        """The answer as it is shown and stored."""
        words = "(hidden)" if answer.words and self.own_words is OwnWords.SECRET else answer.words
        return "; ".join(filter(None, [*(self.options[at].label for at in answer.picked), words]))


@dataclass(frozen=True, slots=True)
class QuestionForm:
    """Questions that are put one after another, and whose answers go back together."""

    questions: tuple[Question, ...]  # at least one
    preface: str = ""
    server: str = ""  # the tool server that asks, when the agent itself does not
    blocks: bool = True  # the work waits for it. One that does not stays open after its turn


class FormOutcome(StrEnum):
    ANSWERED = "answered"
    DECLINED = "declined"  # by the user
    CANCELLED = "cancelled"  # with no word from the user on it: by Stop, or by the asker


@dataclass(frozen=True, slots=True)
class FormResult:
    outcome: FormOutcome
    answers: tuple[UserAnswer, ...] = ()  # when answered, a valid one for each question


QuestionKey = tuple[int, int]  # its form's id, and its index there


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """The one on the card."""

    key: QuestionKey
    count: int  # of the questions in its form
    question: Question
    asker: str = ""  # empty for the agent in front
    preface: str = ""
    unclear: str = ""  # what was last said to it, when that was no answer
    takes_typing: bool = False  # whatever is sent from the text box is for it


@dataclass(frozen=True, slots=True)
class AskedForm:
    """A form as its turn shows it."""

    id: int
    calls: int  # how many the turn had made when it was put
    questions: tuple[str, ...]  # those that were reached
    outcome: FormOutcome | None = None  # None while it is open
    answers: tuple[str, ...] = ()

    @property
    def exchanges(self) -> list[tuple[str, str]]:
        """Each question with its answer, or with why it has none."""
        none = {FormOutcome.ANSWERED: "Skipped", FormOutcome.DECLINED: "Declined", None: "Waiting for you"}
        pairs = zip_longest(self.questions, self.answers[: len(self.questions)])
        return [(question, answer or none.get(self.outcome, "Not answered")) for question, answer in pairs]
