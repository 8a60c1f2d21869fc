"""Jobs: handed to the one colleague in order, and reported as statuses and notes."""

from dataclasses import replace

from saywell.app.conversation.tools import Plan, ToolCall, ToolResult
from saywell.app.conversation.turns import JobStatus
from saywell.app.core import events
from saywell.app.core.effects import CancelWork, RunJob
from saywell.app.core.gate import Failure, failure_in
from saywell.app.core.jobs import OpenJob
from saywell.app.core.rules import permission
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import ColleagueJoined, JobReported, Noted
from saywell.app.ports.agent import AgentEvent, Retracted, Text
from saywell.app.speech.phrases import phrase, tool_name

# A phase is one line in the jobs panel.
_LONGEST_PHASE = 200
# Hours of work already, which only a model in a loop asks for.
_MOST_WAITING = 50


def delegated(s: Step, agent: AgentState, event: events.Delegated) -> None:
    if not (agent.live_turn and agent.live_turn.id == event.work and agent.options.colleague):
        return
    if s.past(agent).colleague is None:
        s.do(agent, ColleagueJoined(agent.options.colleague))
    job = OpenJob(s.new_id(), event.work)
    s.do(agent, JobReported(job.id, JobStatus.QUEUED, event.task))
    if len(agent.jobs.queued) < _MOST_WAITING:
        agent.jobs = agent.jobs.add(job)
    else:
        _failed(s, agent, job, phrase("job_refused"))


def hand_over(s: Step, agent: AgentState) -> None:
    if agent.jobs.running or not agent.jobs.queued:
        return
    job = agent.jobs.queued[0]
    agent.jobs = replace(agent.jobs.without(job.id), running=job)
    s.do(agent, JobReported(job.id, JobStatus.PICKED_UP), RunJob(job.id))


def from_colleague(s: Step, agent: AgentState, job: OpenJob, event: AgentEvent) -> None:
    marks, phases = job.marks, []
    match event:
        case Text():
            marks = marks.with_text(event)
        case Retracted():
            marks = marks.retracted()
        case Plan():
            phases = [step[:_LONGEST_PHASE] for step, status in event.steps if status == "in_progress"]
        case ToolCall() if event.id not in job.calls:
            marks, job = marks.tool_called(), replace(job, calls=job.calls | {event.id})
            # What leads up to a tool call is planning: it is shown, and wakes no one.
            planning = " ".join(marks.written.after(job.marks.message_start).split())
            phases = [planning[:_LONGEST_PHASE], phrase("job_tool", tool=tool_name(event.name))]
        case ToolResult(denied=True):
            phases = [phrase("job_tool_denied")]
        case ToolResult(ok=False):
            phases = [phrase("job_tool_failed", why=event.output[:_LONGEST_PHASE])]
    s.do(agent, *(JobReported(job.id, JobStatus.WORKING, phase) for phase in phases if phase))
    agent.jobs = replace(agent.jobs, running=replace(job, marks=marks))


def note(s: Step, agent: AgentState, job: int, text: str) -> None:
    number = s.new_id()
    agent.jobs = agent.jobs.noting(number)
    s.do(agent, Noted(number, job, text))


def ended(s: Step, agent: AgentState, job: OpenJob, failure: str | None) -> None:
    agent.jobs = replace(agent.jobs, running=None)
    if job.cancelled:
        return
    permission.deny_all(s, agent, job.id)
    reply = job.marks.end()
    fault = failure_in(reply) if failure is None else Failure(failure)
    if fault and not fault.possibly_cut:
        _failed(s, agent, job, fault.reason)
        return
    report = reply.final_message or reply.response or phrase("job_empty")
    note(s, agent, job.id, f"{report}\n\n{phrase('possibly_cut_reply')}" if fault else report)
    s.do(agent, JobReported(job.id, JobStatus.DONE))


def _failed(s: Step, agent: AgentState, job: OpenJob, reason: str) -> None:
    note(s, agent, job.id, phrase("job_failed", reason=reason))
    s.do(agent, JobReported(job.id, JobStatus.FAILED, reason))


def cancel(s: Step, agent: AgentState, number: int) -> None:
    if job := agent.jobs.live(number):
        agent.jobs = replace(agent.jobs, running=replace(job, cancelled=True))
        s.do(agent, CancelWork(number))
        permission.deny_all(s, agent, number)
    elif any(job.id == number for job in agent.jobs.queued):
        agent.jobs = agent.jobs.without(number)
    else:
        return
    s.do(agent, JobReported(number, JobStatus.CANCELLED))


def cancel_those_of(s: Step, agent: AgentState, turn: int) -> None:
    for job in (*agent.jobs.queued, agent.jobs.running):
        if job and job.turn == turn:
            cancel(s, agent, job.id)
