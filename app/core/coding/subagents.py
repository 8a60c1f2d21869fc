"""An agent's own subagents, as jobs. The agent gets their results itself, so they bring no wake turn."""

from dataclasses import replace

from saywell.app.conversation.turns import JobStatus
from saywell.app.core.effects import CancelSubagent
from saywell.app.core.jobs import SubagentJob
from saywell.app.core.rules import agents, permission, turns
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import JobReported, ToolCalled, ToolReturned
from saywell.app.ports.agent import Finished, Subagent, Text


def reported(s: Step, agent: AgentState, event: Subagent) -> None:
    job = agent.jobs.of_subagent(event.id)
    if job is None:
        if not event.status.open:
            return
        turn = agent.live_turn or agent.unprompted or s.past(agent).latest(lambda turn: True)
        job = SubagentJob(s.new_id(), event.id, turn.id if turn else None)
        agent.jobs = replace(agent.jobs, subagents=(*agent.jobs.subagents, job))
        s.do(agent, JobReported(job.id, JobStatus.QUEUED, event.task))
    if (edit := event.edit) is None:
        s.do(agent, JobReported(job.id, event.status, event.detail))
    elif job.turn is not None:  # so that it counts among what that turn has changed
        s.do(agent, ToolCalled.of(job.turn, edit), ToolReturned(job.turn, edit.id, True, ""))
    if not event.status.open:
        agent.jobs = replace(
            agent.jobs, subagents=tuple(each for each in agent.jobs.subagents if each != job)
        )
        permission.deny_all(s, agent, job.id)
        waited_for = agent.live_turn and agent.live_turn.id == job.turn
        if not (agent.session.reports_subagents or waited_for):
            _tell_of_end(s, agent, event)


def _tell_of_end(s: Step, agent: AgentState, event: Subagent) -> None:
    """Its last message passes the gate as any other between turns."""
    if event.status is JobStatus.FAILED:
        agents.announce(s, agent, "subagent_failed")
    elif event.status is JobStatus.DONE:
        agents.announce(s, agent, "subagent_done")
        if event.detail and agent.unprompted is None:
            turns.unprompted(s, agent, Text(event.detail))
            turns.unprompted(s, agent, Finished())


def cancel(s: Step, agent: AgentState, number: int) -> None:
    """The job stays open until the agent says that it has ended."""
    for job in agent.jobs.subagents:
        if job.id == number:
            s.do(agent, CancelSubagent(job.subagent))
            permission.deny_all(s, agent, job.id)
