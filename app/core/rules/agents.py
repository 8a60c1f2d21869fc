"""Several agents: switching between them, and hearing of one that is not in front."""

import re
from collections.abc import Mapping
from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Origin, Outcome, Turn
from saywell.app.core.effects import Switched
from saywell.app.core.events import Configured
from saywell.app.core.line import Utterance
from saywell.app.core.queues import Item, ItemKind
from saywell.app.core.rules import drafts, playback
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import Noticed
from saywell.app.speech.phrases import phrase
from saywell.app.words.addressing import addressee


def configured(s: Step, event: Configured) -> None:
    s.agents = {**s.agents} | {
        name: replace(s.agents.get(name, AgentState(name)), options=options)
        for name, options in event.options.items()
    }
    switch_to(s, event.active)
    s.agents = {name: s.agents[name] for name in event.options}


def switch_to(s: Step, name: str) -> None:
    """The old agent falls silent and works on. Only its requests for permission are still spoken."""
    if name == s.active or name not in s.agents:
        return
    old, s.active = s.front, name
    turns = s.past(old).turns

    def its_own(item: Item) -> bool:
        if item.agent != old.name or item.kind.is_request:
            return False
        return item.kind is not ItemKind.AMBIENT or (
            item.turn in turns and turns[item.turn].origin is not Origin.NOTIFY
        )

    missed = [what for item in filter(its_own, s.queues.all) if (what := _missed(item, turns))]
    playback.drop(s, its_own)
    old.notices = old.notices.turn_over()
    s.do(s.front, Switched())
    drafts.show(s, s.front)
    for what in dict.fromkeys(missed):
        announce(s, old, what)


def _missed(item: Item, turns: Mapping[int, Turn]) -> str | None:
    """What to announce in place of an item that a switch has silenced."""
    if item.kind is ItemKind.AMBIENT:
        return "has_news"
    if item.kind is ItemKind.ANSWER and not item.has_sounded and item.turn is not None:
        return "has_answered" if turns[item.turn].outcome is Outcome.ENDED_WELL else "has_failed"
    return None


def named_in(s: Step, words: str) -> tuple[str, str] | None:
    """The agent whose name begins these words, and the rest of them."""
    return addressee(words, {name: agent.options.names for name, agent in s.agents.items()})


def follow_address(s: Step, agent: AgentState, utterance: Utterance) -> tuple[AgentState, str] | None:
    """Switch to the agent that the utterance names, if any. Returns it, and the words after its name."""
    found = named_in(s, utterance.words)
    if found is None or (not found[1].strip() and _was_offered(s, agent, utterance.words)):
        return None
    switch_to(s, found[0])
    # What the user has gone on to say since is for the same agent.
    for later in agent.line.captures:
        if later.id > utterance.id and agent is not s.front:
            agent.line = agent.line.without(later)
            s.front.line = s.front.line.put(later.readdressed())
    return s.front, found[1]


def _was_offered(s: Step, agent: AgentState, words: str) -> bool:
    """After "Local or cloud?", the word "local" is an answer, even if an agent has that name."""
    turn = s.past(agent).latest(lambda turn: not turn.origin.ambient)
    offered = re.findall(r"\w+", turn.question.casefold()) if turn else []
    return set(re.findall(r"\w+", words.casefold())) <= set(offered)


def announce(s: Step, agent: AgentState, what: str) -> None:
    """Say by name, when the room is quiet, that something has happened with this agent."""
    text = phrase(what, agent=agent.title)
    item = Item(ItemKind.AMBIENT, text, s.active)
    if Switch.DO_NOT_DISTURB not in s.switches:
        s.alert(text)
    if Switch.SPEAK in s.switches and not any(waiting.text == text for waiting in s.queues.ambient):
        s.do(agent, Noticed(text))
        s.queues = s.queues.add(item)
