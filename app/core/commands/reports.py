"""Commands that ask where things stand. The answers come from events alone."""

from collections.abc import Iterator
from dataclasses import replace

from saywell.app.conversation.changes import FileChange
from saywell.app.conversation.intents import Switch
from saywell.app.conversation.tools import ToolAction
from saywell.app.conversation.turns import Outcome, ToolUse
from saywell.app.conversation.work import changed_files
from saywell.app.core.events import BETWEEN_TURNS
from saywell.app.core.rules.speaking import readings
from saywell.app.core.state import AgentState, Step
from saywell.app.speech.phrases import tool_name
from saywell.app.speech.requests import edits


def status(s: Step, agent: AgentState) -> bool:
    others = (other for other in s.agents.values() if other is not agent)
    parts = [*_waiting_for_the_user(s), *(part for each in (agent, *others) for part in _work(s, each))]
    parts += filter(None, (_last_outcome(s, each) for each in s.agents.values() if each.options.in_terminal))
    counts = {
        "status_jobs_queued": len(agent.jobs.queued),
        "status_waiting": sum(not utterance.held for utterance in agent.line.waiting),
        "status_held": sum(utterance.held for utterance in agent.line.waiting),
        "status_ambient": len(s.queues.ambient) if Switch.DO_NOT_DISTURB in s.switches else 0,
    }
    counted = [s.phrase(name, count=count) for name, count in counts.items() if count]
    readings.say(s, " ".join((parts or [s.phrase("status_idle")]) + counted))
    return True


def _waiting_for_the_user(s: Step) -> Iterator[str]:
    for request in {request.agent: request for request in reversed(s.approvals.requests)}.values():
        who, tool = _who(s, s.agents[request.agent]), tool_name(request.view.call.name)
        yield s.phrase("status_choice" if request.choice else "status_approval", who=who, tool=tool)
    if s.asks:
        yield s.phrase("status_question", who=s.phrase("a_program"))
    for name in dict.fromkeys(form.agent for form in s.forms.open):
        yield s.phrase("status_question", who=_who(s, s.agents[name]))
    for agent in s.agents.values():
        if agent.session.dialog_open:
            yield s.phrase("waits_in_terminal", agent=agent.title)


def _last_outcome(s: Step, terminal: AgentState) -> str:
    """How its latest turn has ended, unless the user stopped it."""
    turn = s.past(terminal).latest_user_turn
    if turn is None or terminal.running or terminal.session.dialog_open:
        return ""
    if turn.outcome is Outcome.ENDED_WELL:
        asks = turn.question or turn.response.rstrip().endswith("?")
        return s.phrase("status_question" if asks else "status_done", who=terminal.title)
    failed = turn.outcome in (Outcome.FAILED, Outcome.POSSIBLY_CUT)
    return s.phrase("has_failed", agent=terminal.title) if failed else ""


def _work(s: Step, agent: AgentState) -> Iterator[str]:
    waiting = [request.work for request in s.approvals.requests]
    waiting += [form.work for form in s.forms.open if form.form.blocks]
    turn = agent.running
    if turn and turn.id not in waiting and not agent.session.dialog_open:
        running = [use.call.name for use in s.past(agent).turns[turn.id].tools if not use.result]
        tool = tool_name(running[0]) if running else ""
        yield s.phrase("status_tool" if tool else "status_working", who=_who(s, agent), tool=tool)
    elif agent.turn and agent.turn.stopped:
        yield s.phrase("status_stopping", who=_who(s, agent))
    elif agent.unprompted and not turn and BETWEEN_TURNS not in waiting:
        yield s.phrase("status_working", who=_who(s, agent))
    if turn and (plan := s.past(agent).turns[turn.id].plan) and (at := plan.current):
        yield s.phrase(
            "status_step", number=at, count=len(plan.steps), step=plan.steps[at - 1][0].rstrip(".")
        )
    for job in agent.jobs.at_work:
        stands, detail = s.past(agent).jobs[job].statuses[-1]
        if stands.open:
            yield s.phrase("status_job_detail" if detail else "status_job", detail=detail.rstrip("."))


def _who(s: Step, agent: AgentState) -> str:
    return s.name_of(agent) or s.phrase("the_agent")


def changes(s: Step, agent: AgentState) -> bool:
    """From the latest turn that edited a file on. It says that what a command changed is not known."""
    past, project = s.past(agent), agent.options.folder
    edited, latest = past.latest(changed_files), past.latest_user_turn
    if latest is None or not (edited or project):
        return False
    turns = list(past.turns.values())
    first = turns.index(edited) if edited else 0
    while first and turns[first - 1].outcome in (Outcome.CORRECTED, Outcome.STOPPED):  # their edits stay made
        first -= 1
    uses = tuple(use for turn in turns[first:] for use in turn.tools)
    found = changed_files(replace(latest, tools=uses))
    parts = [
        s.phrase("no_edits" if edited is None else "edits" if edited.id >= latest.id else "earlier_edits")
    ]
    parts += [_changed(s, change, project) for change in found[: edits.MOST_FILES]]
    counts = {
        "more_files": len(found[edits.MOST_FILES :]),
        "also_ran": sum(map(_is_a_command_that_ran, uses)),
    }
    parts += [s.phrase(name, count=count) for name, count in counts.items() if count]
    readings.say(s, readings.named(s, agent, " ".join(parts)))
    return True


def _changed(s: Step, change: FileChange, project: str) -> str:
    if change.deleted:
        return s.phrase("file_deleted", file=edits.file_name(change.path, project, s.phrase_language))
    return edits.sized(change, project, s.phrase_language)


def _is_a_command_that_ran(use: ToolUse) -> bool:
    began = use.decision.allows if use.decision else use.printed or (use.result and not use.result.denied)
    return use.call.action is ToolAction.EXECUTE and bool(began)
