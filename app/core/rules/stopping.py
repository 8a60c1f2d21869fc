"""Stop, and the gentler ways to take something back."""

from collections.abc import Iterable
from dataclasses import replace

from saywell.app.conversation.turns import Turn
from saywell.app.core.coding import images, terminals
from saywell.app.core.events import BETWEEN_TURNS
from saywell.app.core.line import SendStatus, Utterance, UtterancePhase
from saywell.app.core.questions import asking
from saywell.app.core.queues import ItemKind
from saywell.app.core.rules import asks, colleague, drafts, permission, turns
from saywell.app.core.rules.speaking import playback, readings
from saywell.app.core.state import AgentState, RecentUtterance, Step
from saywell.app.journal.entries import Withdrawn

# Stop asks for quiet, and an ambient item right after it would feel like not being obeyed.
_QUIET_AFTER_STOP = 10.0


def stop(s: Step, agent: AgentState, *, before: int | None = None) -> None:
    """`before` spares the utterances from that place on: they were begun after the Stop was."""
    for utterance in agent.line.places:
        if before is None or utterance.id < before:
            withdraw(s, agent, utterance)
    agent.reopenable = None
    _end_current(s, agent)
    playback.drop(s, lambda item: item.kind is not ItemKind.AMBIENT)
    turns.stop(s, agent)
    terminals.stop(s, agent)
    asks.dismiss_all(s)
    permission.deny_all(s, agent, BETWEEN_TURNS)
    permission.ask_again(s)  # that of a job or another agent is never dropped
    asking.cancel(s, lambda form: form.agent == agent.name and not form.for_job)
    asking.ask_again(s)
    s.background_held_until = s.now + _QUIET_AFTER_STOP


def escape(s: Step, agent: AgentState, *, before: int | None = None) -> None:
    if not _end_current(s, agent):
        stop(s, agent, before=before)


def _end_current(s: Step, agent: AgentState) -> bool:
    """End the answer, reading or ambient item that the user is hearing, if there is one."""
    current = s.queues.current
    if current is None or current.kind.is_passing or current.kind.is_request:
        return False
    if current.kind is not ItemKind.AMBIENT or current.turn is None:
        playback.drop(s, lambda item: item is current)
        return True
    playback.drop(s, lambda item: item.kind is ItemKind.AMBIENT and item.turn == current.turn)
    if agent.turn and agent.turn.id == current.turn:
        agent.turn = replace(agent.turn, streamed_to=None)
    if agent.unprompted and agent.unprompted.id == current.turn:
        agent.unprompted = replace(agent.unprompted, streamed_to=None)
    return True


def stop_and_send(s: Step, agent: AgentState) -> None:
    if agent.line.waiting:
        latest = agent.line.waiting[-1]
        stop(s, agent, before=latest.id)
        agent.line = agent.line.put(latest.with_status(SendStatus.IN_LINE))


def discard(s: Step, agent: AgentState, turn: int | None) -> None:
    for utterance in agent.line.waiting:
        if turn in (None, utterance.id):
            withdraw(s, agent, utterance)


def withdraw(s: Step, agent: AgentState, utterance: Utterance) -> None:
    if utterance.phase is not UtterancePhase.WAITING:
        agent.line = agent.line.put(utterance.with_status(SendStatus.WITHDRAWN))
        return
    agent.line = agent.line.without(utterance)
    agent.notices = agent.notices.drop(f"queued {utterance.id}")
    agent.reopenable = None
    s.do(agent, Withdrawn(utterance.id))
    if utterance.status is SendStatus.SCRATCHED:
        drafts.add(s, agent, utterance.words)
        images.put_back(agent, utterance.images)


def scratch(s: Step, before: int, among: Iterable[AgentState]) -> None:
    """The latest utterance goes back to the text box, whether it is being transcribed, waits or was sent."""
    names = {agent.name for agent in among}
    captures = (RecentUtterance(u.id, name, u.id) for name in names for u in s.agents[name].line.captures)
    meant = [each for each in (*s.recent, *captures) if each.agent in names and each.order < before]
    if not meant:
        readings.tell(s, "nothing_to_scratch")
        return
    latest = max(meant)
    agent, past = s.agents[latest.agent], s.pasts[latest.agent]
    if place := next((place for place in agent.line.places if place.id == latest.id), None):
        withdraw(s, agent, place.with_status(SendStatus.SCRATCHED))
        readings.interject(s, "scratched")
    elif latest.id in past.withdrawn:
        readings.tell(s, "already_taken_back")
    elif latest.id in past.turns:
        _take_back(s, agent, past.turns[latest.id])
        readings.interject(s, "scratched")
    else:
        readings.tell(s, "not_sent")


def _take_back(s: Step, agent: AgentState, turn: Turn) -> None:
    if agent.turn and agent.turn.id == turn.id:
        turns.stop(s, agent)
    colleague.cancel_those_of(s, agent, turn.id)
    playback.drop(s, lambda item: item.turn == turn.id and item.agent == agent.name)
    agent.cut_off, agent.taken_back = None, agent.options.keeps_history
    s.do(agent, Withdrawn(turn.id))
    drafts.add(s, agent, turn.words)
    images.put_back(agent, images.of_turn(agent, turn.id))
