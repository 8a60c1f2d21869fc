"""What an utterance is: a command, the answer to an approval or a question, the rest of a turn, or a turn."""

from dataclasses import replace

from saywell.app.conversation.intents import Send, Switch
from saywell.app.conversation.turns import Origin
from saywell.app.conversation.updates import LiveWords, TrialWords
from saywell.app.core import events
from saywell.app.core.commands.table import handle_command
from saywell.app.core.line import Channel, SendStatus, Utterance, UtterancePhase
from saywell.app.core.questions import answering
from saywell.app.core.rules import agents, asks, stopping
from saywell.app.core.rules.hearing import hands_free, sending
from saywell.app.core.rules.speaking import playback, readings
from saywell.app.core.state import AgentState, Step
from saywell.app.words.commands.spoken import Command, commands_in, is_murmur


def capture_began(s: Step, agent: AgentState, event: events.CaptureBegan) -> None:
    if s.hearing_trial:
        return
    place = sending.begin(s, Channel.HANDS_FREE if event.hands_free else Channel.KEY)
    agent.line = agent.line.put(replace(place, phase=UtterancePhase.SPEAKING, capture=event.capture))


def capture_ended(s: Step, agent: AgentState, event: events.CaptureEnded) -> None:
    if place := agent.line.captured(event.capture):
        times = replace(place.times, ended=s.now - event.silence)
        agent.line = agent.line.put(replace(place, phase=UtterancePhase.TRANSCRIBING, times=times))


def heard_so_far(s: Step, agent: AgentState, event: events.HeardSoFar) -> None:
    if place := agent.line.captured(event.capture):
        words = hands_free.addressed_words(s, agent, replace(place, words=event.text)) or ""
        among, _ = agents.named_in(s, words) or ([], "")
        agent.line = agent.line.put(replace(place, named=among[0] if len(among) == 1 else ""))
        s.do(agent, LiveWords(words))
    elif s.hearing_trial:
        s.do(agent, TrialWords(event.text))


def transcribed(s: Step, agent: AgentState, event: events.Transcribed) -> None:
    place = agent.line.captured(event.capture)
    if place is None:
        if s.hearing_trial:
            s.do(agent, TrialWords(event.text))
        return
    agent.line = agent.line.without(place)
    s.do(agent, LiveWords(""))
    times = replace(place.times, transcribed=s.now)
    utterance = replace(place, phase=UtterancePhase.WAITING, words=event.text, times=times)
    if place.phase is UtterancePhase.CLEANING_UP:  # it has been through all of the below
        sending.join_line(s, agent, utterance)
        return
    noise = (
        not event.text
        or (is_murmur(event.text, s.language) and s.queues.current)
        or hands_free.is_echo(s, utterance)
    )
    words = None if noise else hands_free.addressed_words(s, agent, utterance)
    if words:
        s.heard_language = event.language or s.heard_language
        raw = words if event.raw in ("", event.text) else event.raw
        _take(s, agent, replace(utterance, words=words, raw=raw))
    elif place.status is SendStatus.SCRATCHED:  # so "scratch that" meant the one before
        stopping.scratch(s, place.id, s.agents.values())
    elif words is not None:
        hands_free.wake(s)


def said(s: Step, agent: AgentState, event: events.Said) -> None:
    if event.text.strip():
        _take(s, agent, replace(sending.begin(s, Channel.OTHER), words=event.text, raw=event.text))


def sent(s: Step, agent: AgentState, intent: Send) -> None:
    if not intent.text.strip():
        return
    if intent.replacing:
        stopping.stop(s, agent)
    origin = Origin.VOICE if intent.voice else Origin.TYPED
    _take(s, agent, replace(sending.begin(s, Channel.TEXT_BOX), words=intent.text, origin=origin))


def overheard(s: Step, agent: AgentState, event: events.Overheard) -> None:
    """Only "stop" counts, since a false one costs little."""
    utterance = replace(sending.begin(s, Channel.HANDS_FREE), words=event.text)
    stops = any(said.command is Command.STOP for said in commands_in(event.text, s.language))
    if s.queues.current and stops and not hands_free.is_echo(s, utterance):
        handle_command(s, agent, utterance)


def _take(s: Step, agent: AgentState, utterance: Utterance) -> None:
    """Try the utterance as each thing that it may be, in order."""
    under_review = utterance.capture is not None and Switch.REVIEW in s.switches
    if utterance.withdrawn:
        if not commands_in(utterance.words, s.language, situations=()):
            sending.join_line(s, agent, utterance)
    elif handle_command(s, agent, utterance):
        pass
    elif under_review or asks.too_late(s, utterance):
        playback.barge_in(s)
        sending.to_text_box(s, *_as_reply(s, agent, utterance))
    elif asks.answered_by(s, utterance) or answering.answered_by(s, agent, utterance):
        pass
    elif not hands_free.ends_a_sentence(agent, utterance) and (
        named := agents.address_in(s, agent, utterance)
    ):
        _follow_address(s, agent, utterance, *named)
    elif utterance.at_start.reply_to not in ("", *s.agents):
        s.heard_from = ("", s.now)
        sending.to_text_box(s, agent, utterance)
        readings.tell(s, "not_sent_to_terminal")
    else:
        sending.make_turn(s, *_as_reply(s, agent, utterance))


def _as_reply(s: Step, agent: AgentState, utterance: Utterance) -> tuple[AgentState, Utterance]:
    """The terminal that the user has just heard from comes to the front, and gets their words."""
    terminal = agents.replied_to(s, agent, utterance)
    if terminal is agent:
        return agent, utterance
    agents.turn_to(s, agent, utterance, terminal.name)
    return terminal, utterance.readdressed()


def _follow_address(s: Step, agent: AgentState, utterance: Utterance, among: list[str], rest: str) -> None:
    if len(among) > 1:
        if rest.strip():
            sending.to_text_box(s, agent, utterance)
        agents.ask_which(s, among)
    else:
        agents.turn_to(s, agent, utterance, among[0])
        _take_addressed(s, s.front, utterance if s.front is agent else utterance.readdressed(), rest)


def _take_addressed(s: Step, agent: AgentState, utterance: Utterance, rest: str) -> None:
    """`rest` is what follows the agent's name."""
    if not rest.strip():
        if utterance.origin is Origin.VOICE and Switch.SPEAK in s.switches:
            readings.tell(s, "switched", agent=agent.title)
    elif not handle_command(s, agent, replace(utterance, words=rest), by_name=True):
        sending.make_turn(s, agent, utterance, after_name=rest)
