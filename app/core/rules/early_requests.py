"""Asks a model during the wait for the end of a turn. Until then nothing is shown, stored, played or run."""

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Origin
from saywell.app.core import events
from saywell.app.core.effects import DropEarlyRequest, Prepare, RequestEarly, RunTurn
from saywell.app.core.rules import turns
from saywell.app.core.rules.hearing import utterances
from saywell.app.core.rules.speaking import cards
from saywell.app.core.state import AgentState, RunningTurn, Step
from saywell.app.journal.entries import Heard, Reopened
from saywell.app.speech.marks import read_marks


def paused(s: Step, agent: AgentState, event: events.CapturePaused) -> None:
    drop(s, agent)
    place = agent.line.captured(event.words.capture)
    if place and _may_ask(s, agent, place.id) and (request := _as_sent(s, agent, place.id, event.words)):
        agent.early_request = place.id
        s.do(agent, request)


def _may_ask(s: Step, agent: AgentState, utterance: int) -> bool:
    is_ready = agent is s.front and agent.options.asks_early and not (agent.options.patient or agent.turn)
    is_meant = any(
        each.id == utterance and each.hands_free and not each.withdrawn for each in agent.line.captures
    )
    return is_ready and is_meant and not s.discretion


def _as_sent(s: Step, agent: AgentState, utterance: int, words: events.Transcribed) -> RequestEarly | None:
    """Tries the words on a copy of the state, so that every rule for an utterance holds here too."""
    trial = Step.of(s, s.now, s.pasts, s.lexicon)
    utterances.transcribed(trial, trial.front, words)
    turns.admit(trial, trial.agents[agent.name])
    done = {type(effect): effect for name, effect in trial.effects if name == agent.name}
    match done.get(Heard), done.get(RunTurn):
        # Reopening a turn changes the history, which only the journal can give.
        case Heard() as heard, RunTurn() as run if run.work == utterance and Reopened not in done:
            return RequestEarly(heard.text, run)
    return None


def replied(s: Step, agent: AgentState, event: events.RepliedEarly) -> None:
    if agent.early_request == event.work and Switch.SPEAK in s.switches:
        turn = RunningTurn(event.work, Origin.VOICE, read_marks(event.text))
        if speech := cards.own_speech(s, agent, turn):
            s.do(agent, Prepare(speech.text, s.language_of(speech.text)))


def settle(s: Step, agent: AgentState) -> None:
    """An early request lasts until its turn begins, or its words are no longer about to be one."""
    if agent.turn and agent.turn.id == agent.early_request:
        agent.early_request = None
    elif agent.early_request is not None and not _may_ask(s, agent, agent.early_request):
        drop(s, agent)


def drop(s: Step, agent: AgentState) -> None:
    if agent.early_request is not None:
        agent.early_request = None
        s.do(agent, DropEarlyRequest())
