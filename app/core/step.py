"""The core's one entry: which rule takes which event, and what follows every event."""

import math
from collections.abc import Mapping
from typing import assert_never

from saywell.app.conversation import intents
from saywell.app.core import events as ev
from saywell.app.core.effects import Effect
from saywell.app.core.rules import (
    agents,
    asks,
    cards,
    colleague,
    discretion,
    drafts,
    permission,
    playback,
    readings,
    restart,
    stopping,
    switches,
    turns,
    utterances,
)
from saywell.app.core.state import State, Step
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Bookmarked


def step(
    state: State, event: ev.Event | ev.At, now: float, pasts: Mapping[str, Conversation]
) -> tuple[State, list[tuple[str, Effect]]]:
    """`now` is when the event happened, on any steady clock; `pasts` are the agents' journals so far.

    Each effect comes with the agent that it belongs to.
    """
    s = Step.of(state, now, pasts)
    s.desk = s.agents[_whose(state, event)]
    event = event.event if isinstance(event, ev.At) else event
    if s.closed:
        restart.keep_last_words(s, event)
    else:
        _take(s, event)
    if not s.closed:
        _settle(s)
    return s.state(), s.effects


def deadline(state: State, now: float) -> float:
    """When the core next needs a Tick; infinity for never."""
    times = [state.front.notices.deadline, state.approvals.window_end]
    times += [state.hushed_until, state.attentive_until, state.awake_until]
    return min((time for time in times if time > now), default=math.inf)


def _whose(state: State, event: ev.Event | ev.At) -> str:
    """Words stay with the agent that was in front when they began, even if the user has switched since."""
    if isinstance(event, ev.HeardSoFar | ev.CaptureEnded | ev.Transcribed):
        holders = (agent for agent, desk in state.agents.items() if desk.inbox.captured(event.capture))
        return next(holders, state.active)
    return event.agent if isinstance(event, ev.At) else state.active


def _settle(s: Step) -> None:
    for agent in s.agents:
        s.desk = s.agents[agent]
        turns.admit(s)
        colleague.hand_over(s)
    s.desk = s.front
    if s.now >= s.attentive_until and not s.capturing:
        s.attentive_until = -math.inf
    permission.announce(s)
    playback.advance(s)
    switches.set_devices(s)
    for agent in s.agents:
        s.desk = s.agents[agent]
        turns.record_timings(s)


def _take(s: Step, event: ev.Event) -> None:
    match event:
        case ev.Opened():
            restart.opened(s)
        case ev.Closing():
            restart.closing(s)
        case ev.ConversationLeft():
            restart.vacated(s)
        case ev.ConversationOpened():
            restart.seated(s)
        case ev.Configured():
            agents.configured(s, event)
        case ev.Tick():
            pass

        case intents.TalkKey():
            switches.talk_key(s, event)
        case intents.Flip():
            switches.flip(s, event.switch)
        case ev.KeyExpired():
            switches.let_go(s)
        case intents.MeterMicrophone():
            s.metering = event.on
        case ev.MicrophoneChanged():
            switches.microphone_changed(s, event)
        case ev.Discreet():
            discretion.changed(s, event)

        case ev.CaptureBegan():
            utterances.capture_began(s, event)
        case ev.HeardSoFar():
            utterances.heard_so_far(s, event)
        case ev.CaptureEnded():
            utterances.capture_ended(s, event)
        case ev.Transcribed():
            utterances.transcribed(s, event)
        case ev.Overheard():
            utterances.overheard(s, event)
        case ev.Said():
            utterances.said(s, event)
        case intents.Send():
            utterances.sent(s, event)
        case intents.EditDraft():
            drafts.edited(s, event)
        case intents.Retry():
            utterances.retry(s, event)
        case intents.Resume():
            s.desk.inbox = s.desk.inbox.holding(False)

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
            if s.desk.live_turn and s.desk.live_turn.id == event.work:
                turns.from_agent(s, s.desk.live_turn, event.event)
            elif task := s.desk.jobs.live(event.work):
                colleague.from_colleague(s, task, event.event)
        case ev.WorkEnded():
            if s.desk.turn and s.desk.turn.id == event.work:
                turns.ended(s, s.desk.turn, event.failure)
            elif s.desk.jobs.running and s.desk.jobs.running.id == event.work:
                colleague.ended(s, s.desk.jobs.running, event.failure)
        case ev.ApprovalNeeded():
            permission.needed(s, event)
        case ev.ApprovalWithdrawn():
            permission.deny_all(s, event.work, event.call)
        case ev.BookmarkChanged():
            s.do(Bookmarked(event.keeper, event.token))
        case intents.SwitchAgent():
            agents.switch_to(s, event.agent)
        case intents.Decide():
            permission.clicked(s, event)

        case ev.Delegated():
            colleague.delegated(s, event)
        case ev.NoteSent():
            if s.desk.jobs.live(event.work):
                colleague.note(s, event.work, event.text)
        case intents.CancelJob():
            colleague.cancel(s, event.job)
        case ev.Unprompted():
            turns.unprompted(s, event.event)
        case ev.Notified():
            turns.notified(s, event)

        case ev.AskReceived():
            asks.queried(s, event)
        case ev.AskExpired():
            asks.end(s, event.ticket, None)

        case ev.Narrated():
            cards.narrated(s, event)
        case intents.Read():
            readings.read(s, event)
        case intents.TryVoice():
            readings.try_voice(s)
        case intents.Pause():
            playback.toggle_hold(s)
        case ev.SpeakerLost():
            playback.hold(s)
        case intents.Skip():
            playback.skip(s, event.sentences)
        case ev.SentenceBegan():
            playback.sentence_began(s, event)
        case ev.PlaybackEnded():
            playback.playback_ended(s, event)
        case _:
            assert_never(event)
