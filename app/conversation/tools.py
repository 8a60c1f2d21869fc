"""What an agent does on the way to its answer: its plan, its tool calls, and the user's verdict on one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


@dataclass(frozen=True, slots=True)
class ToolCall:
    """Sent again with the same id, it replaces the earlier one: some agents name the arguments late."""

    id: str
    name: str  # short, since it is spoken
    arguments: str  # JSON as the agent wrote it, so possibly malformed
    diff: str = ""  # the change to files that it proposes or has made, as a unified diff


@dataclass(frozen=True, slots=True)
class ToolResult:
    """Sent again with the same id, it corrects the earlier one."""

    id: str
    ok: bool
    output: str
    denied: bool = False  # by the user. Set where the approval is answered, and not by an adapter


@dataclass(frozen=True, slots=True)
class Plan:
    """The agent's whole plan as it stands now."""

    steps: tuple[tuple[str, Literal["pending", "in_progress", "completed"]], ...]


class Verdict(StrEnum):
    APPROVED = "approved"
    ALWAYS = "always"  # whoever owns the tool remembers it; one that cannot takes it as APPROVED
    DENIED = "denied"
