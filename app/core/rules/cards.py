"""From a reply that has passed the gate to its card and its place in a speech queue."""

from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Delivery, Origin, Source
from saywell.app.core import events
from saywell.app.core.effects import Narrate
from saywell.app.core.gate import Failure
from saywell.app.core.queues import Item, Kind
from saywell.app.core.rules import agents
from saywell.app.core.state import Running, Step
from saywell.app.journal.entries import Played, Spoke
from saywell.app.speech.choice import Speech, choose_speech, closed_by, denial, is_chatter
from saywell.app.speech.phrases import phrase
from saywell.app.speech.speakable.sentences import finished_length, pronounce

# Minutes of listening already. Further items are shown, and marked as not played.
_MOST_AMBIENT_WAITING = 20


def offer_answer(s: Step, turn: Running) -> None:
    reply = turn.marks
    if s.desk.agent != s.active and not turn.origin.ambient:
        agents.announce(s, "has_answered")
    if turn.origin is Origin.TYPED:
        return
    if turn.streamed:
        _finish_streaming(s, turn)
    elif _ends_in_denial(s, turn):
        _offer(s, turn, denial(reply))
    elif speech := choose_speech(reply):
        unasked = turn.origin in (Origin.WAKE, Origin.AGENT) and speech.source is Source.VERBATIM
        if not (unasked and not reply.questions and is_chatter(speech.text)):
            _offer(s, turn, speech)
    elif reply.response and turn.origin in s.desk.options.narrated:
        s.desk.narrating = (*s.desk.narrating, turn)
        s.do(Narrate(turn.id, reply.response, reply.question))
        _enqueue(s, turn, Item(_kind(turn), None, s.desk.agent, turn=turn.id))
    elif reply.response or not turn.origin.ambient:
        _offer(s, turn, _notice(turn))


def _ends_in_denial(s: Step, turn: Running) -> bool:
    """Calls that were made along with the denied one may have failed because of it."""
    if turn.marks.final_message or not turn.calls:
        return False
    results = [use.result for use in s.past.turns[turn.id].tools if use.result]
    return next((result.denied for result in reversed(results) if result.ok or result.denied), False)


def offer_failure(s: Step, turn: Running, failure: Failure) -> None:
    if s.desk.agent != s.active and not turn.origin.ambient:
        agents.announce(s, "has_failed")
    if turn.origin is Origin.VOICE:
        notice = failure.notice
    elif turn.origin.ambient and failure.possibly_cut:
        notice = "ambient_possibly_cut"
    elif turn.origin is Origin.WAKE:
        notice = "wake_failed"
    else:
        return
    _offer(s, Running(turn.id, turn.origin), Speech(phrase(notice), Source.NOTICE))


def narrated(s: Step, event: events.Narrated) -> None:
    turn = next((turn for turn in s.desk.narrating if turn.id == event.turn), None)
    if turn is None:
        return
    s.desk.narrating = tuple(other for other in s.desk.narrating if other is not turn)
    item = _card(
        s, turn, Speech(event.text, Source.REPHRASED) if event.text else _notice(turn), event.refusal
    )
    s.queues = s.queues.map(lambda place: item if place.turn == turn.id and place.text is None else place)
    if item not in s.queues.items:
        s.do(Played(turn.id, Delivery.NOT_PLAYED))


def stream_sentences(s: Step, turn: Running) -> Running:
    """Queue an ambient turn's finished sentences as they come, where the user has asked for that."""
    streams = s.desk.options.stream_ambient and turn.origin.ambient and s.desk.agent == s.active
    if not streams or turn.streamed_to is None:
        return turn
    fresh = turn.marks.written.after(turn.streamed_to)
    text = fresh[: finished_length(fresh)]
    turn = replace(turn, streamed_to=turn.streamed_to + len(text))
    if is_chatter(text):
        return turn
    _enqueue(s, turn, Item(Kind.AMBIENT, text, s.desk.agent, s.language_of(turn.marks.response), turn.id))
    return replace(turn, streamed=turn.streamed + text)


def _finish_streaming(s: Step, turn: Running) -> None:
    rest = turn.marks.written.after(turn.streamed_to) if turn.streamed_to is not None else ""
    rest = "" if is_chatter(rest) else rest
    # The question was said where it stood, so the card does not move it to the end.
    whole = Speech((turn.streamed + rest).strip(), Source.VERBATIM)
    item = _card(s, replace(turn, marks=replace(turn.marks, questions=(), more_questions=False)), whole)
    if turn.streamed_to is None:
        s.do(Played(turn.id, Delivery.CUT_SHORT))
    else:
        _enqueue(s, turn, replace(item, text=rest))


def _offer(s: Step, turn: Running, speech: Speech) -> None:
    _enqueue(s, turn, _card(s, turn, speech))


def _card(s: Step, turn: Running, speech: Speech, remark: str = "") -> Item:
    text = closed_by(turn.marks, speech.text)
    is_notice = speech.source is Source.NOTICE
    language = "en" if is_notice else s.language_of(text)
    s.do(
        Spoke(
            turn.id,
            text,
            pronounce(text, language),
            speech.source,
            "ambient" if turn.origin.ambient else "foreground",
            remark,
        )
    )
    if turn.origin.ambient and s.desk.agent != s.active:
        agents.announce(s, "has_news")
    elif turn.origin.ambient and Switch.DO_NOT_DISTURB not in s.switches:
        s.alert(text)
    return Item(_kind(turn), text, s.desk.agent, language, turn.id, on_card=True, is_notice=is_notice)


def _enqueue(s: Step, turn: Running, item: Item) -> None:
    others = {waiting.turn for waiting in s.queues.ambient} - {turn.id}
    flooded = turn.origin.ambient and len(others) >= _MOST_AMBIENT_WAITING
    if Switch.SPEAK in s.switches and s.desk.agent == s.active and not flooded:
        s.queues = s.queues.add(item)
    elif item.on_card:
        s.do(Played(turn.id, Delivery.NOT_PLAYED))


def _notice(turn: Running) -> Speech:
    if not turn.marks.response:
        return Speech(phrase("no_message"), Source.NOTICE)
    return Speech(phrase("ambient_on_screen" if turn.origin.ambient else "on_screen"), Source.NOTICE)


def _kind(turn: Running) -> Kind:
    return Kind.AMBIENT if turn.origin.ambient else Kind.ANSWER
