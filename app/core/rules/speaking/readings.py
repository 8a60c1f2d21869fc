"""Speech that the user asks for: the full response, the question, the card again, and Saywell's own words."""

import re
from dataclasses import replace

from saywell.app.conversation.intents import Part, Read
from saywell.app.conversation.turns import Delivery, Outcome, Turn
from saywell.app.conversation.updates import Discretion
from saywell.app.core.queues import Item, ItemKind
from saywell.app.core.rules.speaking import playback
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import Noticed
from saywell.app.speech.outline import Excerpt, from_here

_WORDS_TO_FIND = 6  # of a sentence, by which it is found in its response
_STILL_IN_MIND = 30.0  # seconds for which "that" means another agent's answer, once it has been heard


def read(s: Step, agent: AgentState, intent: Read) -> None:
    part = intent.part
    if intent.turn is not None:
        turn = s.past(agent).turns.get(intent.turn)
    else:
        turn = s.past(agent).latest(lambda turn: _text(turn, part) and was_given(turn))
    if turn is None or not (text := _text(turn, part)):
        tell(s, f"no_{part}")
        return
    if intent.start:
        read_excerpt(s, agent, turn, from_here(text, intent.start, s.language_of(text)))
        return
    card = turn.card.source if turn.card and part is Part.SPEECH else None
    if card:
        playback.drop(s, lambda item: item.turn == turn.id and item.card is not None)  # none is queued twice
    s.last_read = None
    _read_now(
        s, Item(ItemKind.READING, named(s, agent, text), agent.name, s.language_of(text), turn.id, part, card)
    )


def read_excerpt(s: Step, agent: AgentState, turn: Turn, excerpt: Excerpt) -> None:
    language, s.last_read = s.language_of(turn.response), (turn.id, excerpt.start)
    text = named(s, agent, excerpt.text)
    _read_now(s, Item(ItemKind.READING, text, agent.name, language, turn.id, Part.RESPONSE))


def named(s: Step, agent: AgentState, text: str) -> str:
    return text if agent is s.front else f"{agent.title}:\n\n{text}"


def just_heard(s: Step) -> tuple[AgentState, Turn] | None:
    """The turn that is being heard, or that of an agent in the background which just was."""
    item, last = s.queues.current, s.last_heard
    if item and item.turn:
        name, number = item.agent, item.turn
    elif last and last.agent != s.active and s.now < last.at + _STILL_IN_MIND:
        name, number = last.agent, last.turn
    else:
        return None
    turn = s.pasts[name].turns.get(number) if name in s.agents else None
    return (s.agents[name], turn) if turn else None


def reached(s: Step, turn: Turn) -> int:
    """How far into its response the reading has come, or -1."""
    start = s.last_read[1] if s.last_read and s.last_read[0] == turn.id else -1
    item = s.queues.current
    if item and (item.turn, item.part) == (turn.id, Part.RESPONSE):
        words = re.findall(r"\w+", item.position.written)[:_WORDS_TO_FIND]
        if found := re.compile(r"\W+".join(words)).search(turn.response, max(0, start)):
            return found.start()
    return start


def repeat(s: Step, agent: AgentState) -> None:
    """What was talked over or heard last, and else the latest card."""
    item = s.queues.current or (s.last_played.item if s.last_played else None)
    if item is None or item.kind.is_passing or item.kind.is_request:
        read(s, agent, Read(Part.SPEECH))
    elif item.card:
        read(s, s.agents[item.agent], Read(Part.SPEECH, item.turn))
    else:
        _read_now(s, Item(ItemKind.READING, item.text, item.agent, item.language, item.turn, item.part))


def _text(turn: Turn, part: Part) -> str:
    match part:
        case Part.RESPONSE:
            return turn.response if turn.outcome is not Outcome.RUNNING else ""
        case Part.QUESTION:
            return turn.question
        case Part.SPEECH:
            return turn.card.text if turn.card else ""


def was_given(turn: Turn) -> bool:
    """The user cannot mean an ambient item that still waits to be spoken."""
    return not (turn.origin.ambient and turn.card and turn.card.delivery is Delivery.WAITING)


def tell(s: Step, name: str, /, **fields: object) -> None:
    say(s, s.phrase(name, **fields))


def say(s: Step, text: str) -> None:
    """Saywell's own words, in place of whatever was being read."""
    s.do(s.front, Noticed(text))
    _read_now(s, Item(ItemKind.READING, text, s.active, s.phrase_language))


def interject(s: Step, name: str, /, **fields: object) -> None:
    """A word or two, after which what was being read goes on."""
    acknowledge(s, s.phrase(name, **fields))


def acknowledge(s: Step, text: str) -> None:
    s.do(s.front, Noticed(text))
    _put_first(s, Item(ItemKind.ACKNOWLEDGEMENT, text, s.active, s.phrase_language))


def try_voice(s: Step) -> None:
    """No part of the conversation, so the journal does not hear of it."""
    _read_now(s, Item(ItemKind.READING, s.phrase("voice_sample"), s.active, s.phrase_language))


def _read_now(s: Step, item: Item) -> None:
    playback.barge_in(s)
    playback.drop(s, lambda other: other.kind is ItemKind.READING)
    _put_first(s, item)


def _put_first(s: Step, item: Item) -> None:
    playback.pause(s)
    s.queues = s.queues.add_first(replace(item, asked_in_call=Discretion.CALL in s.discretion))
