"""Commands that read or copy a response, or a part of it."""

from collections.abc import Callable

from saywell.app.conversation.intents import Part, Read
from saywell.app.conversation.turns import Outcome, Turn
from saywell.app.conversation.updates import Copy
from saywell.app.core.questions import asking
from saywell.app.core.rules import permission, readings
from saywell.app.core.state import AgentState, Step
from saywell.app.speech import outline
from saywell.app.speech.outline import Excerpt

_PartsOf = Callable[[str], list[Excerpt]]


def repeat(s: Step, agent: AgentState) -> bool:
    over_a_turn = s.queues.current and s.queues.current.turn
    if s.approvals.current and not over_a_turn:
        permission.repeat(s, s.approvals.current)
    elif asking.was_spoken_last(s) and not over_a_turn:
        asking.repeat(s)
    else:
        readings.repeat(s, agent)
    return True


def repeat_question(s: Step, agent: AgentState) -> bool:
    if s.approvals.current:
        permission.repeat(s, s.approvals.current)
    elif asking.can_repeat(s):
        asking.repeat(s)
    else:
        readings.read(s, agent, Read(Part.QUESTION))
    return True


def read_full(s: Step, agent: AgentState) -> bool:
    agent, turn = _meant(s, agent)
    readings.read(s, agent, Read(Part.RESPONSE, turn.id if turn else None))
    return True


def read_numbered(s: Step, agent: AgentState, parts_of: _PartsOf, number: int | None) -> bool:
    """With no number, the next after the one that was last heard."""
    agent, turn = _meant(s, agent)
    if turn is None or not (parts := parts_of(turn.response)):
        return False
    if number is None:
        reached = readings.reached(s, turn)
        number = 1 + sum(part.start <= reached for part in parts)
    if 0 < abs(number) <= len(parts):
        readings.read_excerpt(s, agent, turn, parts[number - 1 if number > 0 else number])
    else:
        readings.tell(s, "only_so_many", count=len(parts))
    return True


def read_heading(s: Step, agent: AgentState, name: str) -> bool:
    agent, turn = _meant(s, agent)
    if turn and (section := outline.under_heading(turn.response, name)):
        readings.read_excerpt(s, agent, turn, section)
        return True
    return False


def copy_response(s: Step, agent: AgentState) -> bool:
    _, turn = _meant(s, agent)
    return turn is not None and _copy(s, turn.response, "copied")


def copy_command(s: Step, agent: AgentState, number: int | None) -> bool:
    _, turn = _meant(s, agent)
    asked = s.approvals.current.view.call.command if s.approvals.current else ""
    commands = [asked] if asked else outline.commands(turn.response) if turn else []
    if number is None and commands:
        return _copy(s, commands[0], "copied_first", count=len(commands))
    if number and abs(number) <= len(commands):
        return _copy(s, commands[number - 1 if number > 0 else number], "copied")
    readings.interject(s, "only_so_many" if commands else "no_command", count=len(commands))
    return True


def _copy(s: Step, text: str, acknowledgement: str, **fields: object) -> bool:
    if s.front.options.has_window:
        s.do(s.front, Copy(text))
    readings.interject(s, acknowledgement if s.front.options.has_window else "no_clipboard", **fields)
    return True


def _meant(s: Step, agent: AgentState) -> tuple[AgentState, Turn | None]:
    """Said over a turn's speech, a command is about that turn, whichever agent's it is."""
    item = s.queues.current
    if item and item.turn and (turn := s.pasts[item.agent].turns.get(item.turn)) and _has_response(turn):
        return s.agents[item.agent], turn
    return agent, s.past(agent).latest(lambda turn: _has_response(turn) and readings.was_given(turn))


def _has_response(turn: Turn) -> bool:
    return bool(turn.response) and turn.outcome is not Outcome.RUNNING
