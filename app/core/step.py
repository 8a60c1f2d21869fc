"""The core's one entry: which rule takes which event, and what follows every event."""

import math
from collections.abc import Mapping
from typing import assert_never

from saywell.app.conversation import intents
from saywell.app.conversation.session import SessionState
from saywell.app.core import events as ev
from saywell.app.core.coding import images, options, subagents, terminals
from saywell.app.core.effects import Effect
from saywell.app.core.questions import answering, asking
from saywell.app.core.rules import (
    agents,
    asks,
    colleague,
    discretion,
    drafts,
    early_requests,
    permission,
    restart,
    stopping,
    turns,
)
from saywell.app.core.rules.hearing import sending, switches, utterances
from saywell.app.core.rules.speaking import cards, playback, readings
from saywell.app.core.state import AgentState, Lexicon, State, Step
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Bookmarked
from saywell.app.ports.agent import Subagent


def step(
    state: State, event: ev.Event | ev.At, now: float, pasts: Mapping[str, Conversation], lexicon: Lexicon
) -> tuple[State, list[tuple[str, Effect]]]:
    """`now` is when the event happened, on any steady clock; `pasts` are the agents' journals so far.

    Each effect comes with the agent that it belongs to.
    """
    s = Step.of(state, now, pasts, lexicon)
    s.approvals = s.approvals.at(now)
    agent = s.agents[_whose(state, event)]
    event = event.event if isinstance(event, ev.At) else event
    if s.closed:
        restart.keep_last_words(s, agent, event)
    else:
        _take(s, agent, event)
    if not s.closed:
        _settle(s)
    return s.state(), s.effects


def deadline(state: State, now: float) -> float:
    """When the core next needs a Tick; infinity for never."""
    times = [state.front.notices.deadline, state.approvals.window_end]
    times += [state.background_held_until, state.follow_up_until, state.devices_open_until]
    times += [agent.patient_until for agent in state.agents.values()]
    times += [state.forms.presented.window_end] if state.forms.presented else []
    return min((time for time in times if time > now), default=math.inf)


def _whose(state: State, event: ev.Event | ev.At) -> str:
    """Words stay with the agent that was in front when they began, even if the user has switched since."""
    event = event.words if isinstance(event, ev.CapturePaused) else event
    if isinstance(event, ev.HeardSoFar | ev.CaptureResumed | ev.CaptureEnded | ev.Transcribed):
        holders = (name for name, agent in state.agents.items() if agent.line.captured(event.capture))
        return next(holders, state.active)
    return event.agent if isinstance(event, ev.At) else state.active


def _settle(s: Step) -> None:
    for agent in s.agents.values():
        turns.admit(s, agent)
        early_requests.settle(s, agent)
        colleague.hand_over(s, agent)
    if s.now >= s.follow_up_until and not s.capturing:
        s.follow_up_until = -math.inf
    permission.announce(s)
    asking.settle(s)
    playback.advance(s)
    switches.set_devices(s)
    for agent in s.agents.values():
        turns.record_timings(s, agent)


def _take(s: Step, agent: AgentState, event: ev.Event) -> None:
    match event:
        case ev.Opened():
            for each in s.agents.values():
                restart.conversation_opened(s, each)
        case ev.Closing():
            restart.closing(s)
        case ev.ConversationLeft():
            restart.conversation_left(s, agent)
        case ev.ConversationOpened():
            restart.conversation_opened(s, agent)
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
            s.metering, s.hearing_trial = event.on, event.transcribes
        case ev.MicrophoneChanged():
            switches.microphone_changed(s, event)
        case ev.MicrophoneIsBluetooth():
            s.microphone_is_bluetooth = event.on
        case ev.Discreet():
            discretion.changed(s, event)

        case ev.CaptureBegan():
            utterances.capture_began(s, agent, event)
        case ev.HeardSoFar():
            utterances.heard_so_far(s, agent, event)
        case ev.CapturePaused():
            early_requests.paused(s, agent, event)
        case ev.CaptureResumed():
            early_requests.drop(s, agent)
        case ev.RepliedEarly():
            early_requests.replied(s, agent, event)
        case ev.CaptureEnded():
            utterances.capture_ended(s, agent, event)
        case ev.Transcribed():
            utterances.transcribed(s, agent, event)
        case ev.Overheard():
            utterances.overheard(s, agent, event)
        case ev.Said():
            utterances.said(s, agent, event)
        case intents.Send():
            utterances.sent(s, agent, event)
        case intents.EditDraft():
            drafts.edited(s, event)
        case intents.AttachImage() | intents.RemoveImage():
            images.changed(agent, event)
        case intents.Retry():
            sending.retry(s, agent, event)
        case intents.Resume():
            sending.resume(s, agent)

        case intents.Stop():
            stopping.stop(s, agent)
        case intents.Escape():
            stopping.escape(s, agent)
        case intents.StopAndSend():
            stopping.stop_and_send(s, agent)
        case intents.Discard():
            stopping.discard(s, agent, event.turn)

        case ev.Requested():
            s.mark(agent, event.work, "request")
        case ev.FromAgent():
            if agent.live_turn and agent.live_turn.id == event.work:
                turns.from_agent(s, agent, agent.live_turn, event.event)
            elif task := agent.jobs.live(event.work):
                colleague.from_colleague(s, agent, task, event.event)
        case ev.WorkEnded():
            if agent.turn and agent.turn.id == event.work:
                turns.ended(s, agent, agent.turn, event.failure)
            elif agent.jobs.running and agent.jobs.running.id == event.work:
                colleague.ended(s, agent, agent.jobs.running, event.failure)
        case ev.ApprovalNeeded():
            permission.needed(s, agent, event)
        case ev.ApprovalWithdrawn():
            permission.deny_all(s, agent, event.work, event.call)
        case ev.BookmarkChanged():
            s.do(agent, Bookmarked(event.keeper, event.token))
        case intents.SwitchAgent():
            agents.switch_to(s, event.agent)
        case intents.Decide():
            permission.clicked(s, event)
        case ev.FormReceived():
            asking.received(s, agent, event)
        case ev.FormWithdrawn(work, ticket):
            asking.cancel(
                s, lambda form: (form.agent, form.asked_in, form.ticket) == (agent.name, work, ticket)
            )
        case intents.AnswerQuestion() | intents.DeclineQuestion() | intents.PreviousQuestion():
            answering.clicked(s, event)

        case ev.Delegated():
            colleague.delegated(s, agent, event)
        case ev.NoteSent():
            if agent.jobs.live(event.work):
                colleague.note(s, agent, event.work, event.text)
        case intents.CancelJob():
            colleague.cancel(s, agent, event.job)
            subagents.cancel(s, agent, event.job)
        case ev.Unprompted() if agent.options.in_terminal:
            terminals.unprompted(s, agent, event.event)
        case ev.Unprompted():
            turns.unprompted(s, agent, event.event)
        case ev.Notified():
            turns.notified(s, agent, event)

        case SessionState():
            terminals.session_changed(s, agent, event)
        case Subagent():
            subagents.reported(s, agent, event)
        case intents.Choose():
            options.clicked(s, agent, event)
        case ev.OptionSet():
            options.was_set(s, agent, event)

        case ev.AskReceived():
            asks.received(s, agent, event)
        case ev.AskExpired():
            asks.end(s, event.ticket, None)

        case ev.Narrated():
            cards.narrated(s, agent, event)
        case intents.Read(intents.Part.QUESTION, None) if asking.can_repeat(s):
            asking.repeat(s)
        case intents.Read():
            readings.read(s, agent, event)
        case intents.CopyFailed():
            readings.interject(s, "not_copied")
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
