"""The forms that are open. One question is presented at a time."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from saywell.app.conversation.questions import OpenQuestion, Question, QuestionForm, QuestionKey, UserAnswer


@dataclass(frozen=True, slots=True)
class OpenForm:
    id: int
    agent: str
    work: int
    ticket: int  # the runtime's number for it
    form: QuestionForm
    for_job: bool
    asked_in: int  # `work` as the adapter has it, which knows no number for a terminal's turn
    answers: tuple[UserAnswer, ...] = ()  # so far
    unclear: str = ""

    @property
    def key(self) -> QuestionKey:
        return self.id, len(self.answers)

    @property
    def question(self) -> Question:
        return self.form.questions[len(self.answers)]

    @property
    def holds_up_a_turn(self) -> bool:
        return self.form.blocks and not self.for_job

    def view(self, asker: str, front: str) -> OpenQuestion:
        count, takes_typing = len(self.form.questions), self.holds_up_a_turn and self.agent == front
        return OpenQuestion(
            self.key, count, self.question, asker, self.form.preface, self.unclear, takes_typing
        )


class QuestionPhase(Enum):
    BEING_SPOKEN = auto()  # or queued to be
    ASKED = auto()  # it is still the last thing that was spoken, or Speak is off
    PASSED = auto()  # something else has been spoken since


@dataclass(frozen=True, slots=True)
class PresentedQuestion:
    key: QuestionKey
    phase: QuestionPhase = QuestionPhase.BEING_SPOKEN
    window_end: float = -math.inf  # until then, it is taken to have the user's attention
    draft: str = ""  # what the text box held when it came, which is no answer to it


@dataclass(frozen=True, slots=True)
class Forms:
    open: tuple[OpenForm, ...] = ()
    presented: PresentedQuestion | None = None

    def current(self, front: str) -> OpenForm | None:
        """One that holds up the agent in front comes first, so that no other can block the conversation."""
        first = (form for form in self.open if form.agent == front and form.holds_up_a_turn)
        return next(first, self.open[0] if self.open else None)

    def with_key(self, key: QuestionKey | None) -> OpenForm | None:
        return next((form for form in self.open if form.key == key), None)

    def expects_answer(self, now: float) -> bool:
        return self.presented is not None and now < self.presented.window_end
