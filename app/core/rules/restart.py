"""Closing and reopening: all is shown, and nothing is played, sent or done twice."""

from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Delivery, JobStatus, Origin, Outcome
from saywell.app.core import events
from saywell.app.core.effects import Silence
from saywell.app.core.inbox import Inbox, Utterance
from saywell.app.core.rules import asks, drafts, hands_free, permission, stopping
from saywell.app.core.state import AgentState, Step
from saywell.app.journal import entries as e
from saywell.app.speech.phrases import phrase
from saywell.app.words.commands import as_answer, as_command

_LEFT_AS = {Delivery.WAITING: Delivery.NOT_PLAYED, Delivery.PLAYING: Delivery.CUT_SHORT}


def opened(s: Step) -> None:
    for agent in s.agents:
        with s.at(agent):
            seated(s)


def seated(s: Step) -> None:
    s.last_id = max(s.last_id, *(past.last_id for past in s.pasts.values()))
    _end_what_was_open(s)  # after a crash, closing never did
    unsent = sorted(s.past.waiting.values(), key=lambda entry: entry.turn)
    held = [Utterance(u.turn, u.origin, u.text, held=True) for u in unsent]
    # What is being said just now goes on in this conversation, where its old number may be taken.
    # What had been said to its end was meant for the other, so it is kept and not sent.
    being_said = [
        replace(place.readdressed(), id=s.new_id(), withdrawn=place.withdrawn or place.ended is not None)
        for place in s.desk.inbox.captures
    ]
    s.desk.inbox = Inbox((*held, *being_said))
    drafts.restore(s)


def vacated(s: Step) -> None:
    agent = s.desk.agent
    for query in reversed(s.asks):
        if query.agent == agent:
            asks.end(s, query.ticket, None)
    for work in {ask.work for ask in s.approvals.requests}:
        permission.deny_all(s, work)
    if s.queues.playing and s.queues.playing.item.agent == agent:
        s.do(Silence())
        s.queues = replace(s.queues, playing=None)
    s.queues = s.queues.without(lambda item: item.agent == agent)
    _end_what_was_open(s, reason="left")
    drafts.keep(s)
    s.desk = AgentState(agent, s.desk.options, Inbox(s.desk.inbox.captures))
    s.agents, s.held_alert = {**s.agents, agent: s.desk}, ""


def closing(s: Step) -> None:
    s.closed = True
    for agent in s.agents:
        with s.at(agent):
            _end_what_was_open(s)
            drafts.keep(s)
            for place in s.desk.inbox.captures:
                if place.words and place.capture:  # its clean-up will never end
                    keep_last_words(s, events.Transcribed(place.capture, place.words))


def keep_last_words(s: Step, event: events.Event) -> None:
    if isinstance(event, events.Transcribed) and (place := s.desk.inbox.captured(event.capture)):
        s.desk.inbox = s.desk.inbox.without(place)
        words = place.words or hands_free.addressed_words(s, replace(place, words=event.text))
        if not words or as_command(words) or (place.approval_open and as_answer(words)):
            return
        if not place.withdrawn and (place.query is not None or Switch.REVIEW in s.switches):
            drafts.add(s, words)  # held in line, it would go to the agent on Resume
            return
        s.do(e.Queued(place.id, words, place.origin))
        if place.withdrawn:
            stopping.withdraw(s, replace(place, capture=None, words=words))


def _end_what_was_open(s: Step, reason: str = "closed") -> None:
    for turn in s.past.turns.values():
        if turn.outcome is Outcome.RUNNING:
            s.do(e.Failed(turn.id, phrase(reason)))
        if turn.card and turn.card.delivery in _LEFT_AS:
            s.do(e.Played(turn.id, _LEFT_AS[turn.card.delivery]))
    s.do(*(e.JobReported(job.id, JobStatus.INTERRUPTED) for job in s.past.jobs.values() if job.status.open))
    if notes := tuple(sorted(s.past.untold_notes)):
        wake_turn = s.new_id()  # one that failed, which is how a note is held with Retry
        s.do(e.Began(wake_turn, Origin.WAKE, notes), e.Failed(wake_turn, phrase(reason)))
