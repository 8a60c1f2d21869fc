"""A turn from its admission to the gate."""

import json
from dataclasses import replace

from saywell.agent import port
from saywell.agent.marks import Marks
from saywell.app.core import events
from saywell.app.core.effects import CancelWork, Prepare, RunTurn
from saywell.app.core.inbox import Utterance
from saywell.app.core.notices import RECEIVED_HOLD, TOOL_HOLD, Notice
from saywell.app.core.phrases import phrase, tool_name
from saywell.app.core.queues import Kind
from saywell.app.core.rules import cards, permission, playback
from saywell.app.core.speech import choose_speech
from saywell.app.core.state import Running, Stage, Step, Timing
from saywell.app.journal import entries as e
from saywell.audio.speakable.language import guess_language
from saywell.ui.intents import Switch
from saywell.ui.view import Origin


def admit(s: Step) -> None:
    """Start the next turn: the user's if one waits, or else a wake turn once the line is empty."""
    if s.turn:
        return
    if utterance := s.inbox.next:
        _start_user_turn(s, utterance)
    elif s.jobs.notes and not (s.inbox.busy or s.key_down):
        _start_wake_turn(s)


def _start_user_turn(s: Step, utterance: Utterance) -> None:
    s.inbox = s.inbox.without(utterance)
    s.turn = Running(utterance.id, utterance.origin)
    stages: list[tuple[Stage, float]] = [("admission", s.now)]
    if utterance.transcribed is not None:
        stages.append(("transcript", utterance.transcribed))
    speech_end = s.now if utterance.ended is None else utterance.ended
    s.timings = (*s.timings, Timing(utterance.id, speech_end, tuple(stages)))

    context = [phrase("said_early")] if utterance.early else []
    if utterance.origin is Origin.VOICE and s.cut_off is not None:
        heard = json.dumps(s.cut_off, ensure_ascii=False)
        context.append(phrase("cut_short", heard=heard) if s.cut_off else phrase("cut_at_start"))
        s.cut_off = None
    s.do(e.Heard(utterance.id, utterance.words, utterance.origin), RunTurn(utterance.id, tuple(context)))


def _start_wake_turn(s: Step) -> None:
    s.turn = Running(s.new_id(), Origin.WAKE)
    s.do(e.Began(s.turn.id, Origin.WAKE, s.jobs.notes), RunTurn(s.turn.id))
    s.jobs = replace(s.jobs, notes=())


def from_agent(s: Step, turn: Running, event: port.AgentEvent) -> None:
    s.turn = _follow(s, turn, event)
    if turn.origin is not Origin.VOICE:
        return
    match event:
        case port.Accepted():
            s.notices = s.notices.add(Notice("received", phrase("received"), turn.id, s.now + RECEIVED_HOLD))
        case port.ToolCall():
            text = phrase("tool", tool=tool_name(event.name))
            s.notices = s.notices.add(Notice(f"tool {event.id}", text, turn.id, s.now + TOOL_HOLD))
        case port.ToolResult():
            s.notices = s.notices.drop(f"tool {event.id}")
        case port.Text() if s.turn.marks.spoken != turn.marks.spoken and Switch.SPEAK in s.switches:
            if speech := choose_speech(s.turn.marks):
                s.do(Prepare(speech.text, guess_language(speech.text, s.options.language)))


def _follow(s: Step, turn: Running, event: port.AgentEvent) -> Running:
    """Put what the agent does in the journal, and so on screen."""
    match event:
        case port.Text():
            return cards.stream_sentences(s, _with_marks(s, turn, turn.marks.feed(event.text)))
        case port.Reasoning():
            s.do(e.Thought(turn.id, event.text))
        case port.ToolCall():
            turn = _with_marks(s, turn, turn.marks.tool_called())
            s.do(e.ToolCalled(turn.id, event.id, event.name, event.arguments))
            # What leads up to a tool call is chatter by its kind, so the rest of it is not streamed.
            streamed_to = None if turn.streamed_to is None else len(turn.marks.response)
            return replace(turn, called_tools=True, streamed_to=streamed_to)
        case port.ToolResult():
            s.do(e.ToolReturned(turn.id, event.id, event.ok, event.output))
    return turn


def _with_marks(s: Step, turn: Running, marks: Marks) -> Running:
    before = turn.marks
    if thought := marks.reasoning[len(before.reasoning) :]:
        s.do(e.Thought(turn.id, thought))
    if marks.response != before.response:
        keep = len(before.response) if marks.response.startswith(before.response) else 0
        s.do(e.Wrote(turn.id, keep, marks.response[keep:]))
    return replace(turn, marks=marks)


def ended(s: Step, turn: Running, failure: str | None) -> None:
    """The gate: the only way to an answer is a reply that has ended well and was not stopped."""
    s.turn = None
    if turn.stopped:
        return
    _wind_up(s, turn)
    s.mark(turn.id, "reply_end")
    reply = turn.marks.end()
    if failure is None and not (reply.response or turn.called_tools):
        failure = phrase("empty_reply")
    if failure is None:
        s.inbox = s.inbox.after_reply()
        _pass_gate(s, turn, reply)
        return
    _with_marks(s, turn, turn.marks.tool_called())
    s.do(e.Failed(turn.id, failure))
    s.inbox = s.inbox.holding(True)
    playback.drop(s, lambda item: item.turn == turn.id and item.kind is Kind.AMBIENT)
    cards.offer_failure(s, turn)


def _pass_gate(s: Step, turn: Running, reply: Marks) -> None:
    if thought := reply.reasoning[len(turn.marks.reasoning) :]:
        s.do(e.Thought(turn.id, thought))
    s.do(e.Replied(turn.id, reply.response, reply.question))
    cards.offer_answer(s, replace(turn, marks=reply))


def stop(s: Step) -> None:
    """Cancel the running turn. It keeps its place until the agent acknowledges, and nothing it says counts."""
    if turn := s.live_turn:
        s.turn = replace(turn, stopped=True)
        s.do(e.Stopped(turn.id), CancelWork(turn.id))
        _wind_up(s, turn)
        playback.drop(s, lambda item: item.turn == turn.id)


def _wind_up(s: Step, turn: Running) -> None:
    s.notices = s.notices.turn_over()
    permission.deny_all(s, turn.id)


def unprompted(s: Step, event: port.AgentEvent) -> None:
    if s.unprompted is None and isinstance(event, port.Accepted | port.Finished):
        return
    turn = s.unprompted or _begin(s, Origin.AGENT)
    if isinstance(event, port.Finished):
        s.unprompted = None
        _pass_gate(s, turn, turn.marks.end())
    else:
        s.unprompted = _follow(s, turn, event)


def notified(s: Step, event: events.Notified) -> None:
    _pass_gate(s, _begin(s, Origin.NOTIFY), Marks().feed(event.text).end())


def _begin(s: Step, origin: Origin) -> Running:
    turn = Running(s.new_id(), origin)
    s.do(e.Began(turn.id, origin))
    return turn


def record_timings(s: Step) -> None:
    """A turn's timing is whole once it has ended and its answer has begun to sound, or never will."""
    items = (*s.queues.items, *([s.queues.playing.item] if s.queues.playing else []))
    unfinished = {item.turn for item in items if item.kind is Kind.ANSWER and item.heard is None}
    if s.live_turn:
        unfinished.add(s.live_turn.id)
    for timing in s.timings:
        if timing.turn not in unfinished:
            stages = {str(stage): round(1000 * (at - timing.speech_end)) for stage, at in timing.stages}
            s.do(e.Timed(timing.turn, **stages))
    s.timings = tuple(timing for timing in s.timings if timing.turn in unfinished)
