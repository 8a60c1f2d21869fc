"""`ask`: another program's question, whose answer is for that program alone."""

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Delivery, Origin, Source
from saywell.app.core import events
from saywell.app.core.effects import AnswerAsk
from saywell.app.core.inbox import Utterance
from saywell.app.core.queues import Item, Kind
from saywell.app.core.rules import playback
from saywell.app.core.state import Ask, Step
from saywell.app.journal import entries as e
from saywell.app.speech.speakable.sentences import pronounce


def queried(s: Step, event: events.AskReceived) -> None:
    query = Ask(event.ticket, s.new_id(), s.active, event.text)
    s.asks = (*s.asks, query)
    s.do(e.Began(query.turn, Origin.ASK), e.Replied(query.turn, query.text))
    if len(s.asks) == 1:
        _put(s)


def _put(s: Step) -> None:
    """One at a time, so that it is plain which question an answer is for."""
    query = s.asks[0]
    with s.at(query.agent):
        language = s.language_of(query.text)
        s.do(e.Spoke(query.turn, query.text, pronounce(query.text, language), Source.VERBATIM, "foreground"))
        s.alert(query.text)
        if Switch.SPEAK in s.switches:
            s.queues = s.queues.add(
                Item(Kind.QUERY, query.text, query.agent, language, query.turn, on_card=True)
            )
        else:
            s.do(e.Played(query.turn, Delivery.NOT_PLAYED))


def answered_by(s: Step, utterance: Utterance) -> bool:
    if not s.asks or utterance.query != s.asks[0].turn:
        return False
    end(s, s.asks[0].ticket, utterance.words)
    return True


def too_late(s: Step, utterance: Utterance) -> bool:
    """It was meant for an asker that no longer listens, and so is not for the agent either."""
    return utterance.query is not None and all(query.turn != utterance.query for query in s.asks)


def dismiss_all(s: Step) -> None:
    for query in reversed(s.asks):
        end(s, query.ticket, None)


def end(s: Step, ticket: int, answer: str | None) -> None:
    query = next((query for query in s.asks if query.ticket == ticket), None)
    if query is None:
        return
    was_first = query is s.asks[0]
    s.asks = tuple(other for other in s.asks if other is not query)
    playback.drop(s, lambda item: item.kind is Kind.QUERY and item.turn == query.turn)
    with s.at(query.agent):
        s.do(e.Answered(query.turn, answer), AnswerAsk(ticket, answer))
    if was_first and s.asks:
        _put(s)
