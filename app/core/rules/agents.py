"""Several agents: switching between them, and hearing of one that is not in front."""

import re
from collections.abc import Mapping
from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Origin, Outcome, Turn
from saywell.app.core.effects import Switched
from saywell.app.core.events import Configured
from saywell.app.core.inbox import Utterance
from saywell.app.core.queues import Item, Kind
from saywell.app.core.rules import drafts, playback
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import Noticed
from saywell.app.speech.phrases import phrase
from saywell.app.words.addressing import addressee


def configured(s: Step, event: Configured) -> None:
    s.agents = {**s.agents} | {
        agent: replace(s.agents.get(agent, AgentState(agent)), options=options)
        for agent, options in event.options.items()
    }
    switch_to(s, event.active)
    s.agents = {agent: s.agents[agent] for agent in event.options}
    s.desk = s.front


def switch_to(s: Step, agent: str) -> None:
    """The old agent falls silent and works on. Only its requests for permission are still spoken."""
    if agent == s.active or agent not in s.agents:
        return
    old, s.active = s.front, agent
    turns = s.pasts[old.agent].turns

    def its_own(item: Item) -> bool:
        if item.agent != old.agent or item.kind in (Kind.APPROVAL, Kind.REMINDER, Kind.QUERY):
            return False
        return item.kind is not Kind.AMBIENT or (
            item.turn in turns and turns[item.turn].origin is not Origin.NOTIFY
        )

    missed = [what for item in filter(its_own, s.queues.all) if (what := _missed(item, turns))]
    playback.drop(s, its_own)
    old.notices = old.notices.turn_over()
    with s.at(agent):
        s.do(Switched())
        drafts.show(s)
    with s.at(old.agent):
        for what in dict.fromkeys(missed):
            announce(s, what)


def _missed(item: Item, turns: Mapping[int, Turn]) -> str | None:
    """What to announce in place of an item that a switch has silenced."""
    if item.kind is Kind.AMBIENT:
        return "has_news"
    if item.kind is Kind.ANSWER and item.heard is None and item.turn is not None:
        return "has_answered" if turns[item.turn].outcome is Outcome.ENDED_WELL else "has_failed"
    return None


def follow_address(s: Step, utterance: Utterance) -> str:
    """Switch to the agent whose name begins the utterance, if any. Returns the words after the name."""
    found = addressee(utterance.words, {agent: desk.options.names for agent, desk in s.agents.items()})
    if found is None or (not found[1].strip() and _was_offered(s, utterance.words)):
        return utterance.words
    agent, rest = found
    switch_to(s, agent)
    # What the user has gone on to say since is for the same agent.
    for later in s.desk.inbox.captures:
        if later.id > utterance.id:
            s.desk.inbox = s.desk.inbox.without(later)
            s.front.inbox = s.front.inbox.put(later if s.desk is s.front else later.readdressed())
    s.desk = s.front
    return rest


def _was_offered(s: Step, words: str) -> bool:
    """After "Local or cloud?", the word "local" is an answer, even if an agent has that name."""
    turn = s.past.latest(lambda turn: not turn.origin.ambient)
    offered = re.findall(r"\w+", turn.question.casefold()) if turn else []
    return set(re.findall(r"\w+", words.casefold())) <= set(offered)


def announce(s: Step, what: str) -> None:
    """Say by name, when the room is quiet, that something has happened at this desk."""
    text = phrase(what, agent=display_name(s))
    item = Item(Kind.AMBIENT, text, s.active, is_notice=True)
    if Switch.DO_NOT_DISTURB not in s.switches:
        s.alert(text)
    if Switch.SPEAK in s.switches and not any(waiting.text == text for waiting in s.queues.ambient):
        s.do(Noticed(text))
        s.queues = s.queues.add(item)


def display_name(s: Step) -> str:
    name = s.desk.agent
    return name[:1].upper() + name[1:]
