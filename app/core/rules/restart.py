"""Starting, quitting and changing conversation: all is shown, and nothing is played, sent or done twice."""

from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.questions import FormOutcome
from saywell.app.conversation.turns import Delivery, JobStatus, Origin, Outcome
from saywell.app.core import events
from saywell.app.core.effects import Silence
from saywell.app.core.line import SendStatus, Utterance, UtteranceLine, UtterancePhase
from saywell.app.core.rules import asks, drafts, permission, stopping
from saywell.app.core.rules.hearing import hands_free
from saywell.app.core.rules.speaking import readings
from saywell.app.core.state import AgentState, Step
from saywell.app.journal import entries as e
from saywell.app.speech.phrases import phrase
from saywell.app.words.commands.spoken import commands_in

_LEFT_AS = {Delivery.WAITING: Delivery.NOT_PLAYED, Delivery.PLAYING: Delivery.CUT_SHORT}


def conversation_opened(s: Step, agent: AgentState) -> None:
    s.last_id = max(s.last_id, *(past.last_id for past in s.pasts.values()))
    _end_what_was_open(s, agent)  # after a crash, closing never did
    unsent = sorted(s.past(agent).waiting.values(), key=lambda entry: entry.turn)
    lost = (phrase("images_lost"),)
    held = [
        Utterance(u.turn, origin=u.origin, words=u.text, status=SendStatus.HELD, context=lost * u.has_images)
        for u in unsent
    ]
    agent.line = UtteranceLine((*held, *(_carried_over(s, place) for place in agent.line.captures)))
    drafts.restore(s, agent)
    if s.acknowledges_opening:
        s.acknowledges_opening = False
        readings.tell(s, "new_conversation")


def _carried_over(s: Step, place: Utterance) -> Utterance:
    """What is being said just now goes on in this conversation, where its old number may be taken.

    What had been said to its end was meant for the other, so it is kept and not sent.
    """
    place = replace(place.readdressed(), id=s.new_id())
    return place if place.phase is UtterancePhase.SPEAKING else place.with_status(SendStatus.WITHDRAWN)


def conversation_left(s: Step, agent: AgentState) -> None:
    for ask in reversed(s.asks):
        if ask.agent == agent.name:
            asks.end(s, ask.ticket, None)
    for work in {request.work for request in s.approvals.requests}:
        permission.deny_all(s, agent, work)
    s.forms = replace(s.forms, open=tuple(form for form in s.forms.open if form.agent != agent.name))
    if s.queues.playing and s.queues.playing.item.agent == agent.name:
        s.do(agent, Silence())
        s.queues = replace(s.queues, playing=None)
    s.queues = s.queues.without(lambda item: item.agent == agent.name)
    _end_what_was_open(s, agent, reason="left")
    drafts.keep(s, agent)
    s.agents = {
        **s.agents,
        agent.name: AgentState(agent.name, agent.options, UtteranceLine(agent.line.captures)),
    }
    s.held_alert, s.recent, s.last_played = "", (), None


def closing(s: Step) -> None:
    s.closed = True
    for agent in s.agents.values():
        _end_what_was_open(s, agent)
        drafts.keep(s, agent)
        for place in agent.line.captures:
            if place.phase is UtterancePhase.CLEANING_UP:  # which will never end now
                _keep(s, agent, place, place.words)


def keep_last_words(s: Step, agent: AgentState, event: events.Event) -> None:
    if isinstance(event, events.Transcribed) and (place := agent.line.captured(event.capture)):
        _keep(s, agent, place, hands_free.addressed_words(s, agent, replace(place, words=event.text)))


def _keep(s: Step, agent: AgentState, place: Utterance, words: str | None) -> None:
    agent.line = agent.line.without(place)
    if not words or commands_in(words, s.language):
        return
    answers = place.at_start.ask or (place.at_start.question and place.at_start.question.words)
    if not place.withdrawn and (answers or Switch.REVIEW in s.switches):
        drafts.add(s, agent, words)  # held in line, it would go to the agent on Resume
        return
    s.do(agent, e.Queued(place.id, words, place.origin))
    if place.withdrawn:
        stopping.withdraw(s, agent, replace(place, phase=UtterancePhase.WAITING, words=words))


def _end_what_was_open(s: Step, agent: AgentState, reason: str = "closed") -> None:
    past = s.past(agent)
    for turn in past.turns.values():
        if turn.outcome is Outcome.RUNNING:
            s.do(agent, e.Failed(turn.id, phrase(reason)))
        for form in turn.forms:
            if form.outcome is None:
                s.do(agent, e.FormEnded(form.id, FormOutcome.CANCELLED, turn=turn.id))
        if turn.card and turn.card.delivery in _LEFT_AS:
            s.do(agent, e.Played(turn.id, _LEFT_AS[turn.card.delivery]))
    s.do(
        agent,
        *(e.JobReported(job.id, JobStatus.INTERRUPTED) for job in past.jobs.values() if job.status.open),
    )
    if notes := tuple(sorted(past.untold_notes)):
        wake_turn = s.new_id()  # one that failed, which is how a note is held with Retry
        s.do(agent, e.Began(wake_turn, Origin.WAKE, notes), e.Failed(wake_turn, phrase(reason)))
