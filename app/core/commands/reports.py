"""Commands that ask where things stand. The answers come from events alone."""

from collections.abc import Iterator

from saywell.app.conversation.changes import FileChange
from saywell.app.conversation.intents import Switch
from saywell.app.conversation.tools import ToolAction
from saywell.app.conversation.turns import Turn
from saywell.app.conversation.work import changed_files
from saywell.app.core.rules import readings
from saywell.app.core.state import AgentState, Step
from saywell.app.speech.phrases import tool_name
from saywell.app.speech.requests import edits


def status(s: Step, agent: AgentState) -> bool:
    others = (other for other in s.agents.values() if other is not agent)
    parts = [*_waiting_for_the_user(s), *(part for each in (agent, *others) for part in _work(s, each))]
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
        who = _who(s, s.agents[request.agent])
        yield s.phrase("status_approval", who=who, tool=tool_name(request.view.call.name))
    for name in dict.fromkeys(form.agent for form in s.forms.open):
        yield s.phrase("status_question", who=_who(s, s.agents[name]))


def _work(s: Step, agent: AgentState) -> Iterator[str]:
    waiting = [request.work for request in s.approvals.requests]
    waiting += [form.work for form in s.forms.open if form.form.blocks]
    if agent.live_turn and agent.live_turn.id not in waiting:
        running = [use.call.name for use in s.past(agent).turns[agent.live_turn.id].tools if not use.result]
        tool = tool_name(running[0]) if running else ""
        yield s.phrase("status_tool" if tool else "status_working", who=_who(s, agent), tool=tool)
    if agent.live_turn and (plan := s.past(agent).turns[agent.live_turn.id].plan) and (at := plan.current):
        yield s.phrase(
            "status_step", number=at, count=len(plan.steps), step=plan.steps[at - 1][0].rstrip(".")
        )
    for job in agent.jobs.at_work:
        stands, detail = s.past(agent).jobs[job].statuses[-1]
        if stands.open:
            yield s.phrase("status_job_detail" if detail else "status_job", detail=detail.rstrip("."))


def _who(s: Step, agent: AgentState) -> str:
    return agent.title if agent.names or agent is not s.front else s.phrase("the_agent")


def changes(s: Step, agent: AgentState) -> bool:
    """Of the latest turn that edited a file. What a command has changed is not known, and that is said."""
    past = s.past(agent)
    turn, latest = past.latest(_edits), past.latest(lambda turn: not turn.origin.ambient)
    if latest is None or not (turn or agent.options.folder):
        return False
    found, project = _edits(turn) if turn else [], agent.options.folder
    files = [edits.sized(change, project, s.phrase_language) for change in found[: edits.MOST_FILES]]
    parts = [
        s.phrase("no_edits" if turn is None else "edits" if turn.id >= latest.id else "earlier_edits"),
        *files,
    ]
    if more := len(found) - len(files):
        parts.append(s.phrase("more_files", count=more))
    uses = (turn or latest).tools
    ran = [
        use
        for use in uses
        if use.call.action is ToolAction.EXECUTE and not (use.result and use.result.denied)
    ]
    readings.say(s, " ".join(parts + [s.phrase("also_ran", count=len(ran))] * bool(ran)))
    return True


def _edits(turn: Turn) -> list[FileChange]:
    return [change for change in changed_files(turn) if change.lines]
