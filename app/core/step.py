"""The core's one entry: which rule takes which event, and what follows every event."""

import math
from typing import assert_never

from saywell.app.core import events as ev
from saywell.app.core.effects import Effect
from saywell.app.core.rules import (
    cards,
    colleague,
    permission,
    playback,
    readings,
    reopening,
    stopping,
    switches,
    turns,
    utterances,
)
from saywell.app.core.state import State, Step
from saywell.app.journal.conversation import Conversation
from saywell.ui import intents


def step(state: State, event: ev.Event, now: float, past: Conversation) -> tuple[State, list[Effect]]:
    """`now` is when the event happened, in seconds on any steady clock; `past` is the journal so far."""
    s = Step.of(state, now, past)
    if s.closed:
        reopening.keep_last_words(s, event)
    else:
        _take(s, event)
    if not s.closed:
        _settle(s)
    return s.state(), s.effects


def deadline(state: State, now: float) -> float:
    """When the core next needs a Tick; infinity for never."""
    times = (state.notices.deadline, state.hushed_until, state.approvals.window_end, state.awake_until)
    return min((time for time in times if time > now), default=math.inf)


def _settle(s: Step) -> None:
    turns.admit(s)
    colleague.hand_over(s)
    permission.announce(s)
    playback.advance(s)
    turns.record_timings(s)
    switches.set_devices(s)


def _take(s: Step, event: ev.Event) -> None:
    match event:
        case ev.Opened():
            reopening.opened(s)
        case ev.Closing():
            reopening.closing(s)
        case ev.Tick():
            pass

        case intents.TalkKey():
            switches.talk_key(s, event)
        case intents.Flip():
            switches.flip(s, event.switch)
        case ev.MicrophoneFailed():
            switches.microphone_failed(s)

        case ev.CaptureBegan():
            utterances.capture_began(s, event)
        case ev.CaptureEnded():
            utterances.capture_ended(s, event)
        case ev.Transcribed():
            utterances.transcribed(s, event)
        case ev.Said():
            utterances.said(s, event)
        case intents.Send():
            utterances.sent(s, event)
        case intents.Retry():
            utterances.retry(s, event)
        case intents.Resume():
            s.inbox = s.inbox.holding(False)

        case intents.Stop():
            stopping.stop(s)
        case intents.Escape():
            stopping.escape(s)
        case intents.StopAndSend():
            stopping.stop_and_send(s)
        case intents.Discard():
            stopping.discard(s, event.turn)

        case ev.Requested():
            s.mark(event.work, "request")
        case ev.FromAgent():
            if s.live_turn and s.live_turn.id == event.work:
                turns.from_agent(s, s.live_turn, event.event)
            elif task := s.jobs.live(event.work):
                colleague.from_colleague(s, task, event.event)
        case ev.WorkEnded():
            if s.turn and s.turn.id == event.work:
                turns.ended(s, s.turn, event.failure)
            elif s.jobs.running and s.jobs.running.id == event.work:
                colleague.ended(s, s.jobs.running, event.failure)
        case ev.ApprovalNeeded():
            permission.needed(s, event)
        case intents.Decide():
            permission.clicked(s, event)

        case ev.Delegated():
            colleague.delegated(s, event)
        case ev.NoteSent():
            if s.jobs.live(event.work):
                colleague.note(s, event.work, event.text)
        case intents.CancelJob():
            colleague.cancel(s, event.job)
        case ev.Unprompted():
            turns.unprompted(s, event.event)
        case ev.Notified():
            turns.notified(s, event)

        case ev.Narrated():
            cards.narrated(s, event)
        case intents.Read():
            readings.read(s, event)
        case ev.SentenceBegan():
            playback.sentence_began(s, event)
        case ev.PlaybackEnded():
            playback.playback_ended(s, event)
        case _:
            assert_never(event)
