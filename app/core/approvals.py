"""Requests for permission: one at a time, and answerable by voice only just after they were heard."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from saywell.app.conversation.turns import Approval
from saywell.app.core.effects import SetOption
from saywell.app.speech.phrases import phrase
from saywell.app.speech.requests.description import Description

# After this, a "yes" is more likely meant for something else.
ANSWER_WINDOW = 15.0

# Not 13 to 19 or 30 to 90 in tens, which are heard as each other, nor 22 and the like, which a stutter gives.
_NUMBERS = [number for number in range(21, 99) if number % 10 and number % 11]


class RequestPhase(Enum):
    """Of the first request."""

    UNSPOKEN = auto()
    BEING_SPOKEN = auto()  # or queued to be
    ANSWERABLE = auto()
    LAPSED = auto()  # its time is up, and it is still the last thing that was spoken
    PASSED = auto()  # something else has been spoken since


@dataclass(frozen=True, slots=True)
class ApprovalRequest:
    view: Approval
    agent: str
    work: int
    who: str  # as it is spoken
    description: Description
    wrong_numbers: int = 0
    asked_in: int = 0  # `work` as the adapter has it, which knows no subagent's job and no terminal's turn
    choice: SetOption | None = None  # it is not the agent that asks: the user is to confirm this

    @property
    def prompt(self) -> str:
        return phrase(
            "approve_or_deny" if self.view.number is None else "confirm_or_deny", self.description.language
        )

    @property
    def spoken(self) -> str:
        language, risk = self.description.language, self.view.risk
        if self.view.confirms_always:
            name = "always_covers" if self.view.call.tells_what_always_covers else "always_unknown"
            return f"{phrase(name, language, scope=self.view.call.always.rstrip('.'))} {self.prompt}"
        name = "confirm_choice" if self.choice else "approval"
        wish = phrase(name, language, who=self.who, action=self.description.action)
        return " ".join([wish, *([phrase(f"risk_{risk}", language)] if risk else []), self.prompt])

    def with_new_number(self, now: float) -> "ApprovalRequest":
        """Drawn from the clock's last digits, which the agent cannot know."""
        others = [number for number in _NUMBERS if number != self.view.number]
        number = others[hash((now, self.view.id)) % len(others)]
        return replace(self, view=replace(self.view, number=number), wrong_numbers=0)


@dataclass(frozen=True, slots=True)
class Approvals:
    requests: tuple[ApprovalRequest, ...] = ()
    phase: RequestPhase = RequestPhase.UNSPOKEN
    window_end: float = -math.inf

    @property
    def current(self) -> ApprovalRequest | None:
        return self.requests[0] if self.requests else None

    @property
    def announced(self) -> bool:
        return self.phase is not RequestPhase.UNSPOKEN

    @property
    def answerable(self) -> bool:
        return self.phase is RequestPhase.ANSWERABLE

    @property
    def spoken_last(self) -> bool:
        return self.phase in (RequestPhase.ANSWERABLE, RequestPhase.LAPSED)

    def heard(self, now: float) -> "Approvals":
        return Approvals(self.requests, RequestPhase.ANSWERABLE, now + ANSWER_WINDOW)

    def at(self, now: float) -> "Approvals":
        return (
            Approvals(self.requests, RequestPhase.LAPSED)
            if self.answerable and now >= self.window_end
            else self
        )

    def after_other_speech(self) -> "Approvals":
        return Approvals(self.requests, RequestPhase.PASSED) if self.spoken_last else self

    def add(self, request: ApprovalRequest) -> "Approvals":
        return replace(self, requests=(*self.requests, request))

    def with_current(self, request: ApprovalRequest) -> "Approvals":
        return replace(self, requests=(request, *self.requests[1:]))

    def without(self, request: ApprovalRequest) -> "Approvals":
        rest = tuple(other for other in self.requests if other is not request)
        return Approvals(rest) if request is self.current else replace(self, requests=rest)
