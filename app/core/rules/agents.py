"""Several agents: switching between them, and hearing of one that is not in front."""

from saywell.app.core.addressing import addressee
from saywell.app.core.effects import Switched
from saywell.app.core.inbox import Utterance
from saywell.app.core.phrases import phrase
from saywell.app.core.queues import Item, Kind
from saywell.app.core.rules import playback
from saywell.app.core.state import Step
from saywell.app.journal.entries import Noticed
from saywell.ui.intents import Switch
from saywell.ui.view import Alert, Origin


def switch_to(s: Step, agent: str) -> None:
    """The old agent falls silent and works on. Only its requests for permission are still spoken."""
    if agent == s.active or agent not in s.desks:
        return
    old, s.active = s.front, agent
    turns = s.pasts[old.agent].turns

    def its_own(item: Item) -> bool:
        if item.agent != old.agent or item.kind in (Kind.APPROVAL, Kind.QUERY):
            return False
        return item.kind is not Kind.AMBIENT or (
            item.turn in turns and turns[item.turn].origin is not Origin.NOTIFY
        )

    unheard_news = any(item.kind is Kind.AMBIENT and its_own(item) for item in s.queues.items)
    playback.drop(s, its_own)
    old.notices = old.notices.turn_over()
    with s.at(agent):
        s.do(Switched())
    if unheard_news:
        with s.at(old.agent):
            announce(s, "has_news")


def follow_address(s: Step, utterance: Utterance) -> str:
    """Switch to the agent whose name begins the utterance, if any. Returns the words after the name."""
    found = addressee(utterance.words, {agent: desk.options.names for agent, desk in s.desks.items()})
    if found is None:
        return utterance.words
    agent, rest = found
    switch_to(s, agent)
    # What the user has gone on to say since is for the same agent.
    for later in s.desk.inbox.captures:
        if later.id > utterance.id:
            s.desk.inbox = s.desk.inbox.without(later)
            s.front.inbox = s.front.inbox.put(later)
    s.desk = s.front
    return rest


def announce(s: Step, what: str) -> None:
    """Say by name, when the room is quiet, that something has happened at this desk."""
    text = phrase(what, agent=display_name(s))
    item = Item(Kind.AMBIENT, text, s.active, is_notice=True)
    if Switch.DO_NOT_DISTURB not in s.switches:
        s.do(Alert(text))
    if Switch.SPEAK in s.switches and not any(waiting.text == text for waiting in s.queues.ambient):
        s.do(Noticed(text))
        s.queues = s.queues.add(item)


def display_name(s: Step) -> str:
    name = s.desk.agent
    return name[:1].upper() + name[1:]
