"""Jobs: handed to the one colleague in order, and reported as statuses and notes."""

from dataclasses import replace

from saywell.app.conversation.tools import Plan, ToolCall, ToolResult
from saywell.app.conversation.turns import JobStatus
from saywell.app.core import events
from saywell.app.core.effects import CancelWork, RunJob
from saywell.app.core.gate import Failure, failure_in
from saywell.app.core.jobs import Task
from saywell.app.core.rules import permission
from saywell.app.core.state import Step
from saywell.app.journal.entries import ColleagueJoined, JobReported, Noted
from saywell.app.ports.agent import AgentEvent, Retracted, Text
from saywell.app.speech.phrases import phrase, tool_name

# A phase is one line in the jobs panel.
_LONGEST_PHASE = 200
# Hours of work already, which only a model in a loop asks for.
_MOST_WAITING = 50


def delegated(s: Step, event: events.Delegated) -> None:
    if not (s.desk.live_turn and s.desk.live_turn.id == event.work and s.desk.options.colleague):
        return
    if s.past.colleague is None:
        s.do(ColleagueJoined(s.desk.options.colleague))
    task = Task(s.new_id(), event.task)
    s.do(JobReported(task.id, JobStatus.QUEUED, task.text))
    if len(s.desk.jobs.queued) < _MOST_WAITING:
        s.desk.jobs = s.desk.jobs.add(task)
    else:
        _failed(s, task, phrase("job_refused"))


def hand_over(s: Step) -> None:
    if s.desk.jobs.running or not s.desk.jobs.queued:
        return
    task = s.desk.jobs.queued[0]
    s.desk.jobs = replace(s.desk.jobs.without(task.id), running=task)
    s.do(JobReported(task.id, JobStatus.PICKED_UP), RunJob(task.id))


def from_colleague(s: Step, task: Task, event: AgentEvent) -> None:
    marks = task.marks
    match event:
        case Text():
            marks = marks.with_text(event)
        case Retracted():
            marks = marks.retracted()
        case Plan():
            for step in (step for step, status in event.steps if status == "in_progress"):
                s.do(JobReported(task.id, JobStatus.WORKING, step[:_LONGEST_PHASE]))
        case ToolCall() if event.id not in task.calls:
            marks, task = marks.tool_called(), replace(task, calls=task.calls | {event.id})
            # What leads up to a tool call is planning: it is shown, and wakes no one.
            if phase := " ".join(marks.written.after(task.marks.message_start).split()):
                s.do(JobReported(task.id, JobStatus.WORKING, phase[:_LONGEST_PHASE]))
            s.do(JobReported(task.id, JobStatus.WORKING, phrase("job_tool", tool=tool_name(event.name))))
        case ToolResult(denied=True):
            s.do(JobReported(task.id, JobStatus.WORKING, phrase("job_tool_denied")))
        case ToolResult(ok=False):
            s.do(
                JobReported(
                    task.id, JobStatus.WORKING, phrase("job_tool_failed", why=event.output[:_LONGEST_PHASE])
                )
            )
    s.desk.jobs = replace(s.desk.jobs, running=replace(task, marks=marks))


def note(s: Step, job: int, text: str) -> None:
    number = s.new_id()
    s.desk.jobs = s.desk.jobs.noting(number)
    s.do(Noted(number, job, text))


def ended(s: Step, task: Task, failure: str | None) -> None:
    s.desk.jobs = replace(s.desk.jobs, running=None)
    if task.cancelled:
        return
    permission.deny_all(s, task.id)
    reply = task.marks.end()
    fault = failure_in(reply) if failure is None else Failure(failure)
    if fault and not fault.possibly_cut:
        _failed(s, task, fault.reason)
        return
    report = reply.final_message or reply.response or phrase("job_empty")
    note(s, task.id, f"{report}\n\n{phrase('possibly_cut_reply')}" if fault else report)
    s.do(JobReported(task.id, JobStatus.DONE))


def _failed(s: Step, task: Task, reason: str) -> None:
    note(s, task.id, phrase("job_failed", reason=reason))
    s.do(JobReported(task.id, JobStatus.FAILED, reason))


def cancel(s: Step, job: int) -> None:
    if task := s.desk.jobs.live(job):
        s.desk.jobs = replace(s.desk.jobs, running=replace(task, cancelled=True))
        s.do(CancelWork(job))
        permission.deny_all(s, job)
    elif any(task.id == job for task in s.desk.jobs.queued):
        s.desk.jobs = s.desk.jobs.without(job)
    else:
        return
    s.do(JobReported(job, JobStatus.CANCELLED))
