"""What an utterance is: a command, the answer to an approval or `ask`, the rest of a turn, or a turn."""

import math
from dataclasses import replace

from saywell.app.conversation.intents import Part, Read, Retry, Send, Switch
from saywell.app.conversation.turns import Origin
from saywell.app.conversation.updates import Discretion, LiveWords
from saywell.app.core import events
from saywell.app.core.effects import CleanUp, Cue
from saywell.app.core.line import Channel, OpenRequests, Standing, Times, Utterance, UtterancePhase
from saywell.app.core.notices import QUEUED_HOLD, Notice
from saywell.app.core.rules import agents, asks, drafts, hands_free, permission, playback, readings, stopping
from saywell.app.core.state import AgentState, RecentUtterance, Step
from saywell.app.journal.entries import Commanded, Queued, Retried
from saywell.app.speech.phrases import phrase
from saywell.app.words.commands import Command, as_command, is_murmur

# Only a script gone wrong, or a radio beside a stuck agent, gets this far ahead.
_LONGEST_LINE = 100
# Transcripts can overtake each other, so "scratch that" may mean one of the few before the very last.
_REMEMBERED = 10


def capture_began(s: Step, agent: AgentState, event: events.CaptureBegan) -> None:
    place = _begin(s, Channel.HANDS_FREE if event.hands_free else Channel.KEY)
    agent.line = agent.line.put(replace(place, phase=UtterancePhase.SPEAKING, capture=event.capture))


def capture_ended(s: Step, agent: AgentState, event: events.CaptureEnded) -> None:
    if place := agent.line.captured(event.capture):
        times = replace(place.times, ended=s.now - event.silence)
        agent.line = agent.line.put(replace(place, phase=UtterancePhase.TRANSCRIBING, times=times))


def heard_so_far(s: Step, agent: AgentState, event: events.HeardSoFar) -> None:
    if place := agent.line.captured(event.capture):
        s.do(agent, LiveWords(hands_free.addressed_words(s, agent, replace(place, words=event.text)) or ""))


def transcribed(s: Step, agent: AgentState, event: events.Transcribed) -> None:
    place = agent.line.captured(event.capture)
    if place is None:
        return
    agent.line = agent.line.without(place)
    s.do(agent, LiveWords(""))
    times = replace(place.times, transcribed=s.now)
    utterance = replace(place, phase=UtterancePhase.WAITING, words=event.text, times=times)
    if place.phase is UtterancePhase.CLEANING_UP:  # it has been through all of the below
        _join_line(s, agent, utterance)
        return
    noise = not event.text or (is_murmur(event.text) and s.queues.current) or hands_free.is_echo(s, utterance)
    words = None if noise else hands_free.addressed_words(s, agent, utterance)
    if words:
        s.heard_language = event.language or s.heard_language
        raw = words if event.raw in ("", event.text) else event.raw
        _take(s, agent, replace(utterance, words=words, raw=raw))
    elif place.standing is Standing.SCRATCHED:  # so "scratch that" meant the one before
        stopping.scratch(s, place.id, s.agents.values())
    elif words is not None:
        hands_free.wake(s)


def overheard(s: Step, agent: AgentState, event: events.Overheard) -> None:
    """Only "stop" counts, since a false one costs little, and not when the voice is saying that word."""
    item = s.queues.current
    if item and as_command(event.text) is Command.STOP and "stop" not in item.position.written.lower():
        _obey(s, agent, Command.STOP, s.new_id())


def said(s: Step, agent: AgentState, event: events.Said) -> None:
    if event.text.strip():
        _take(s, agent, replace(_begin(s, Channel.OTHER), words=event.text))


def sent(s: Step, agent: AgentState, intent: Send) -> None:
    if not intent.text.strip():
        return
    if intent.replacing:
        stopping.stop(s, agent)
    origin = Origin.VOICE if intent.voice else Origin.TYPED
    _take(s, agent, replace(_begin(s, Channel.TEXT_BOX), words=intent.text, origin=origin))


def retry(s: Step, agent: AgentState, intent: Retry) -> None:
    turn = s.past(agent).retryable(intent.turn)
    if turn is None:
        return
    s.do(agent, Retried(turn.id))
    playback.drop(s, lambda item: item.turn == turn.id)
    if turn.origin is Origin.WAKE:
        agent.jobs = agent.jobs.noting(*s.past(agent).wake_notes[turn.id])
    else:
        _join_line(s, agent, replace(_begin(s, Channel.OTHER), words=turn.words, origin=turn.origin))


def resume(s: Step, agent: AgentState) -> None:
    for utterance in agent.line.waiting:
        if utterance.held:
            _remember(s, agent, utterance, order=s.new_id())
    agent.line = agent.line.with_standing(Standing.IN_LINE)


def _begin(s: Step, channel: Channel) -> Utterance:
    open_now = OpenRequests(
        approval=s.approvals.current.view.id if s.approvals.current else None,
        answerable=s.approvals.answerable(s.now) and not s.queues.playing,
        ask=s.open_ask.turn if s.open_ask else None,
    )
    return Utterance(s.new_id(), channel, times=Times(s.now, s.now), open_then=open_now)


def _take(s: Step, agent: AgentState, utterance: Utterance) -> None:
    """Try the utterance as each thing that it may be, in order."""
    command = _as_command(utterance, utterance.words)
    under_review = utterance.capture is not None and Switch.REVIEW in s.switches
    if utterance.withdrawn:
        if not command:
            _join_line(s, agent, utterance)
    elif command:
        _obey(s, agent, command, utterance.id)
    elif permission.answered_by(s, agent, utterance):
        pass
    elif under_review or asks.too_late(s, utterance):
        playback.barge_in(s)
        _to_text_box(s, agent, utterance)
    elif asks.answered_by(s, utterance):
        pass
    elif not hands_free.ends_a_sentence(s, agent, utterance) and (
        named := agents.follow_address(s, agent, utterance)
    ):
        addressee, rest = named
        _take_addressed(s, addressee, utterance if addressee is agent else utterance.readdressed(), rest)
    else:
        _make_turn(s, agent, utterance)


def _take_addressed(s: Step, agent: AgentState, utterance: Utterance, rest: str) -> None:
    """`rest` is what follows the agent's name."""
    it_asks = s.approvals.current is not None and s.approvals.current.agent == agent.name
    if not rest.strip():
        if utterance.origin is Origin.VOICE and Switch.SPEAK in s.switches:
            readings.tell(s, agent, phrase("switched", agent=agent.title))
    elif command := _as_command(utterance, rest):
        _obey(s, agent, command, utterance.id, by_name=True)
    elif not (it_asks and permission.answered_by(s, agent, replace(utterance, words=rest))):
        _make_turn(s, agent, utterance)


def _as_command(utterance: Utterance, words: str) -> Command | None:
    return None if utterance.channel is Channel.TEXT_BOX else as_command(words)


def _make_turn(s: Step, agent: AgentState, utterance: Utterance) -> None:
    if utterance.capture is not None and agent.options.cleans_up:
        agent.line = agent.line.put(replace(utterance, phase=UtterancePhase.CLEANING_UP))
        s.do(agent, CleanUp(utterance.capture, utterance.words))
    else:
        _join_line(s, agent, utterance)


def _join_line(s: Step, agent: AgentState, utterance: Utterance) -> None:
    if len(agent.line.waiting) >= _LONGEST_LINE and not utterance.withdrawn:
        _to_text_box(s, agent, utterance)
        readings.tell(s, agent, phrase("line_full"))
        return
    if not utterance.withdrawn:
        utterance = hands_free.with_its_beginning(s, agent, utterance)
    s.do(agent, Queued(utterance.id, utterance.words, utterance.origin))
    _remember(s, agent, utterance)
    agent.line = agent.line.put(utterance)
    if utterance.withdrawn:
        stopping.withdraw(s, agent, utterance)
        return
    agent.reopenable, agent.answer_began = utterance if utterance.hands_free else None, None
    s.attentive_until = -math.inf
    if Discretion.CALL in s.discretion and not utterance.hands_free:
        s.asked_in_call |= {utterance.id}
    playback.barge_in(s)
    if utterance.channel is Channel.KEY:
        s.cue(Cue("sent"))
    if agent is s.front and agent.live_turn and utterance.origin is Origin.VOICE and not utterance.held:
        agent.notices = agent.notices.add(
            Notice(f"queued {utterance.id}", phrase("queued"), utterance.id, s.now + QUEUED_HOLD)
        )


def _to_text_box(s: Step, agent: AgentState, utterance: Utterance) -> None:
    _remember(s, agent, utterance)
    drafts.add(s, agent, utterance.words)


def _remember(s: Step, agent: AgentState, utterance: Utterance, order: int = 0) -> None:
    s.recent = (*s.recent[-_REMEMBERED:], RecentUtterance(order or utterance.id, agent.name, utterance.id))


def _obey(s: Step, agent: AgentState, command: Command, place: int, *, by_name: bool = False) -> None:
    s.do(agent, Commanded(command))
    agent.reopenable = None
    match command:
        case Command.STOP:
            stopping.escape(s, agent, before=place)
        case Command.SCRATCH:
            stopping.scratch(s, place, [agent] if by_name else s.agents.values())
        case Command.STATUS:
            readings.tell(s, agent, readings.status(s, agent))
        case Command.REPEAT if s.approvals.current:
            permission.repeat(s, s.approvals.current)
        case Command.REPEAT:
            readings.read(s, agent, Read(Part.SPEECH, _talked_over(s, agent)))
        case Command.READ_FULL:
            readings.read(s, agent, Read(Part.RESPONSE, _talked_over(s, agent)))
        case Command.REPEAT_QUESTION:
            readings.read(s, agent, Read(Part.QUESTION))


def _talked_over(s: Step, agent: AgentState) -> int | None:
    """Said over a turn's speech, a command is about that turn, even when a later one has ended."""
    current = s.queues.current
    return current.turn if current and current.card and current.agent == agent.name else None
