"""Asking the user whether a tool may run, and taking the answer."""

import math
from dataclasses import replace

from saywell.app.conversation.intents import Decide, Switch
from saywell.app.conversation.tools import Verdict
from saywell.app.core import events
from saywell.app.core.approvals import ApprovalRequest, request_for
from saywell.app.core.effects import AnswerApproval
from saywell.app.core.inbox import Utterance
from saywell.app.core.queues import Item, Kind
from saywell.app.core.rules import agents, playback, readings
from saywell.app.core.state import Step
from saywell.app.journal.entries import ApprovalRequested, Decided, Noticed
from saywell.app.speech.phrases import phrase
from saywell.app.words.commands import ApprovalAnswer, as_answer


def needed(s: Step, event: events.ApprovalNeeded) -> None:
    call = event.call
    turn = event.work if s.desk.live_turn and s.desk.live_turn.id == event.work else None
    job = event.work if s.desk.jobs.live(event.work) else None
    if turn is None and job is None and event.work != events.BETWEEN_TURNS:
        s.do(AnswerApproval(event.work, call.id, Verdict.DENIED))
        return
    project = s.desk.options.folder if job is None else s.desk.options.colleague_folder
    ask = request_for(s.new_id(), s.desk.agent, event.work, call, _asker(s, for_job=job is not None), project)
    s.approvals = s.approvals.add(ask)
    s.desk.notices = s.desk.notices.drop(f"tool {call.id}")  # it has not started, and may never
    s.do(ApprovalRequested(ask.view.id, call.name, call.arguments, ask.spoken, turn, job))


def _asker(s: Step, *, for_job: bool) -> str:
    """An agent that has a name is named, since another may be in front by the time this is heard."""
    if s.desk.options.names or s.desk.agent != s.active:
        name = agents.display_name(s)
        return phrase("its_colleague", agent=name) if for_job else name
    return phrase("the_colleague") if for_job else ""


def announce(s: Step) -> None:
    """Queue the open request until it has been. One from the background waits out the quiet after Stop."""
    ask = s.approvals.current
    if not ask or s.approvals.announced or Switch.SPEAK not in s.switches:
        return
    if s.now < s.hushed_until and not (s.front.turn and s.front.turn.id == ask.work):
        return
    _queue(s, ask)


def _queue(s: Step, ask: ApprovalRequest, *, asked_in_call: bool = False) -> None:
    s.approvals = replace(s.approvals, announced=True)
    s.queues = s.queues.add(Item(Kind.APPROVAL, ask.spoken, ask.agent, asked_in_call=asked_in_call))


def repeat(s: Step, ask: ApprovalRequest) -> None:
    """The user has asked for it, so it is spoken with Speak off and during a call too."""
    playback.barge_in(s)
    _fall_silent(s)
    _queue(s, ask, asked_in_call=bool(s.discretion))


def ask_again(s: Step) -> None:
    _fall_silent(s)
    s.approvals = replace(s.approvals, announced=False)


def clicked(s: Step, intent: Decide) -> None:
    ask = s.approvals.current
    if ask and intent.approval in (None, ask.view.id):
        _decide(s, ask, intent.verdict)


def answered_by(s: Step, utterance: Utterance) -> bool:
    """Whether it is an answer to a request. One that does not count is never a turn either."""
    ask, answer = s.approvals.current, as_answer(utterance.words)
    if answer is None or not _is_for_a_request(s, utterance, answer):
        return False
    if ask is None:
        readings.tell(s, phrase("no_approval"))
    elif answer.verdict is Verdict.DENIED:
        _decide(s, ask, Verdict.DENIED)
    elif not ask.view.by_voice:
        _remind(s, ask, phrase("click_to_approve"))
    elif utterance.answers != ask.view.id or answer.doubtful:
        repeat(s, ask)
    elif utterance.hands_free and not answer.explicit:
        _remind(s, ask, phrase("say_approve"))
    else:
        _decide(s, ask, Verdict.APPROVED)
    return True


def _is_for_a_request(s: Step, utterance: Utterance, answer: ApprovalAnswer) -> bool:
    """A plain yes or no may instead answer what the agent in front, or another program, has asked since."""
    ask, turn = s.approvals.current, s.desk.live_turn
    if ask is None:
        return utterance.answers is not None or (answer.explicit and bool(utterance.approval_open or turn))
    spoken_last = s.approvals.window_end > -math.inf or (
        s.queues.current is not None and s.queues.current.kind is Kind.APPROVAL
    )
    holds_up_the_turn = turn is not None and turn.id == ask.work and utterance.query is None
    return answer.explicit or spoken_last or utterance.answers is not None or holds_up_the_turn


def _remind(s: Step, ask: ApprovalRequest, text: str) -> None:
    playback.barge_in(s)
    playback.drop(s, lambda item: item.kind is Kind.REMINDER)
    s.do(Noticed(text))
    s.queues = s.queues.add(Item(Kind.REMINDER, text, ask.agent, asked_in_call=bool(s.discretion)))


def _fall_silent(s: Step) -> None:
    playback.drop(s, lambda item: item.kind in (Kind.APPROVAL, Kind.REMINDER))


def deny_all(s: Step, work: int, call: str | None = None) -> None:
    for ask in s.approvals.requests:
        if (ask.agent, ask.work) == (s.desk.agent, work) and call in (None, ask.view.call.id):
            _decide(s, ask, Verdict.DENIED)


def _decide(s: Step, ask: ApprovalRequest, verdict: Verdict) -> None:
    if ask is s.approvals.current:
        _fall_silent(s)
    s.approvals = s.approvals.without(ask)
    with s.at(ask.agent):
        s.do(Decided(ask.view.id, verdict), AnswerApproval(ask.work, ask.view.call.id, verdict))
