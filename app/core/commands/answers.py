"""Spoken answers to a request for permission. One that does not count is never a turn either."""

from dataclasses import replace

from saywell.app.conversation.tools import Decision, Verdict
from saywell.app.conversation.turns import Outcome
from saywell.app.core.approvals import ApprovalRequest
from saywell.app.core.events import BETWEEN_TURNS
from saywell.app.core.line import Utterance
from saywell.app.core.queues import ItemKind
from saywell.app.core.rules import drafts, permission
from saywell.app.core.rules.speaking import readings
from saywell.app.core.state import AgentState, Step
from saywell.app.words.commands.spoken import Command, SpokenCommand

_TRIES = 3  # at one number
_YES_OR_NO = (Command.YES, Command.NO, Command.UNCLEAR_ANSWER)  # which may answer something else


def answer(s: Step, agent: AgentState, utterance: Utterance, said: SpokenCommand, *, by_name: bool) -> bool:
    request = next((each for each in s.approvals.requests if each.agent == agent.name or not by_name), None)
    if request is None and s.approvals.current and said.command not in _YES_OR_NO and not said.text:
        permission.repeat(s, s.approvals.current)  # another agent's, and it says whose
        return True
    if request is None:
        return _with_no_request(s, agent, utterance, said)
    if said.command in _YES_OR_NO and not _was_asked_last(s, agent, utterance, request):
        return not said.text and _was_for_another(s, agent)
    at_start, denies = utterance.at_start, said.command in (Command.DENY, Command.NO)
    if denies and (by_name or at_start.approval in (None, request.view.id)):
        _deny(
            s, agent, request, s.lexicon.with_names(request.agent, said.text) if utterance.raw else said.text
        )
    elif denies or request is not s.approvals.current:  # the user has heard another one
        permission.ask_first(s, request)
        if said.text:
            drafts.add(s, agent, said.text)
    elif said.command is Command.ALWAYS:
        _offer_always(s, request)
    elif s.queues.current and s.queues.current.kind is ItemKind.APPROVAL:
        s.queues = s.queues.released()  # the rest of it is spoken, and ends by asking
    elif "?" in utterance.words or not (at_start.answerable and at_start.approval == request.view.id):
        permission.repeat(s, request)
    elif said.command is Command.UNCLEAR_ANSWER:
        permission.remind(s, request, "unclear_answer")
    else:
        _consent(s, request, utterance, said)
    return True


def read_request(s: Step) -> bool:
    if request := s.approvals.current:
        permission.read_in_full(s, request)
    return request is not None


def _deny(s: Step, agent: AgentState, request: ApprovalRequest, reason: str) -> None:
    permission.decide(s, request, Decision(Verdict.DENIED, reason))
    if request.choice:  # no agent takes the reason, or acknowledges the denial
        readings.tell(s, "mode_kept")
        if reason:
            drafts.add(s, agent, reason)


def _was_for_another(s: Step, agent: AgentState) -> bool:
    """A yes or no to what an agent in the background has just asked must not reach the one in front."""
    asker, turn = readings.just_heard(s) or (s.front, None)
    if asker.name in (s.active, agent.name) or not (turn and turn.card and "?" in turn.card.text) or s.asks:
        return False
    readings.tell(s, "name_first", agent=asker.title)
    s.last_heard = None
    return True


def _with_no_request(s: Step, agent: AgentState, utterance: Utterance, said: SpokenCommand) -> bool:
    """With no request open, the words may be for the agent, if it has had the chance to ask something."""
    latest, at_start = s.past(agent).latest_user_turn, utterance.at_start
    unanswered = latest is not None and latest.outcome is not Outcome.ENDED_WELL
    explicit = said.command not in _YES_OR_NO and not said.text
    only_for_requests = said.command is Command.APPROVE_EDITS or said.number is not None
    if not (at_start.answerable and not said.text) and not (
        explicit and (at_start.approval is not None or unanswered or only_for_requests)
    ):
        return not said.text and _was_for_another(s, agent)
    readings.tell(s, "no_approval")
    return True


def _was_asked_last(s: Step, agent: AgentState, utterance: Utterance, request: ApprovalRequest) -> bool:
    """A plain yes or no may instead answer what the agent in front, or another program, has asked since."""
    current, turn, at_start = s.queues.current, agent.running, utterance.at_start
    holds_up_the_turn = turn is not None and turn.id == request.work and at_start.ask is None
    being_asked = current is not None and permission.is_about_request(s, current)
    return holds_up_the_turn or (
        request is s.approvals.current and (being_asked or s.approvals.spoken_last or at_start.answerable)
    )


def _consent(s: Step, request: ApprovalRequest, utterance: Utterance, said: SpokenCommand) -> None:
    view = request.view
    if view.number is not None and said.number == view.number:
        permission.decide(s, request, Decision(Verdict.ALWAYS if view.confirms_always else Verdict.APPROVED))
    elif view.number is not None and said.number is not None:
        _wrong_number(s, request)
    elif view.risk and view.confirms_always and said.command is Command.APPROVE:  # just this once, after all
        _set_always(s, request, always=False)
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
    if request.view.call.always:
        _set_always(s, request, always=True)
    else:
        permission.remind(s, request, "no_always")


def _set_always(s: Step, request: ApprovalRequest, *, always: bool) -> None:
    """Each has a number of its own."""
    if request.view.confirms_always != always:
        request = replace(request, view=replace(request.view, confirms_always=always)).with_new_number(s.now)
        s.approvals = s.approvals.with_current(request)
        permission.record(s, request)
    permission.repeat(s, request)
