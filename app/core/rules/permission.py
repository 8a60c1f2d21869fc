"""Asking the user whether a tool may run, and taking the answer."""

from dataclasses import replace

from saywell.app.core import events
from saywell.app.core.approvals import Ask, ask_for
from saywell.app.core.commands import as_verdict
from saywell.app.core.effects import AnswerApproval
from saywell.app.core.inbox import Utterance
from saywell.app.core.phrases import phrase
from saywell.app.core.queues import Item, Kind
from saywell.app.core.rules import agents, playback
from saywell.app.core.state import Step
from saywell.app.journal.entries import Asked, Decided
from saywell.ui.intents import Decide, Switch, Verdict


def needed(s: Step, event: events.ApprovalNeeded) -> None:
    call = event.call
    turn = event.work if s.desk.live_turn and s.desk.live_turn.id == event.work else None
    job = event.work if s.desk.jobs.live(event.work) else None
    if turn is None and job is None and event.work != events.BETWEEN_TURNS:
        s.do(AnswerApproval(event.work, call.id, Verdict.DENIED))
        return
    ask = ask_for(s.new_id(), s.desk.agent, event.work, call, _asker(s, for_job=job is not None))
    s.approvals = s.approvals.add(ask)
    s.desk.notices = s.desk.notices.drop(f"tool {call.id}")  # it has not started, and may never
    s.do(Asked(ask.view.id, call.name, call.arguments, ask.spoken, turn, job))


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
    s.approvals = replace(s.approvals, announced=True)
    s.queues = s.queues.add(Item(Kind.APPROVAL, ask.spoken, ask.agent))


def ask_again(s: Step) -> None:
    playback.drop(s, lambda item: item.kind is Kind.APPROVAL)
    s.approvals = replace(s.approvals, announced=False)


def clicked(s: Step, intent: Decide) -> None:
    ask = s.approvals.current
    if ask and intent.approval in (None, ask.view.id):
        _decide(s, ask, intent.verdict)


def answered_by(s: Step, utterance: Utterance) -> bool:
    """A yes counts only for a request that was heard whole; a no needs only to have heard it begin."""
    ask = s.approvals.current
    verdict = as_verdict(utterance.words, hands_free=utterance.hands_free)
    if not ask or not verdict:
        return False
    just_asked = utterance.answers == ask.view.id
    being_asked = s.queues.current is not None and s.queues.current.kind is Kind.APPROVAL
    counts = (just_asked or being_asked) if verdict is Verdict.DENIED else (just_asked and ask.view.by_voice)
    if counts:
        _decide(s, ask, verdict)
    return counts


def deny_all(s: Step, work: int, call: str | None = None) -> None:
    for ask in s.approvals.asks:
        if (ask.agent, ask.work) == (s.desk.agent, work) and call in (None, ask.view.call.id):
            _decide(s, ask, Verdict.DENIED)


def _decide(s: Step, ask: Ask, verdict: Verdict) -> None:
    if ask is s.approvals.current:
        playback.drop(s, lambda item: item.kind is Kind.APPROVAL)
    s.approvals = s.approvals.without(ask)
    with s.at(ask.agent):
        s.do(Decided(ask.view.id, verdict), AnswerApproval(ask.work, ask.view.call.id, verdict))
