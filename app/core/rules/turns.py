"""A turn from its admission to the gate."""

import json
from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.tools import Plan, ToolCall, ToolResult
from saywell.app.conversation.turns import Origin
from saywell.app.core import events
from saywell.app.core.effects import CancelWork, Prepare, RunTurn
from saywell.app.core.gate import Failure, failure_in
from saywell.app.core.inbox import Utterance
from saywell.app.core.notices import RECEIVED_HOLD, TOOL_HOLD, Notice
from saywell.app.core.queues import Kind
from saywell.app.core.rules import cards, permission, playback
from saywell.app.core.state import FOLLOW_UP, Running, Stage, Step, Timing
from saywell.app.journal import entries as e
from saywell.app.ports.agent import (
    Aborted,
    Accepted,
    AgentEvent,
    Finished,
    Marked,
    Reasoning,
    Retracted,
    Text,
    is_slash_command,
)
from saywell.app.speech.choice import choose_speech, is_chatter
from saywell.app.speech.marks import Marks
from saywell.app.speech.phrases import phrase, tool_name


def admit(s: Step) -> None:
    """Start the next turn: the user's if one waits, or else a wake turn once the line is empty."""
    if s.desk.turn:
        return
    if utterance := s.desk.inbox.next:
        _start_user_turn(s, utterance)
    elif s.desk.jobs.notes and not (s.desk.inbox.busy or s.user_talking):
        _start_wake_turn(s)


def _start_user_turn(s: Step, utterance: Utterance) -> None:
    s.desk.inbox = s.desk.inbox.without(utterance)
    s.desk.turn = Running(utterance.id, utterance.origin)
    stages: list[tuple[Stage, float]] = [("admission", s.now)]
    if utterance.transcribed is not None:
        stages.append(("transcript", utterance.transcribed))
    speech_end = s.now if utterance.ended is None else utterance.ended
    s.desk.timings = (*s.desk.timings, Timing(utterance.id, speech_end, tuple(stages)))

    context = [phrase("said_early")] * utterance.early + list(utterance.told)
    if s.desk.taken_back:
        context.append(phrase("taken_back"))
        s.desk.taken_back = False
    if utterance.origin is Origin.VOICE and s.desk.cut_off is not None:
        heard = json.dumps(s.desk.cut_off, ensure_ascii=False)
        context.append(phrase("cut_short", heard=heard) if s.desk.cut_off else phrase("cut_at_start"))
        s.desk.cut_off = None
    raw = utterance.raw if utterance.raw != utterance.words else ""
    s.do(e.Heard(utterance.id, utterance.words, utterance.origin, raw), RunTurn(utterance.id, tuple(context)))


def _start_wake_turn(s: Step) -> None:
    s.desk.turn = Running(s.new_id(), Origin.WAKE)
    s.do(e.Began(s.desk.turn.id, Origin.WAKE, s.desk.jobs.notes), RunTurn(s.desk.turn.id))
    s.desk.jobs = replace(s.desk.jobs, notes=())


def from_agent(s: Step, turn: Running, event: AgentEvent) -> None:
    s.desk.turn = _follow(s, turn, event)
    if turn.origin is not Origin.VOICE or s.desk.agent != s.active:
        return
    match event:
        case Accepted():
            s.desk.notices = s.desk.notices.add(
                Notice("received", phrase("received"), turn.id, s.now + RECEIVED_HOLD)
            )
        case ToolCall() if event.id not in turn.calls:
            text = phrase("tool", tool=tool_name(event.name))
            s.desk.notices = s.desk.notices.add(Notice(f"tool {event.id}", text, turn.id, s.now + TOOL_HOLD))
        case ToolResult():
            s.desk.notices = s.desk.notices.drop(f"tool {event.id}")
        case _ if s.desk.turn.marks.spoken not in (None, turn.marks.spoken) and Switch.SPEAK in s.switches:
            if speech := choose_speech(s.desk.turn.marks):
                s.do(Prepare(speech.text, s.language_of(speech.text)))


def _follow(s: Step, turn: Running, event: AgentEvent) -> Running:
    """Put what the agent does in the journal, and so on screen."""
    match event:
        case Text():
            return cards.stream_sentences(s, _with_marks(s, turn, turn.marks.with_text(event)))
        case Reasoning():
            s.do(e.Thought(turn.id, event.text))
        case Marked("spoken"):
            return _with_marks(s, turn, turn.marks.with_speech(event.text))
        case Marked("question"):
            return _with_marks(s, turn, turn.marks.with_question(event.text))
        case Retracted():
            return _with_marks(s, turn, turn.marks.retracted())
        case Plan():
            s.do(e.Planned(turn.id, event))
        case ToolCall():
            turn = turn if event.id in turn.calls else _with_call(s, turn, event.id)
            s.do(e.ToolCalled(turn.id, event.id, event.name, event.arguments, event.diff))
        case ToolResult():
            s.do(e.ToolReturned(turn.id, event.id, event.ok, event.output, event.denied))
    return turn


def _with_call(s: Step, turn: Running, call: str) -> Running:
    turn = _with_marks(s, turn, turn.marks.tool_called())
    # What leads up to a tool call is chatter by its kind, so the rest of it is not streamed.
    streamed_to = None if turn.streamed_to is None else len(turn.marks.written)
    return replace(turn, calls=turn.calls | {call}, streamed_to=streamed_to)


def _with_marks(s: Step, turn: Running, marks: Marks) -> Running:
    if thought := marks.new_reasoning(turn.marks):
        s.do(e.Thought(turn.id, thought))
    if change := marks.response_change(turn.marks):
        keep, text = change
        s.do(e.Wrote(turn.id, keep, text))
        if turn.streamed_to:  # what replaces text that was taken back is yet to be said
            turn = replace(turn, streamed_to=min(turn.streamed_to, keep))
    return replace(turn, marks=marks)


def ended(s: Step, turn: Running, failure: str | None) -> None:
    """The gate: the only way to an answer is a reply that has ended well and was not stopped."""
    s.desk.turn = None
    if turn.stopped:
        return
    _wind_up(s, turn)
    s.mark(turn.id, "reply_end")
    reply = turn.marks.end()
    may_be_empty = turn.calls or is_slash_command(s.past.turns[turn.id].words)
    if failure is None and not (reply.response or may_be_empty):
        failure = phrase("empty_reply")
    fault = failure_in(reply) if failure is None else Failure(failure)
    if fault is None:
        s.desk.inbox = s.desk.inbox.after_reply()
        if turn.origin is Origin.VOICE and Switch.SPEAK not in s.switches:
            s.attentive_until = s.now + FOLLOW_UP
        _pass_gate(s, turn, reply)
        return
    s.desk.inbox = s.desk.inbox.holding(True)
    _fail(s, turn, fault)


def _fail(s: Step, turn: Running, failure: Failure) -> None:
    _with_marks(s, turn, turn.marks.flushed())
    s.do(e.Failed(turn.id, failure.reason, failure.possibly_cut))
    playback.drop(s, lambda item: item.turn == turn.id and item.kind is Kind.AMBIENT)
    cards.offer_failure(s, turn, failure)


def _pass_gate(s: Step, turn: Running, reply: Marks) -> None:
    if thought := reply.new_reasoning(turn.marks):
        s.do(e.Thought(turn.id, thought))
    s.do(e.Replied(turn.id, reply.response, reply.question))
    cards.offer_answer(s, replace(turn, marks=reply))


def stop(s: Step) -> None:
    """Cancel the running turn. It keeps its place until the agent acknowledges, and is not heeded."""
    if turn := s.desk.live_turn:
        s.desk.turn = replace(_with_marks(s, turn, turn.marks.flushed()), stopped=True)
        s.do(e.Stopped(turn.id), CancelWork(turn.id))
        _wind_up(s, turn)
        playback.drop(s, lambda item: item.turn == turn.id)


def _wind_up(s: Step, turn: Running) -> None:
    s.desk.notices = s.desk.notices.turn_over()
    permission.deny_all(s, turn.id)


def unprompted(s: Step, event: AgentEvent) -> None:
    if s.desk.unprompted is None and isinstance(event, Accepted | Finished | Aborted):
        return
    turn = s.desk.unprompted or _begin(s, Origin.AGENT)
    if isinstance(event, Finished):
        s.desk.unprompted = None
        reply = turn.marks.end()
        if (failure := failure_in(reply)) and not is_chatter(reply.final_message):
            _fail(s, turn, failure)
        else:
            _pass_gate(s, turn, reply)
    elif isinstance(event, Aborted):
        s.desk.unprompted = None
        _fail(s, turn, Failure(event.reason))
    else:
        s.desk.unprompted = _follow(s, turn, event)


def notified(s: Step, event: events.Notified) -> None:
    _pass_gate(s, _begin(s, Origin.NOTIFY), Marks().feed(event.text).end())


def _begin(s: Step, origin: Origin) -> Running:
    turn = Running(s.new_id(), origin)
    s.do(e.Began(turn.id, origin))
    return turn


def record_timings(s: Step) -> None:
    """A turn's timing is whole once it has ended and its answer has begun to sound, or never will."""
    unfinished = {item.turn for item in s.queues.all if item.kind is Kind.ANSWER and item.heard is None}
    if s.desk.live_turn:
        unfinished.add(s.desk.live_turn.id)
    for timing in s.desk.timings:
        if timing.turn not in unfinished:
            stages = {str(stage): round(1000 * (at - timing.speech_end)) for stage, at in timing.stages}
            s.do(e.Timed(timing.turn, **stages))
    s.desk.timings = tuple(timing for timing in s.desk.timings if timing.turn in unfinished)
