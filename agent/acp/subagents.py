"""The agent's own subagents, each in a session of its own, reported as jobs."""

from collections.abc import Callable
from dataclasses import replace

from acp.schema import SessionUpdateSubagentUpdate

from saywell.agent.acp.reply.output import NewOutput
from saywell.app.conversation.tools import Decision, Plan, ToolCall, ToolResult
from saywell.app.conversation.turns import JobStatus
from saywell.app.ports.agent import AgentEvent, Approve, Subagent
from saywell.app.speech.phrases import phrase, tool_name
from saywell.app.system.text import quoted, tool_output

_ENDINGS = {"end_turn": JobStatus.DONE, None: JobStatus.DONE, "cancelled": JobStatus.CANCELLED}


class AcpSubagent:
    """One run of a subagent, from its task to its end. A further task makes a new one."""

    def __init__(
        self,
        name: str,
        task: str,
        emit: Callable[[AgentEvent], None],
        approve: Approve,
        new_output: NewOutput,
    ) -> None:
        self.task = task
        self._name, self._emit, self._approve = name, emit, approve
        self._calls: dict[str, ToolCall] = {}
        self.output = new_output(self._take, self._ask)
        self.report(JobStatus.PICKED_UP)

    def report(self, status: JobStatus, detail: str = "", edit: ToolCall | None = None) -> None:
        self._emit(Subagent(self._name, self.task, status, detail, edit))

    def end(self, status: JobStatus, reason: str = "") -> None:
        self.output.withdraw_questions()
        self.output.messages.flush()
        self.report(status, tool_output(self.output.messages.latest) if status is JobStatus.DONE else reason)

    def _take(self, event: AgentEvent) -> None:
        match event:
            case ToolCall():
                if event.id not in self._calls:
                    self.report(JobStatus.WORKING, phrase("job_tool", tool=tool_name(event.name)))
                self._calls[event.id] = event
            case ToolResult() if (call := self._calls.pop(event.id)).diff and event.ok:
                self.report(JobStatus.WORKING, edit=self._own(call))
            case Plan() if event.current:
                self.report(JobStatus.WORKING, quoted(event.steps[event.current - 1][0]))

    async def _ask(self, call: ToolCall) -> Decision:
        return await self._approve(self._own(call))

    def _own(self, call: ToolCall) -> ToolCall:
        return replace(call, id=f"{self._name}/{call.id}", subagent=self._name)


class AcpSubagents:
    def __init__(self, emit: Callable[[AgentEvent], None], approve: Approve, new_output: NewOutput) -> None:
        self._emit, self._approve, self._new_output = emit, approve, new_output
        self._tasks: dict[str, str] = {}
        self.at_work: dict[str, AcpSubagent] = {}  # by session id

    @property
    def asking(self) -> bool:
        return any(subagent.output.asking for subagent in self.at_work.values())

    def update(self, update: SessionUpdateSubagentUpdate) -> AcpSubagent | None:
        """Returns the subagent if it has just begun to work."""
        name, state = update.session_id, update.state.model_dump() if update.state else {}
        self._tasks[name] = quoted(update.title or "") or self._tasks.get(name) or "A subagent's task"
        if name not in self.at_work and state.get("state") in ("running", "requires_action"):
            self.at_work[name] = AcpSubagent(
                name, self._tasks[name], self._emit, self._approve, self._new_output
            )
            return self.at_work[name]
        if name in self.at_work and state.get("state") == "idle":
            reason, subagent = state.get("stop_reason"), self.at_work.pop(name)
            if subagent.output.failure is not None or reason not in _ENDINGS:
                why = subagent.output.failure or (state.get("error") or {}).get("message") or str(reason)
                subagent.end(JobStatus.FAILED, subagent.output.redactor.quote(why))
            else:
                subagent.end(_ENDINGS[reason])
        return None

    def abort(self, reason: str) -> None:
        while self.at_work:
            self.at_work.popitem()[1].end(JobStatus.INTERRUPTED, reason)
