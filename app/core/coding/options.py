"""A coding agent's mode, model and effort, chosen by a click or by voice."""

import json

from saywell.app.conversation.intents import Choose
from saywell.app.conversation.session import OptionKind, OptionValue, SessionOption
from saywell.app.conversation.tools import Decision, ToolAction, ToolCall, Verdict
from saywell.app.conversation.turns import Approval, Risk
from saywell.app.core import events
from saywell.app.core.approvals import ApprovalRequest
from saywell.app.core.effects import SetOption
from saywell.app.core.rules import permission
from saywell.app.core.rules.speaking import readings
from saywell.app.core.state import AgentState, Step
from saywell.app.speech.requests.description import Description
from saywell.app.words.commands.options import values_named

_PLAN = "plan"
_MOST_NAMED = 5  # of the models that the user may have meant


def clicked(s: Step, agent: AgentState, intent: Choose) -> None:
    _set(s, agent, SetOption(intent.kind, intent.value))


def named(s: Step, agent: AgentState, kind: OptionKind, said: str) -> bool:
    """A name that is not on the agent's list is no command, so "dark mode" is a turn."""
    option = agent.session.option(kind)
    found = values_named(said, option, s.language) if option else []
    if len(found) > 1:
        readings.tell(s, "which_one", names=", ".join(value.label for value in found[:_MOST_NAMED]))
    elif option and found:
        _choose(s, agent, option, found[0])
    return bool(found)


def plan_mode(s: Step, agent: AgentState) -> None:
    if agent.options.folder and not agent.session.options:  # it is still starting
        _set(s, agent, SetOption(OptionKind.MODE, _PLAN, by_voice=True))
    elif not named(s, agent, OptionKind.MODE, _PLAN):
        readings.tell(s, "no_plan_mode")


def asking_mode(s: Step, agent: AgentState) -> bool:
    option = agent.session.option(OptionKind.MODE)
    asking = [value for value in (option.values if option else ()) if not value.unasked and value.id != _PLAN]
    if option and asking:
        _choose(s, agent, option, asking[0])
    return bool(asking)


def tell(s: Step, agent: AgentState) -> bool:
    if options := agent.session.options:
        readings.say(s, " ".join(_said(s, option) for option in options))
    return bool(options)


def was_set(s: Step, agent: AgentState, event: events.OptionSet) -> None:
    """What is said is what the agent now reports, and not what was asked of it."""
    agent.choosing = False
    if event.refused:
        readings.tell(s, "option_refused")
    elif option := agent.session.option(event.kind):
        readings.say(s, _said(s, option))


def _said(s: Step, option: SessionOption) -> str:
    return s.phrase(f"{option.kind}_is", value=option.current.label)


def _choose(s: Step, agent: AgentState, option: SessionOption, value: OptionValue) -> None:
    effect = SetOption(option.kind, value.id, by_voice=True)
    if not value.unasked or value == option.current:
        _set(s, agent, effect)
        return
    # After this, misheard words would run unasked. So it must not be reached by a misheard word itself.
    number, facts = s.new_id(), {"mode": value.label, "means": value.description}
    call = ToolCall(
        f"mode {number}", value.label, json.dumps(facts, ensure_ascii=False), action=ToolAction.SWITCH_MODE
    )
    view = Approval(number, call, project=agent.options.folder, risk=Risk.UNASKED)
    description = Description(value.label, s.phrase_language, view.risk)
    request = ApprovalRequest(view, agent.name, events.BETWEEN_TURNS, "", description, choice=effect)
    _drop_unconfirmed(s, agent)
    permission.ask_first(s, request.with_new_number(s.now))


def _set(s: Step, agent: AgentState, effect: SetOption) -> None:
    if effect.kind is OptionKind.MODE:
        _drop_unconfirmed(s, agent)
    agent.choosing |= effect.by_voice
    s.do(agent, effect)


def _drop_unconfirmed(s: Step, agent: AgentState) -> None:
    for request in s.approvals.requests:
        if request.choice and request.agent == agent.name:
            permission.decide(s, request, Decision(Verdict.DENIED))
