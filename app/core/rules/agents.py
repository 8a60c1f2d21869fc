"""Several agents: switching between them, and hearing of one that is not in front."""

import re
from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Delivery, Outcome
from saywell.app.core.effects import Switched
from saywell.app.core.events import Configured
from saywell.app.core.line import Utterance
from saywell.app.core.queues import Item, ItemKind
from saywell.app.core.rules import drafts
from saywell.app.core.rules.speaking import playback, readings
from saywell.app.core.state import AgentState, State, Step
from saywell.app.journal.entries import Noticed
from saywell.app.words.addressing.agent_names import addressed, called
from saywell.app.words.commands.phrasings import plain

_ENDING = 300  # characters of a response, in which a question that was not marked may stand


def configured(s: Step, event: Configured) -> None:
    s.agents = {**s.agents} | {
        name: replace(s.agents.get(name, AgentState(name)), options=options)
        for name, options in event.options.items()
    }
    gone = [each for each in s.agents.values() if each.options.in_terminal and each.name not in event.options]
    front = s.front
    if event.active != s.active:
        switch_to(s, event.active)
    for terminal in gone:  # what it had yet to say has gone with it
        turn = s.past(terminal).latest_user_turn
        if turn and turn.outcome is Outcome.FAILED and turn.card and turn.card.delivery is not Delivery.HEARD:
            announce(s, terminal, "has_failed")
        if terminal is front:  # or the user would go on talking to it
            announce(s, terminal, "is_gone")
            announce(s, s.front, "switched")
    s.agents = {name: s.agents[name] for name in event.options}


def switch_to(s: Step, name: str) -> None:
    """What the old agent had yet to say becomes ambient. It works on, and its requests are still spoken."""
    s.heard_from = ("", s.now)
    if name == s.active or name not in s.agents:
        return
    old, s.active, s.last_heard = s.front, name, None

    def is_over(item: Item) -> bool:
        begun = item.kind is ItemKind.ANSWER and item.has_sounded
        return item.agent == old.name and (begun or item.kind in (ItemKind.NOTICE, ItemKind.READING))

    playback.drop(s, is_over)
    if s.queues.playing and s.queues.playing.item.kind is ItemKind.ANSWER:
        playback.pause(s)
    s.queues = s.queues.map(
        lambda item: under_name(old, item) if (item.agent, item.kind) == (old.name, ItemKind.ANSWER) else item
    )
    old.notices = old.notices.turn_over()
    s.do(s.front, Switched())
    drafts.show(s, s.front)


def under_name(agent: AgentState, item: Item) -> Item:
    """An ambient item that says whose it is."""
    return replace(item, kind=ItemKind.AMBIENT, text=f"{agent.title}: {item.text}")


def switch_by_name(s: Step, agent: AgentState, utterance: Utterance, said: str) -> bool:
    found = next(filter(None, (meant_by(s, name) for name in _with_neighbours(said, utterance.words))), [])
    if len(found) > 1:
        ask_which(s, found)
    elif found:
        turn_to(s, agent, utterance, found[0])
        readings.tell(s, "switched", agent=s.front.title)
    return bool(found)


def _with_neighbours(name: str, words: str) -> list[str]:
    """In "switch to the garden project", the words around the name may belong to it."""
    before, _, after = f" {plain(words)} ".rpartition(f" {name} ")
    first, last = " ".join(before.split()[-1:]), " ".join(after.split()[:1])
    return [f"{first} {name} {last}", f"{name} {last}", f"{first} {name}", name]


def meant_by(state: State, name: str) -> list[str]:
    """Any agent that is on offer can be switched to, also one that does not answer to its name."""
    agents = state.agents.items()
    names = {key: (*each.names, each.options.title or key) for key, each in agents}
    programs = {key: (each.options.program,) for key, each in agents}
    found = called(name, names, state.language) or called(name, programs, state.language)
    return [key for key in found if called(name, {key: (state.agents[key].title,)}, state.language)] or found


def ask_which(s: Step, among: list[str]) -> None:
    readings.tell(s, "which_one", names=", ".join(s.agents[name].title for name in among))


def named_in(s: Step, words: str) -> tuple[list[str], str] | None:
    """Those whose name begins these words, and the rest of them. Of several, the one in front is meant."""
    found = addressed(words, {name: agent.names for name, agent in s.agents.items()}, s.language)
    return ([s.active], found[1]) if found and s.active in found[0] else found


def calls_an_agent(s: Step, words: str) -> bool:
    """Not a project: folders have everyday names, which people also say to each other."""
    names = {name: agent.options.names for name, agent in s.agents.items()}
    return addressed(words, names, s.language) is not None


def address_in(s: Step, agent: AgentState, utterance: Utterance) -> tuple[list[str], str] | None:
    found = named_in(s, utterance.words)
    return None if found and not found[1].strip() and was_offered(s, agent, utterance.words) else found


def replied_to(s: Step, agent: AgentState, utterance: Utterance) -> AgentState:
    """The terminal that the user had just heard from, or else this agent."""
    return s.agents.get(utterance.at_start.reply_to, agent)


def turn_to(s: Step, agent: AgentState, utterance: Utterance, name: str) -> None:
    """What the user has gone on to say since this utterance is for the same agent."""
    switch_to(s, name)
    s.last_heard = None
    for later in agent.line.captures:
        if later.id > utterance.id and agent is not s.front:
            agent.line = agent.line.without(later)
            s.front.line = s.front.line.put(later.readdressed())


def was_offered(s: Step, agent: AgentState, words: str) -> bool:
    """After "Local or cloud?", the word "local" is an answer, even if an agent has that name."""
    turn = s.past(agent).latest_user_turn
    question = turn and (turn.question or "".join(re.findall(r"[^.!?\n]*\?", turn.response[-_ENDING:])))
    return f" {plain(words)} " in f" {plain(question or '')} "


def announce(s: Step, agent: AgentState, what: str) -> None:
    """Say by name, when the room is quiet, that something has happened with this agent."""
    text = s.phrase(what, agent=agent.title)
    item = Item(ItemKind.AMBIENT, text, s.active, s.phrase_language)
    if Switch.DO_NOT_DISTURB not in s.switches:
        s.alert(text)
    if Switch.SPEAK in s.switches and not any(waiting.text == text for waiting in s.queues.ambient):
        s.do(agent, Noticed(text))
        s.queues = s.queues.add(item)
