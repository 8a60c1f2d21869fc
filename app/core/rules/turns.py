"""A turn from its admission to the gate."""

import json
from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.tools import Plan, ToolCall, ToolOutput, ToolResult
from saywell.app.conversation.turns import Origin
from saywell.app.core import events
from saywell.app.core.effects import CancelWork, Prepare, RunTurn
from saywell.app.core.gate import Failure, failure_in
from saywell.app.core.line import SendStatus, Utterance
from saywell.app.core.notices import RECEIVED_HOLD, TOOL_HOLD, Notice
from saywell.app.core.queues import ItemKind
from saywell.app.core.rules import permission
from saywell.app.core.rules.speaking import cards, playback
from saywell.app.core.state import FOLLOW_UP, AgentState, RunningTurn, Step, Timing, TimingStage
from saywell.app.journal import entries as e
from saywell.app.ports.agent import (
    Aborted,
    Accepted,
    AgentEvent,
    Delayed,
    Finished,
    Interrupted,
    Marked,
    Prompted,
    Reasoning,
    Retracted,
    Text,
    is_slash_command,
)
from saywell.app.speech.choice import choose_speech, is_chatter
from saywell.app.speech.marks import Marks
from saywell.app.speech.phrases import phrase, tool_name
from saywell.app.system.text import MAX_RESULT_CHARS


def admit(s: Step, agent: AgentState) -> None:
    """Start the next turn: the user's if one waits, or else a wake turn once the line is empty."""
    utterance, turn = agent.line.next, agent.live_turn
    if s.devices.hands_free and s.now < agent.patient_until:
        return
    if utterance and turn and utterance.corrects == turn.id:
        _start_user_turn(s, agent, utterance, _end_as_corrected(s, agent, turn))
    elif agent.turn or agent.terminal_turn:
        return
    elif utterance:
        _start_user_turn(s, agent, utterance)
    elif agent.jobs.notes and not (agent.line.busy or s.user_talking):
        _start_wake_turn(s, agent)


def _end_as_corrected(s: Step, agent: AgentState, turn: RunningTurn) -> RunningTurn:
    """The agent works on, and its reply belongs to the correction from now on."""
    turn = _with_marks(s, agent, turn, turn.marks.flushed())
    s.do(agent, e.Stopped(turn.id, corrected=True))
    _clean_up_after(s, agent, turn)
    return turn


def _start_user_turn(
    s: Step, agent: AgentState, utterance: Utterance, corrects: RunningTurn | None = None
) -> None:
    agent.line = agent.line.without(utterance)
    agent.turn = RunningTurn(utterance.id, utterance.origin, corrects=corrects)
    stages: list[tuple[TimingStage, float]] = [("admission", s.now)]
    if utterance.times.transcribed is not None:
        stages.append(("transcript", utterance.times.transcribed))
    agent.timings = (*agent.timings, Timing(utterance.id, min(utterance.times.ended, s.now), tuple(stages)))

    context = [phrase("said_early")] * utterance.early + list(utterance.context)
    if corrects:
        context.append(phrase("steering"))
    can_be_told = not is_slash_command(utterance.words)  # what follows a command is its arguments
    if agent.taken_back and can_be_told:
        context.append(phrase("taken_back"))
        agent.taken_back = False
    if utterance.origin is Origin.VOICE and agent.cut_off is not None and can_be_told:
        heard = json.dumps(agent.cut_off, ensure_ascii=False)
        context.append(phrase("cut_short", heard=heard) if agent.cut_off else phrase("cut_at_start"))
        agent.cut_off = None
    if images := utterance.images:
        agent.sent_images = utterance.id, images
    thumbnails = tuple(image.thumbnail for image in images)
    raw = utterance.raw if utterance.raw != utterance.words else ""
    s.do(
        agent,
        e.Heard(utterance.id, utterance.words, utterance.origin, raw, agent.options.folder, thumbnails),
        RunTurn(utterance.id, tuple(context), corrects.id if corrects else None, images),
    )


def _start_wake_turn(s: Step, agent: AgentState) -> None:
    agent.turn = RunningTurn(s.new_id(), Origin.WAKE)
    s.do(agent, e.Began(agent.turn.id, Origin.WAKE, agent.jobs.notes), RunTurn(agent.turn.id))
    agent.jobs = replace(agent.jobs, notes=())


def from_agent(s: Step, agent: AgentState, turn: RunningTurn, event: AgentEvent) -> None:
    if isinstance(event, Interrupted):
        stop(s, agent)
        agent.line = agent.line.with_status(SendStatus.HELD)
        return
    agent.turn = _follow(s, agent, turn, event)
    if turn.origin is not Origin.VOICE or agent is not s.front:
        return
    if not isinstance(event, Delayed):
        agent.notices = agent.notices.drop("busy")
    match event:
        case Delayed():
            agent.notices = agent.notices.add(Notice("busy", s.phrase("busy"), turn.id, s.now + TOOL_HOLD))
        case Accepted():
            agent.notices = agent.notices.add(
                Notice("received", s.phrase("received"), turn.id, s.now + RECEIVED_HOLD)
            )
        case ToolCall() if event.id not in turn.calls:
            text = s.phrase("tool", tool=tool_name(event.name))
            agent.notices = agent.notices.add(Notice(f"tool {event.id}", text, turn.id, s.now + TOOL_HOLD))
        case ToolResult():
            agent.notices = agent.notices.drop(f"tool {event.id}")
        case _ if agent.turn.marks.spoken not in (None, turn.marks.spoken) and Switch.SPEAK in s.switches:
            if speech := choose_speech(agent.turn.marks, s.language_of):
                s.do(agent, Prepare(speech.text, s.language_of(speech.text)))


def _follow(s: Step, agent: AgentState, turn: RunningTurn, event: AgentEvent) -> RunningTurn:
    """Put what the agent does in the journal, and so on screen."""
    if (
        isinstance(event, ToolCall | ToolOutput | ToolResult)
        and turn.corrects
        and _made(turn.corrects, event.id)
    ):
        return replace(turn, corrects=_follow(s, agent, turn.corrects, event))
    match event:
        case Accepted():
            return replace(turn, accepted=True)
        case Text(new_message=True) if turn.corrects:  # the message before may answer the uncorrected words
            marks = replace(turn.marks.flushed(), speech=None)
            return _with_marks(s, agent, turn, marks.with_text(event))
        case Text():
            return cards.stream_sentences(s, agent, _with_marks(s, agent, turn, turn.marks.with_text(event)))
        case Prompted() if event.words:
            s.do(agent, e.TypedInTerminal(turn.id, event.words))
        case Reasoning():
            s.do(agent, e.Thought(turn.id, event.text))
        case Marked("spoken"):
            return _with_marks(s, agent, turn, turn.marks.with_speech(event.text))
        case Marked("question"):
            return _with_marks(s, agent, turn, turn.marks.with_question(event.text))
        case Retracted():
            return _with_marks(s, agent, turn, turn.marks.retracted())
        case Plan():
            s.do(agent, e.Planned(turn.id, event))
            return replace(turn, step=event.steps[event.current - 1][0] if event.current else "")
        case ToolCall():
            turn = turn if event.id in turn.calls else _with_call(s, agent, turn, event)
            s.do(agent, e.ToolCalled.of(turn.id, event))
        case ToolOutput() if event.id in turn.calls:
            s.do(agent, e.ToolPrinted(turn.id, event.id, event.text[-MAX_RESULT_CHARS:]))
        case ToolResult():
            s.do(agent, e.ToolReturned.of(turn.id, event))
            return replace(turn, tool=None) if turn.tool and turn.tool[0] == event.id else turn
    return turn


def _made(turn: RunningTurn, call: str) -> bool:
    return call in turn.calls or (turn.corrects is not None and _made(turn.corrects, call))


def _with_call(s: Step, agent: AgentState, turn: RunningTurn, call: ToolCall) -> RunningTurn:
    turn = _with_marks(s, agent, turn, turn.marks.tool_called())
    # What leads up to a tool call is chatter by its kind, so the rest of it is not streamed.
    streamed_to = None if turn.streamed_to is None else len(turn.marks.written)
    return replace(
        turn, calls=turn.calls | {call.id}, tool=(call.id, tool_name(call.name)), streamed_to=streamed_to
    )


def _with_marks(s: Step, agent: AgentState, turn: RunningTurn, marks: Marks) -> RunningTurn:
    if thought := marks.new_reasoning(turn.marks):
        s.do(agent, e.Thought(turn.id, thought))
    if change := marks.response_change(turn.marks):
        keep, text = change
        s.do(agent, e.Wrote(turn.id, keep, text))
        if turn.streamed_to:  # what replaces text that was taken back is yet to be said
            turn = replace(turn, streamed_to=min(turn.streamed_to, keep))
    return replace(turn, marks=marks)


def ended(s: Step, agent: AgentState, turn: RunningTurn, failure: str | None) -> None:
    """The gate: the only way to an answer is a reply that has ended well and was not stopped."""
    agent.turn = None
    if turn.stopped:
        return
    _clean_up_after(s, agent, turn)
    s.mark(agent, turn.id, "reply_end")
    reply = turn.marks.end()
    may_be_empty = turn.calls or is_slash_command(s.past(agent).turns[turn.id].words)
    if failure is None and not (reply.response or may_be_empty):
        failure = phrase("empty_reply")
    fault = failure_in(reply) if failure is None else Failure(failure)
    if fault is None:
        agent.line = agent.line.after_reply()
        if turn.origin is Origin.VOICE and Switch.SPEAK not in s.switches:
            s.follow_up_until = s.now + FOLLOW_UP
        _pass_gate(s, agent, turn, reply)
        return
    agent.line = agent.line.with_status(SendStatus.HELD)
    _fail(s, agent, turn, fault)


def _fail(s: Step, agent: AgentState, turn: RunningTurn, failure: Failure) -> None:
    _with_marks(s, agent, turn, turn.marks.flushed())
    s.do(agent, e.Failed(turn.id, failure.reason, failure.possibly_cut))
    playback.drop(s, lambda item: item.turn == turn.id and item.kind is ItemKind.AMBIENT)
    cards.offer_failure(s, agent, turn, failure)


def _pass_gate(s: Step, agent: AgentState, turn: RunningTurn, reply: Marks) -> None:
    if thought := reply.new_reasoning(turn.marks):
        s.do(agent, e.Thought(turn.id, thought))
    s.do(agent, e.Replied(turn.id, reply.response, reply.question))
    cards.offer_answer(s, agent, replace(turn, marks=reply))


def stop(s: Step, agent: AgentState) -> None:
    """Cancel the running turn. It keeps its place until the agent acknowledges, and is not heeded."""
    if turn := agent.live_turn:
        agent.turn = replace(_with_marks(s, agent, turn, turn.marks.flushed()), stopped=True)
        s.do(agent, e.Stopped(turn.id), CancelWork(turn.id))
        _clean_up_after(s, agent, turn)
        playback.drop(s, lambda item: item.turn == turn.id)


def _clean_up_after(s: Step, agent: AgentState, turn: RunningTurn) -> None:
    agent.notices = agent.notices.turn_over()
    permission.deny_all(s, agent, turn.id)


def unprompted(s: Step, agent: AgentState, event: AgentEvent) -> None:
    if agent.unprompted is None and isinstance(event, Accepted | Finished | Aborted):
        return
    turn = agent.unprompted or begin_unprompted(s, agent, Origin.AGENT)
    if isinstance(event, Finished):
        agent.unprompted = None
        reply = turn.marks.end()
        thinks_aloud = turn.origin is Origin.AGENT and is_chatter(reply.final_message)
        if (failure := failure_in(reply)) and not thinks_aloud:
            _fail(s, agent, turn, failure)
        else:
            _pass_gate(s, agent, turn, reply)
    elif isinstance(event, Aborted):
        agent.unprompted = None
        _fail(s, agent, turn, Failure(event.reason, "possibly_cut" if event.possibly_whole else "failed"))
    else:
        agent.unprompted = _follow(s, agent, turn, event)


def stop_unprompted(s: Step, agent: AgentState, turn: RunningTurn) -> None:
    agent.unprompted = None
    _with_marks(s, agent, turn, turn.marks.flushed())
    s.do(agent, e.Stopped(turn.id))


def notified(s: Step, agent: AgentState, event: events.Notified) -> None:
    _pass_gate(s, agent, begin_unprompted(s, agent, Origin.NOTIFY), Marks().feed(event.text).end())


def begin_unprompted(s: Step, agent: AgentState, origin: Origin) -> RunningTurn:
    turn = RunningTurn(s.new_id(), origin)
    s.do(agent, e.Began(turn.id, origin, project=agent.options.folder))
    return turn


def record_timings(s: Step, agent: AgentState) -> None:
    """A turn's timing is whole once it has ended and its answer has begun to sound, or never will."""
    unfinished = {item.turn for item in s.queues.all if item.kind is ItemKind.ANSWER and not item.has_sounded}
    if agent.live_turn:
        unfinished.add(agent.live_turn.id)
    for timing in agent.timings:
        if timing.turn not in unfinished:
            stages = {str(stage): round(1000 * (at - timing.speech_end)) for stage, at in timing.stages}
            s.do(agent, e.Timed(timing.turn, **stages))
    agent.timings = tuple(timing for timing in agent.timings if timing.turn in unfinished)
