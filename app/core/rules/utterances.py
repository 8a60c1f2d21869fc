"""What an utterance is: a command, the answer to an approval or `ask`, the rest of a turn, or a turn."""

import math
from dataclasses import replace

from saywell.app.conversation.intents import Part, Read, Retry, Send, Switch
from saywell.app.conversation.turns import Origin
from saywell.app.conversation.updates import Discretion, LiveWords
from saywell.app.core import events
from saywell.app.core.effects import CleanUp, Cue
from saywell.app.core.inbox import Utterance
from saywell.app.core.notices import QUEUED_HOLD, Notice
from saywell.app.core.rules import agents, asks, drafts, hands_free, permission, playback, readings, stopping
from saywell.app.core.state import Step
from saywell.app.journal.entries import Commanded, Queued, Retried
from saywell.app.speech.phrases import phrase
from saywell.app.words.commands import Command, as_command, is_murmur

# Only a script gone wrong, or a radio beside a stuck agent, gets this far ahead.
_LONGEST_LINE = 100


def capture_began(s: Step, event: events.CaptureBegan) -> None:
    s.desk.inbox = s.desk.inbox.put(
        replace(_begin(s), capture=event.capture, hands_free=event.hands_free, ended=None)
    )


def capture_ended(s: Step, event: events.CaptureEnded) -> None:
    if place := s.desk.inbox.captured(event.capture):
        s.desk.inbox = s.desk.inbox.put(replace(place, ended=s.now - event.silence))


def heard_so_far(s: Step, event: events.HeardSoFar) -> None:
    if place := s.desk.inbox.captured(event.capture):
        s.do(LiveWords(hands_free.addressed_words(s, replace(place, words=event.text)) or ""))


def transcribed(s: Step, event: events.Transcribed) -> None:
    place = s.desk.inbox.captured(event.capture)
    if place is None:
        return
    s.desk.inbox = s.desk.inbox.without(place)
    s.do(LiveWords(""))
    utterance = replace(place, capture=None, words=event.text, transcribed=s.now)
    if place.words:  # it has been through all of the below, and is back from its clean-up
        _join_line(s, utterance)
        return
    utterance = replace(utterance, raw=event.raw or event.text)
    noise = not event.text or (is_murmur(event.text) and s.queues.current) or hands_free.is_echo(s, utterance)
    words = None if noise else hands_free.addressed_words(s, utterance)
    if place.scratched and not words:  # so "scratch that" meant the one before
        stopping.scratch(s, before=place.id)
    elif words:
        s.heard_language = event.language or s.heard_language
        raw = utterance.raw if utterance.raw != event.text else words
        _take(s, replace(utterance, words=words, raw=raw), capture=event.capture)
    elif words is not None:
        hands_free.wake(s)


def overheard(s: Step, event: events.Overheard) -> None:
    """Only "stop" counts, since a false one costs little, and not when the voice is saying that word."""
    item = s.queues.current
    if item and as_command(event.text) is Command.STOP and "stop" not in item.written.lower():
        _obey(s, Command.STOP, s.new_id())


def said(s: Step, event: events.Said) -> None:
    if event.text.strip():
        _take(s, replace(_begin(s), words=event.text))


def sent(s: Step, intent: Send) -> None:
    if not intent.text.strip():
        return
    if intent.replacing:
        stopping.stop(s)
    origin = Origin.VOICE if intent.voice else Origin.TYPED
    _take(s, replace(_begin(s), words=intent.text, origin=origin), from_text_box=True)


def _take(s: Step, utterance: Utterance, *, capture: int | None = None, from_text_box: bool = False) -> None:
    """Try the utterance as each thing that it may be, in order."""
    command = None if from_text_box else as_command(utterance.words)
    if utterance.withdrawn:
        if not command:
            _join_line(s, utterance)
    elif command:
        _obey(s, command, utterance.id)
    elif permission.answered_by(s, utterance):
        pass
    elif (capture is not None and Switch.REVIEW in s.switches) or asks.too_late(s, utterance):
        playback.barge_in(s)
        drafts.divert(s, utterance)
    elif not asks.answered_by(s, utterance):
        _address(s, utterance, capture, from_text_box=from_text_box)


def _address(s: Step, utterance: Utterance, capture: int | None, *, from_text_box: bool) -> None:
    desk, goes_on = s.desk, hands_free.ends_a_sentence(s, utterance)
    rest = utterance.words if goes_on else agents.follow_address(s, utterance)
    if s.desk is not desk:
        utterance = utterance.readdressed()
    if not rest.strip():
        if utterance.origin is Origin.VOICE and Switch.SPEAK in s.switches:
            readings.tell(s, phrase("switched", agent=agents.display_name(s)))
    elif not from_text_box and (command := as_command(rest)):
        _obey(s, command, utterance.id)
    elif _asks_permission(s) and permission.answered_by(s, replace(utterance, words=rest)):
        pass
    elif capture is not None and s.desk.options.cleans_up:
        s.desk.inbox = s.desk.inbox.put(replace(utterance, capture=capture))
        s.do(CleanUp(capture, utterance.words))
    else:
        _join_line(s, utterance)


def _asks_permission(s: Step) -> bool:
    return s.approvals.current is not None and s.approvals.current.agent == s.desk.agent


def retry(s: Step, intent: Retry) -> None:
    turn = s.past.retryable(intent.turn)
    if turn is None:
        return
    s.do(Retried(turn.id))
    playback.drop(s, lambda item: item.turn == turn.id)
    if turn.origin is Origin.WAKE:
        s.desk.jobs = s.desk.jobs.noting(*s.past.wake_notes[turn.id])
    else:
        _join_line(s, replace(_begin(s), words=turn.words, origin=turn.origin))


def _begin(s: Step) -> Utterance:
    return Utterance(
        s.new_id(),
        answers=None if s.queues.playing else s.approvals.answerable(s.now),
        approval_open=s.approvals.current is not None,
        query=s.open_query.turn if s.open_query else None,
        began=s.now,
        ended=s.now,
    )


def _join_line(s: Step, utterance: Utterance) -> None:
    if len(s.desk.inbox.waiting) >= _LONGEST_LINE and not utterance.withdrawn:
        drafts.divert(s, utterance)
        readings.tell(s, phrase("line_full"))
        return
    if not utterance.withdrawn:
        utterance = hands_free.with_its_beginning(s, utterance)
    s.do(Queued(utterance.id, utterance.words, utterance.origin))
    s.desk.inbox = s.desk.inbox.put(utterance)
    if utterance.withdrawn:
        stopping.withdraw(s, utterance)
        return
    s.desk.reopenable, s.desk.answer_began = utterance if utterance.hands_free else None, None
    s.attentive_until = -math.inf
    if Discretion.CALL in s.discretion and not utterance.hands_free:
        s.asked_in_call |= {utterance.id}
    playback.barge_in(s)
    if utterance.transcribed is not None and not utterance.hands_free:
        s.cue(Cue("sent"))
    if s.desk is s.front and s.desk.live_turn and utterance.origin is Origin.VOICE and not utterance.held:
        s.desk.notices = s.desk.notices.add(
            Notice(f"queued {utterance.id}", phrase("queued"), utterance.id, s.now + QUEUED_HOLD)
        )


def _obey(s: Step, command: Command, place: int) -> None:
    s.do(Commanded(command))
    s.desk.reopenable = None
    match command:
        case Command.STOP:
            stopping.escape(s, before=place)
        case Command.SCRATCH:
            stopping.scratch(s, before=place)
        case Command.STATUS:
            readings.tell(s, readings.status(s))
        case Command.REPEAT if s.approvals.current:
            permission.repeat(s, s.approvals.current)
        case Command.REPEAT:
            readings.read(s, Read(Part.SPEECH, _talked_over(s)))
        case Command.READ_FULL:
            readings.read(s, Read(Part.RESPONSE, _talked_over(s)))
        case Command.REPEAT_QUESTION:
            readings.read(s, Read(Part.QUESTION))


def _talked_over(s: Step) -> int | None:
    """Said over a turn's speech, a command is about that turn, even when a later one has ended."""
    current = s.queues.current
    return current.turn if current and current.on_card and current.agent == s.desk.agent else None
