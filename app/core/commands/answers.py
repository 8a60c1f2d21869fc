"""Spoken answers to a request for permission. One that does not count is never a turn either."""

from dataclasses import replace

from saywell.app.conversation.tools import Decision, Verdict
from saywell.app.conversation.turns import Outcome
from saywell.app.core.approvals import ApprovalRequest, RequestPhase
from saywell.app.core.events import BETWEEN_TURNS
from saywell.app.core.line import Utterance
from saywell.app.core.queues import ItemKind
from saywell.app.core.rules import drafts, permission, readings
from saywell.app.core.state import AgentState, Step
from saywell.app.words.commands import Command, SpokenCommand

_TRIES = 3  # at one number


def answer(s: Step, agent: AgentState, utterance: Utterance, said: SpokenCommand) -> bool:
    request = s.approvals.current
    if request is None:
        return _too_late(s, agent, utterance, said)
    if said.command in (Command.YES, Command.NO) and not _was_asked_last(s, agent, utterance, request):
        return False
    then = utterance.open_then
    if said.command in (Command.DENY, Command.NO):
        permission.decide(s, request, Decision(Verdict.DENIED, said.text))
        if request.choice:  # no agent takes the reason, or acknowledges the denial
            readings.tell(s, "mode_kept")
            if said.text:
                drafts.add(s, agent, said.text)
    elif said.command is Command.ALWAYS:
        _offer_always(s, request)
    elif s.queues.current and s.queues.current.kind is ItemKind.APPROVAL:
        s.queues = s.queues.released()  # the rest of it is spoken, and ends by asking
    elif "?" in utterance.words or not (then.answerable and then.approval == request.view.id):
        permission.repeat(s, request)
    else:
        _consent(s, request, utterance, said)
    return True


def read_request(s: Step) -> bool:
    if request := s.approvals.current:
        in_full = request.description.in_full
        permission.repeat(s, request, in_full and f"{in_full}\n\n{request.prompt}")
    return request is not None


def _too_late(s: Step, agent: AgentState, utterance: Utterance, said: SpokenCommand) -> bool:
    """With no request open, the words may be for the agent, if it has had the chance to ask something."""
    latest, then = s.past(agent).latest(lambda turn: not turn.origin.ambient), utterance.open_then
    unanswered = latest is not None and latest.outcome is not Outcome.ENDED_WELL
    explicit = said.command not in (Command.YES, Command.NO) and not said.text
    only_for_requests = said.command is Command.APPROVE_EDITS or said.number is not None
    if not (then.answerable and not said.text) and not (
        explicit and (then.approval is not None or unanswered or only_for_requests)
    ):
        return False
    readings.tell(s, "no_approval")
    return True


def _was_asked_last(s: Step, agent: AgentState, utterance: Utterance, request: ApprovalRequest) -> bool:
    """A plain yes or no may instead answer what the agent in front, or another program, has asked since."""
    current, turn, then = s.queues.current, agent.live_turn, utterance.open_then
    holds_up_the_turn = turn is not None and turn.id == request.work and then.ask is None
    being_asked = current is not None and current.kind is ItemKind.APPROVAL
    spoken_last = s.approvals.phase in (RequestPhase.ANSWERABLE, RequestPhase.LAPSED)
    return holds_up_the_turn or being_asked or spoken_last or then.answerable


def _consent(s: Step, request: ApprovalRequest, utterance: Utterance, said: SpokenCommand) -> None:
    view = request.view
    if view.number is not None and said.number == view.number:
        permission.decide(s, request, Decision(Verdict.ALWAYS if view.confirms_always else Verdict.APPROVED))
    elif view.number is not None and said.number is not None:
        _wrong_number(s, request)
    elif view.risk or (view.confirms_always and said.command is not Command.APPROVE):
        permission.remind(s, request, "needs_the_number")
    elif said.command is Command.YES and utterance.hands_free:
        permission.remind(s, request, "say_approve")
    elif said.number is not None:  # it was meant for another request
        permission.repeat(s, request)
    elif said.command is not Command.APPROVE_EDITS:
        permission.decide(s, request, Decision(Verdict.APPROVED))
    elif request.description.is_edit and request.work != BETWEEN_TURNS:
        asker = s.agents[request.agent]
        asker.edits_approved = (*asker.edits_approved[-1:], request.work)  # a turn and a job run at once
        permission.approve_edits(s, asker)
    else:
        permission.remind(s, request, "not_an_edit")


def _wrong_number(s: Step, request: ApprovalRequest) -> None:
    request = replace(request, wrong_numbers=request.wrong_numbers + 1)
    if changes := request.wrong_numbers >= _TRIES:
        request = request.with_new_number(s.now)
        permission.record(s, request)
    s.approvals = s.approvals.with_current(request)
    permission.remind(s, request, "number_changed" if changes else "wrong_number")


def _offer_always(s: Step, request: ApprovalRequest) -> None:
    if not request.view.call.always:
        permission.remind(s, request, "no_always")
        return
    if not request.view.confirms_always:
        request = replace(request, view=replace(request.view, confirms_always=True)).with_new_number(s.now)
        s.approvals = s.approvals.with_current(request)
        permission.record(s, request)
    permission.repeat(s, request)
