"""From a reply that has passed the gate to its card and its place in a speech queue."""

from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Delivery, Origin, Source
from saywell.app.core import events
from saywell.app.core.effects import Narrate
from saywell.app.core.gate import Failure
from saywell.app.core.queues import Item, ItemKind, ItemPhase
from saywell.app.core.rules import agents
from saywell.app.core.state import AgentState, RunningTurn, Step
from saywell.app.journal.entries import Played, Spoke
from saywell.app.speech.choice import Speech, choose_speech, closed_by, denial, is_chatter, quoted_speech
from saywell.app.speech.speakable.sentences import finished_length, pronounce

# Minutes of listening already. Further items are shown, and marked as not played.
_MOST_AMBIENT_WAITING = 20


def offer_answer(s: Step, agent: AgentState, turn: RunningTurn) -> None:
    reply = turn.marks
    if turn.origin is Origin.TYPED:
        if agent is not s.front:
            agents.announce(s, agent, "has_answered")
        return
    if turn.streamed:
        _finish_streaming(s, agent, turn)
    elif _ends_in_denial(s, agent, turn):
        _offer(s, agent, turn, denial(reply, s.phrase_language))
    elif speech := own_speech(s, agent, turn):
        if not _is_thinking_aloud(turn, speech):
            _offer(s, agent, turn, speech)
    elif reply.response and turn.origin in agent.options.narrated:
        agent.narrating = (*agent.narrating, turn)
        s.do(agent, Narrate(turn.id, reply.response, reply.question))
        _enqueue(
            s,
            agent,
            turn,
            Item(_kind(s, agent, turn), "", agent.name, turn=turn.id, phase=ItemPhase.NARRATING),
        )
    elif reply.response or not turn.origin.ambient or (turn.calls and turn.origin is Origin.TERMINAL):
        _offer(s, agent, turn, _notice(s, turn))


def own_speech(s: Step, agent: AgentState, turn: RunningTurn) -> Speech | None:
    """A narrator that the user has named comes before a quotation, and the agent's own model after it."""
    speech = choose_speech(turn.marks, s.language_of)
    return speech if speech or agent.options.narrator_is_named else quoted_speech(turn.marks, s.language_of)


def _is_thinking_aloud(turn: RunningTurn, speech: Speech) -> bool:
    if turn.origin not in (Origin.WAKE, Origin.AGENT) or turn.marks.questions:
        return False
    if speech.source is Source.QUOTED:
        return is_chatter(turn.marks.final_message)
    return speech.source is Source.VERBATIM and is_chatter(speech.text)


def _ends_in_denial(s: Step, agent: AgentState, turn: RunningTurn) -> bool:
    """Calls that were made along with the denied one may have failed because of it."""
    if turn.marks.final_message or not turn.calls:
        return False
    results = [use.result for use in s.past(agent).turns[turn.id].tools if use.result]
    return next((result.denied for result in reversed(results) if result.ok or result.denied), False)


def offer_failure(s: Step, agent: AgentState, turn: RunningTurn, failure: Failure) -> None:
    if agent is not s.front and turn.origin is Origin.TYPED:
        agents.announce(s, agent, "has_failed")
    if turn.origin in (Origin.VOICE, Origin.TERMINAL):
        notice = failure.notice
    elif turn.origin.ambient and failure.possibly_cut:
        notice = "ambient_possibly_cut"
    elif turn.origin is Origin.WAKE:
        notice = "wake_failed"
    else:
        return
    _offer(s, agent, RunningTurn(turn.id, turn.origin), Speech(s.phrase(notice), Source.NOTICE))


def narrated(s: Step, agent: AgentState, event: events.Narrated) -> None:
    turn = next((turn for turn in agent.narrating if turn.id == event.turn), None)
    if turn is None:
        return
    agent.narrating = tuple(other for other in agent.narrating if other is not turn)
    speech = Speech(event.text, Source.REPHRASED) if event.text else quoted_speech(turn.marks, s.language_of)
    item = _card(s, agent, turn, speech or _notice(s, turn), event.refusal)
    s.queues = s.queues.map(
        lambda place: item if (place.turn, place.phase) == (turn.id, ItemPhase.NARRATING) else place
    )
    if item not in s.queues.items:
        s.do(agent, Played(turn.id, Delivery.NOT_PLAYED))


def stream_sentences(s: Step, agent: AgentState, turn: RunningTurn) -> RunningTurn:
    """Queue an ambient turn's finished sentences as they come, where the user has asked for that."""
    streams = agent.options.stream_ambient and not turn.origin.is_the_users and agent is s.front
    if not streams or turn.streamed_to is None:
        return turn
    fresh = turn.marks.written.after(turn.streamed_to)
    text = fresh[: finished_length(fresh)]
    turn = replace(turn, streamed_to=turn.streamed_to + len(text))
    if is_chatter(text):
        return turn
    _enqueue(
        s,
        agent,
        turn,
        Item(ItemKind.AMBIENT, text, agent.name, s.language_of(turn.marks.response), turn.id),
    )
    return replace(turn, streamed=turn.streamed + text)


def _finish_streaming(s: Step, agent: AgentState, turn: RunningTurn) -> None:
    rest = turn.marks.written.after(turn.streamed_to) if turn.streamed_to is not None else ""
    rest = "" if is_chatter(rest) else rest
    # The question was said where it stood, so the card does not move it to the end.
    whole = Speech((turn.streamed + rest).strip(), Source.VERBATIM)
    item = _card(
        s, agent, replace(turn, marks=replace(turn.marks, questions=(), more_questions=False)), whole
    )
    if turn.streamed_to is None:
        s.do(agent, Played(turn.id, Delivery.CUT_SHORT))
    else:
        _enqueue(s, agent, turn, replace(item, text=rest))


def _offer(s: Step, agent: AgentState, turn: RunningTurn, speech: Speech) -> None:
    _enqueue(s, agent, turn, _card(s, agent, turn, speech))


def _card(s: Step, agent: AgentState, turn: RunningTurn, speech: Speech, remark: str = "") -> Item:
    text, kind = closed_by(turn.marks, speech.text, s.language_of), _kind(s, agent, turn)
    language = s.phrase_language if speech.source is Source.NOTICE else s.language_of(text)
    s.do(
        agent,
        Spoke(
            turn.id,
            text,
            pronounce(text, language),
            speech.source,
            "ambient" if kind is ItemKind.AMBIENT else "foreground",
            remark,
        ),
    )
    item = Item(kind, text, agent.name, language, turn.id, card=speech.source)
    if kind is not ItemKind.AMBIENT:
        return item
    several = agent is not s.front or sum(bool(each.names) for each in s.agents.values()) > 1
    several |= turn.origin is Origin.TERMINAL
    item = agents.under_name(agent, item) if several and turn.origin is not Origin.NOTIFY else item
    if Switch.DO_NOT_DISTURB not in s.switches:
        s.alert(item.text)
    return item


def _enqueue(s: Step, agent: AgentState, turn: RunningTurn, item: Item) -> None:
    others = {waiting.turn for waiting in s.queues.ambient} - {turn.id}
    flooded = item.kind is ItemKind.AMBIENT and len(others) >= _MOST_AMBIENT_WAITING
    if Switch.SPEAK in s.switches and not flooded:
        s.queues = s.queues.add(item)
    elif item.card:
        s.do(agent, Played(turn.id, Delivery.NOT_PLAYED))


def _notice(s: Step, turn: RunningTurn) -> Speech:
    if not turn.marks.response:
        return Speech(s.phrase("no_message"), Source.NOTICE)
    return Speech(s.phrase("on_screen" if turn.origin.is_the_users else "ambient_on_screen"), Source.NOTICE)


def _kind(s: Step, agent: AgentState, turn: RunningTurn) -> ItemKind:
    return ItemKind.AMBIENT if turn.origin.ambient or agent is not s.front else ItemKind.ANSWER
