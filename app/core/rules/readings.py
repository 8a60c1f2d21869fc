"""Speech that the user asks for: the full response, the question, the card again, and the status."""

from dataclasses import replace

from saywell.app.conversation.intents import Part, Read, Switch
from saywell.app.conversation.turns import Delivery, Outcome, Turn
from saywell.app.conversation.updates import Discretion
from saywell.app.core.queues import Item, ItemKind
from saywell.app.core.rules import playback
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import Noticed
from saywell.app.speech.phrases import phrase, tool_name


def read(s: Step, agent: AgentState, intent: Read) -> None:
    part = intent.part
    if intent.turn is not None:
        turn = s.past(agent).turns.get(intent.turn)
    else:
        turn = s.past(agent).latest(lambda turn: _text(turn, part) and _was_given(turn))
    if turn is None or not (text := _text(turn, part)):
        tell(s, agent, phrase(f"no_{part}"))
        return
    card = turn.card.source if turn.card and part is Part.SPEECH else None
    if card:
        playback.drop(s, lambda item: item.turn == turn.id and item.card is not None)  # none is queued twice
    _read_now(s, Item(ItemKind.READING, text, agent.name, s.language_of(agent, text), turn.id, part, card))


def _text(turn: Turn, part: Part) -> str:
    match part:
        case Part.RESPONSE:
            return turn.response if turn.outcome is not Outcome.RUNNING else ""
        case Part.QUESTION:
            return turn.question
        case Part.SPEECH:
            return turn.card.text if turn.card else ""


def _was_given(turn: Turn) -> bool:
    """The user cannot mean an ambient item that still waits to be spoken."""
    return not (turn.origin.ambient and turn.card and turn.card.delivery is Delivery.WAITING)


def tell(s: Step, agent: AgentState, text: str) -> None:
    s.do(agent, Noticed(text))
    _read_now(s, Item(ItemKind.READING, text, agent.name))


def try_voice(s: Step, agent: AgentState) -> None:
    """No part of the conversation, so the journal does not hear of it."""
    _read_now(s, Item(ItemKind.READING, phrase("voice_sample"), agent.name))


def _read_now(s: Step, item: Item) -> None:
    playback.barge_in(s)
    playback.drop(s, lambda other: other.kind is ItemKind.READING)
    playback.pause(s)
    s.queues = s.queues.add_first(replace(item, asked_in_call=Discretion.CALL in s.discretion))


def status(s: Step, agent: AgentState) -> str:
    """What is going on, from events alone."""
    parts = []
    if request := s.approvals.current:
        parts.append(phrase("status_approval", tool=tool_name(request.view.call.name)))
    if agent.live_turn and not (request and request.work == agent.live_turn.id):
        running = [
            use.call.name for use in s.past(agent).turns[agent.live_turn.id].tools if use.result is None
        ]
        parts.append(
            phrase("status_tool", tool=tool_name(running[0])) if running else phrase("status_working")
        )
    if agent.jobs.running and not agent.jobs.running.cancelled:
        _, detail = s.past(agent).jobs[agent.jobs.running.id].statuses[-1]
        parts.append(
            phrase("status_job_detail", detail=detail.rstrip(".")) if detail else phrase("status_job")
        )
    counts = {
        "status_jobs_queued": len(agent.jobs.queued),
        "status_waiting": sum(not utterance.held for utterance in agent.line.waiting),
        "status_held": sum(utterance.held for utterance in agent.line.waiting),
        "status_ambient": len(s.queues.ambient) if Switch.DO_NOT_DISTURB in s.switches else 0,
    }
    return " ".join(
        (parts or [phrase("status_idle")]) + [phrase(name, count=n) for name, n in counts.items() if n]
    )
