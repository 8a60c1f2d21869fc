"""What an agent or one of its tools asks the user in the middle of its work, and what the user answers."""

from dataclasses import dataclass
from enum import StrEnum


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


@dataclass(frozen=True, slots=True)
class QuestionForm:
    """Questions that are put one after another, and whose answers go back together."""

    questions: tuple[Question, ...]  # at least one
    preface: str = ""
    server: str = ""  # the tool server that asks, when the agent itself does not
    blocks: bool = True  # the work waits for it. One that does not stays open after its turn


@dataclass(frozen=True, slots=True)
class UserAnswer:
    """Empty for a question that was skipped."""

    picked: tuple[int, ...] = ()  # among the options, from 0
    words: str = ""  # a number is in digits


class FormOutcome(StrEnum):
    ANSWERED = "answered"
    DECLINED = "declined"  # by the user
    CANCELLED = "cancelled"  # with no word from the user on it: by Stop, or by the asker


@dataclass(frozen=True, slots=True)
class FormResult:
    outcome: FormOutcome
    answers: tuple[UserAnswer, ...] = ()  # when answered, a valid one for each question
