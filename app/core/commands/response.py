"""Commands that read or copy a response, or a part of it."""

from collections.abc import Callable
from dataclasses import replace

from saywell.app.conversation.intents import Part, Read
from saywell.app.conversation.turns import Outcome, Turn
from saywell.app.conversation.updates import Copy
from saywell.app.conversation.work import final_message
from saywell.app.core.approvals import ApprovalRequest, RequestPhase
from saywell.app.core.questions import asking
from saywell.app.core.rules import permission
from saywell.app.core.rules.speaking import readings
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
    agent, turn = target_turn(s, agent)
    readings.read(s, agent, Read(Part.RESPONSE, turn.id if turn else None))
    return True


def read_numbered(
    s: Step, agent: AgentState, parts_of: _PartsOf, number: int | None, *, back: bool = False
) -> bool:
    """With no number, the one after the one that was last heard, or going `back` the one before."""
    agent, turn = target_turn(s, agent)
    if turn is None or not (parts := _parts(turn, parts_of)):
        return False
    if number is None:
        reached = readings.reached(s, turn)
        last = sum(part.start <= reached for part in parts)
        number = max(1, last - 1) if back else last + 1
    if 0 < abs(number) <= len(parts):
        readings.read_excerpt(s, agent, turn, parts[number - 1 if number > 0 else number])
    else:
        readings.tell(s, "only_so_many", count=len(parts))
    return True


def _parts(turn: Turn, parts_of: _PartsOf) -> list[Excerpt]:
    """Where the final message has several, what the agent wrote on its way there is not counted."""
    message = final_message(turn)
    parts = [replace(part, start=message.start + part.start) for part in parts_of(message.text)]
    return parts if len(parts) > 1 or not message.start else parts_of(turn.response)


def read_heading(s: Step, agent: AgentState, name: str) -> bool:
    agent, turn = target_turn(s, agent)
    if turn and (section := outline.under_heading(turn.response, name)):
        readings.read_excerpt(s, agent, turn, section)
        return True
    return False


def copy_response(s: Step, agent: AgentState) -> bool:
    if asked := _asked_command(s):
        return _copy(s, s.agents[asked.agent], asked.view.call.command)
    agent, turn = target_turn(s, agent)
    return turn is not None and _copy(s, agent, turn.response)


def copy_command(s: Step, agent: AgentState, number: int | None) -> bool:
    if asked := _asked_command(s):
        return _copy(s, s.agents[asked.agent], asked.view.call.command)
    return _copy_one(s, agent, outline.commands, number, "no_command")


def copy_code(s: Step, agent: AgentState, number: int | None) -> bool:
    return _copy_one(s, agent, outline.code, number, "no_code")


def _asked_command(s: Step) -> ApprovalRequest | None:
    """The open request to run one, unless a response has been heard since."""
    request, item = s.approvals.current, s.queues.current
    since = (item and item.turn) or (s.approvals.phase is RequestPhase.PASSED and s.last_heard)
    return request if request and request.view.call.command and not since else None


def _copy_one(
    s: Step, agent: AgentState, find: Callable[[str], list[str]], number: int | None, none: str
) -> bool:
    agent, turn = target_turn(s, agent)
    found = (find(final_message(turn).text) or find(turn.response)) if turn else []
    if number is None and found:
        return _copy(s, agent, found[0], among=len(found))
    if number and abs(number) <= len(found):
        return _copy(s, agent, found[number - 1 if number > 0 else number])
    readings.interject(s, "only_so_many" if found else none, count=len(found))
    return True


def _copy(s: Step, agent: AgentState, text: str, among: int = 1) -> bool:
    if not s.front.options.has_window:
        readings.interject(s, "no_clipboard")
        return True
    s.do(s.front, Copy(text))
    whose = [s.phrase("copied_from", agent=agent.title)] * (agent is not s.front)
    readings.acknowledge(s, " ".join([s.phrase("copied_first", count=among), *whose]))
    return True


def target_turn(s: Step, agent: AgentState) -> tuple[AgentState, Turn | None]:
    """A command is about the turn that has just been heard, whichever agent's it is, or else the latest."""
    if (heard := readings.just_heard(s)) and _has_response(heard[1]):
        return heard
    return agent, s.past(agent).latest(lambda turn: _has_response(turn) and readings.was_given(turn))


def _has_response(turn: Turn) -> bool:
    return bool(turn.response) and turn.outcome is not Outcome.RUNNING
