"""Asking the user whether a tool may run, and taking the answer."""

import math
from dataclasses import replace

from saywell.app.conversation.intents import Decide, Switch
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import Outcome
from saywell.app.core import events
from saywell.app.core.approvals import ApprovalRequest, request_for
from saywell.app.core.effects import AnswerApproval
from saywell.app.core.line import Utterance
from saywell.app.core.queues import Item, ItemKind
from saywell.app.core.rules import playback, readings
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import ApprovalRequested, Decided, Noticed
from saywell.app.speech.dictation import Dictation
from saywell.app.speech.phrases import phrase
from saywell.app.words.commands import ApprovalAnswer, as_answer


def needed(s: Step, agent: AgentState, event: events.ApprovalNeeded) -> None:
    call = event.call
    turn = event.work if agent.live_turn and agent.live_turn.id == event.work else None
    job = event.work if agent.jobs.live(event.work) else None
    if turn is None and job is None and event.work != events.BETWEEN_TURNS:
        s.do(agent, AnswerApproval(event.work, call.id, Verdict.DENIED))
        return
    asker = _asker(s, agent, for_job=job is not None)
    project = agent.options.folder if job is None else agent.options.colleague_folder
    request = request_for(
        s.new_id(), agent.name, event.work, call, asker, Dictation(s.lexicon.is_distinct, project)
    )
    s.approvals = s.approvals.add(request)
    agent.notices = agent.notices.drop(f"tool {call.id}")  # it has not started, and may never
    s.do(agent, ApprovalRequested(request.view.id, call.name, call.arguments, request.spoken, turn, job))


def _asker(s: Step, agent: AgentState, *, for_job: bool) -> str:
    """An agent that has a name is named, since another may be in front by the time this is heard."""
    if agent.options.names or agent is not s.front:
        return phrase("its_colleague", agent=agent.title) if for_job else agent.title
    return phrase("the_colleague") if for_job else ""


def announce(s: Step) -> None:
    """Queue the open request until it has been. One from the background waits out the quiet after Stop."""
    request = s.approvals.current
    if not request or s.approvals.announced or Switch.SPEAK not in s.switches:
        return
    if s.now < s.hushed_until and not (s.front.turn and s.front.turn.id == request.work):
        return
    _queue(s, request)


def _queue(s: Step, request: ApprovalRequest, *, asked_in_call: bool = False) -> None:
    s.approvals = replace(s.approvals, announced=True)
    s.queues = s.queues.add(
        Item(ItemKind.APPROVAL, request.spoken, request.agent, asked_in_call=asked_in_call)
    )


def repeat(s: Step, request: ApprovalRequest) -> None:
    """The user has asked for it, so it is spoken with Speak off and during a call too."""
    playback.barge_in(s)
    _fall_silent(s)
    _queue(s, request, asked_in_call=bool(s.discretion))


def ask_again(s: Step) -> None:
    _fall_silent(s)
    s.approvals = replace(s.approvals, announced=False)


def clicked(s: Step, intent: Decide) -> None:
    request = s.approvals.current
    if request and intent.approval in (None, request.view.id):
        _decide(s, request, intent.verdict)


def answered_by(s: Step, agent: AgentState, utterance: Utterance) -> bool:
    """Whether it is an answer to a request. One that does not count is never a turn either."""
    request, answer, then = s.approvals.current, as_answer(utterance.words), utterance.open_then
    if answer is None or not _is_for_a_request(s, agent, utterance, answer):
        return False
    if request is None:
        readings.tell(s, agent, phrase("no_approval"))
    elif answer.verdict is Verdict.DENIED:
        _decide(s, request, Verdict.DENIED)
    elif not request.view.by_voice:
        _remind(s, request, phrase("click_to_approve"))
    elif answer.doubtful or not (then.answerable and then.approval == request.view.id):
        repeat(s, request)
    elif utterance.hands_free and not answer.explicit:
        _remind(s, request, phrase("say_approve"))
    else:
        _decide(s, request, Verdict.APPROVED)
    return True


def _is_for_a_request(s: Step, agent: AgentState, utterance: Utterance, answer: ApprovalAnswer) -> bool:
    """A plain yes or no may instead answer what the agent in front, or another program, has asked since."""
    request, turn, then = s.approvals.current, agent.live_turn, utterance.open_then
    if request is None:
        latest = s.past(agent).latest(lambda turn: not turn.origin.ambient)
        # With no reply to the latest turn, the agent has asked nothing that "approve" could answer.
        unanswered = latest is not None and latest.outcome is not Outcome.ENDED_WELL
        return then.answerable or (answer.explicit and (then.approval is not None or unanswered))
    spoken_last = s.approvals.window_end > -math.inf or (
        s.queues.current is not None and s.queues.current.kind is ItemKind.APPROVAL
    )
    holds_up_the_turn = turn is not None and turn.id == request.work and then.ask is None
    return answer.explicit or spoken_last or then.answerable or holds_up_the_turn


def _remind(s: Step, request: ApprovalRequest, text: str) -> None:
    playback.barge_in(s)
    playback.drop(s, lambda item: item.kind is ItemKind.REMINDER)
    s.do(s.agents[request.agent], Noticed(text))
    s.queues = s.queues.add(Item(ItemKind.REMINDER, text, request.agent, asked_in_call=bool(s.discretion)))


def _fall_silent(s: Step) -> None:
    playback.drop(s, lambda item: item.kind in (ItemKind.APPROVAL, ItemKind.REMINDER))


def deny_all(s: Step, agent: AgentState, work: int, call: str | None = None) -> None:
    for request in s.approvals.requests:
        if (request.agent, request.work) == (agent.name, work) and call in (None, request.view.call.id):
            _decide(s, request, Verdict.DENIED)


def _decide(s: Step, request: ApprovalRequest, verdict: Verdict) -> None:
    if request is s.approvals.current:
        _fall_silent(s)
    s.approvals = s.approvals.without(request)
    answer = AnswerApproval(request.work, request.view.call.id, verdict)
    s.do(s.agents[request.agent], Decided(request.view.id, verdict), answer)
