"""`ask`: another program's question, whose answer is for that program alone."""

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Delivery, Origin, Source
from saywell.app.core import events
from saywell.app.core.effects import AnswerAsk
from saywell.app.core.line import Utterance
from saywell.app.core.queues import Item, ItemKind
from saywell.app.core.rules.speaking import playback
from saywell.app.core.state import AgentState, Ask, Step
from saywell.app.journal import entries as e
from saywell.app.speech.speakable.sentences import pronounce


def received(s: Step, agent: AgentState, event: events.AskReceived) -> None:
    ask = Ask(event.ticket, s.new_id(), s.active, event.text)
    s.asks = (*s.asks, ask)
    s.do(agent, e.Began(ask.turn, Origin.ASK), e.Replied(ask.turn, ask.text))
    if len(s.asks) == 1:
        _present(s)


def _present(s: Step) -> None:
    """One at a time, so that it is plain which question an answer is for."""
    ask = s.asks[0]
    agent = s.agents[ask.agent]
    language = s.language_of(ask.text)
    s.do(agent, e.Spoke(ask.turn, ask.text, pronounce(ask.text, language), Source.VERBATIM, "foreground"))
    s.alert(ask.text)
    if Switch.SPEAK in s.switches:
        s.queues = s.queues.add(
            Item(ItemKind.ASK, ask.text, ask.agent, language, ask.turn, card=Source.VERBATIM)
        )
    else:
        s.do(agent, e.Played(ask.turn, Delivery.NOT_PLAYED))


def answered_by(s: Step, utterance: Utterance) -> bool:
    if not s.asks or utterance.at_start.ask != s.asks[0].turn:
        return False
    end(s, s.asks[0].ticket, utterance.words)
    return True


def too_late(s: Step, utterance: Utterance) -> bool:
    """It was meant for an asker that no longer listens, and so is not for the agent either."""
    return utterance.at_start.ask not in (None, *(ask.turn for ask in s.asks))


def dismiss_all(s: Step) -> None:
    for ask in reversed(s.asks):
        end(s, ask.ticket, None)


def end(s: Step, ticket: int, answer: str | None) -> None:
    ask = next((ask for ask in s.asks if ask.ticket == ticket), None)
    if ask is None:
        return
    was_first = ask is s.asks[0]
    s.asks = tuple(other for other in s.asks if other is not ask)
    playback.drop(s, lambda item: item.kind is ItemKind.ASK and item.turn == ask.turn)
    s.do(s.agents[ask.agent], e.Answered(ask.turn, answer), AnswerAsk(ticket, answer))
    if was_first and s.asks:
        _present(s)
