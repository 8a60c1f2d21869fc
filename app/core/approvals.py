"""Requests for permission: one at a time, and answerable by voice only just after they were heard."""

import math
from dataclasses import dataclass, replace

from saywell.app.conversation.tools import ToolCall
from saywell.app.conversation.turns import Approval
from saywell.app.speech.dictation import Dictation
from saywell.app.speech.phrases import phrase, tool_name
from saywell.app.speech.read_out import read_out

# After this, a "yes" is more likely meant for something else.
ANSWER_WINDOW = 15.0


@dataclass(frozen=True, slots=True)
class ApprovalRequest:
    view: Approval
    agent: str
    work: int
    spoken: str


@dataclass(frozen=True, slots=True)
class Approvals:
    requests: tuple[ApprovalRequest, ...] = ()
    announced: bool = False  # the first one's request has been queued to be spoken
    window_end: float = -math.inf  # and that again, once anything else has been spoken

    @property
    def current(self) -> ApprovalRequest | None:
        return self.requests[0] if self.requests else None

    def answerable(self, now: float) -> bool:
        return now < self.window_end

    def add(self, request: ApprovalRequest) -> "Approvals":
        return replace(self, requests=(*self.requests, request))

    def without(self, request: ApprovalRequest) -> "Approvals":
        rest = tuple(other for other in self.requests if other is not request)
        return Approvals(rest) if request is self.current else replace(self, requests=rest)


def request_for(
    number: int, agent: str, work: int, call: ToolCall, asker: str, dictation: Dictation
) -> ApprovalRequest:
    who = asker or phrase("the_agent")
    if action := read_out(call, dictation):
        spoken = phrase("approval", who=who, action=action)
    else:
        spoken = phrase("approval_needs_click", who=who, tool=tool_name(call.name))
    return ApprovalRequest(Approval(number, call, asker, by_voice=action is not None), agent, work, spoken)
