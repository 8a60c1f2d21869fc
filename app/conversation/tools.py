"""What an agent does on the way to its answer: its plan, its tool calls, and the user's verdict on one."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

# Of a shell's arguments, these are the model's claims about the command, or change nothing that it does.
SHELL_REMARKS = ("description", "justification", "timeout")
FOLDER_KEYS = ("cwd", "workdir")
# The arguments that tell of a plan. Any other in such a request may widen the agent's permissions.
PLAN_KEYS = ("plan", "planFilePath", "title", "details")


class ToolAction(StrEnum):
    """What a coding agent says that a call does. These are ACP's kinds."""

    READ = "read"
    EDIT = "edit"
    DELETE = "delete"
    MOVE = "move"
    SEARCH = "search"
    EXECUTE = "execute"
    THINK = "think"
    FETCH = "fetch"
    SWITCH_MODE = "switch_mode"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class ToolCall:
    """Sent again with the same id, it replaces the earlier one: some agents name the arguments late."""

    id: str
    name: str  # short, since it is spoken
    arguments: str  # JSON as the agent wrote it, so possibly malformed
    diff: str = ""  # the change to files that it proposes or has made, as a unified diff
    action: ToolAction = ToolAction.OTHER
    paths: tuple[str, ...] = ()  # of the files that it touches, with links resolved, as in the diff
    always: str = field(default="", compare=False)  # in a request: what "always" would allow, if anything
    subagent: str = ""  # whose call it is, when it is not the agent's own

    @property
    def command(self) -> str:
        """What a shell would run, or nothing when this is no shell's call."""
        with suppress(ValueError, RecursionError):
            match json.loads(self.arguments) if self.action is ToolAction.EXECUTE else None:
                case {"command": str(command)}:
                    return command
        return ""

    @property
    def tells_what_always_covers(self) -> bool:
        """Some agents give no more than their button's label."""
        return sorted(self.always.lower().split()) not in (["allow", "always"], ["always"])

    @property
    def plan(self) -> str:
        """What the agent would start on, when it asks to leave its plan mode."""
        with suppress(ValueError, RecursionError):
            match json.loads(self.arguments) if self.action is ToolAction.SWITCH_MODE else None:
                case {"plan": str(plan)}:
                    return plan.strip()
        return ""


@dataclass(frozen=True, slots=True)
class ToolOutput:
    """More of what a running call prints, for the screen alone. The result's output, if any, replaces it."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class ToolResult:
    """Sent again with the same id, it corrects the earlier one."""

    id: str
    ok: bool
    output: str
    denied: bool = False  # by the user, which is set where they answer, or by a rule of the agent's
    in_background: bool = False  # a command that goes on, and whose end will not be told


@dataclass(frozen=True, slots=True)
class Plan:
    """The agent's whole plan as it stands now."""

    steps: tuple[tuple[str, Literal["pending", "in_progress", "completed"]], ...]

    @property
    def current(self) -> int | None:
        """The number of the step that is in progress, from 1."""
        return next((at for at, (_, status) in enumerate(self.steps, 1) if status == "in_progress"), None)


class Verdict(StrEnum):
    APPROVED = "approved"
    ALWAYS = "always"  # whoever owns the tool remembers it; one that cannot takes it as APPROVED
    DENIED = "denied"
    IN_TERMINAL = "in_terminal"  # none here: the terminal's own dialog was answered, or still can be


@dataclass(frozen=True, slots=True)
class Decision:
    verdict: Verdict
    reason: str = ""  # the user's words after "deny", which the agent must get

    @property
    def allows(self) -> bool:
        return self.verdict in (Verdict.APPROVED, Verdict.ALWAYS)

    @property
    def denies(self) -> bool:
        return self.verdict is Verdict.DENIED
