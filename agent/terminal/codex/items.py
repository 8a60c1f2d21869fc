"""The items of a turn of Codex's, and the tool calls among them."""

import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from saywell.agent import diffs, edits
from saywell.agent.terminal.requests import tool_call
from saywell.agent.terminal.rpc import Incoming
from saywell.app.conversation.tools import ToolAction, ToolCall, ToolResult
from saywell.app.system.text import error_words, storable, tool_output

# The model may name another program as its shell, and that must be heard.
_SYSTEM_SHELL = re.compile(r"(/usr|/usr/local|/opt/homebrew)?/bin/(ba|z|da)?sh")


class _ChangeKind(Incoming):
    type: str
    move_path: str | None = None


class _PatchedFile(Incoming):
    path: str
    kind: _ChangeKind
    diff: str  # of a file that is added or deleted, its text


class CodexItem(Incoming):
    type: str
    id: str
    status: str = "completed"
    client_id: str | None = None
    content: list[Any] = []  # noqa: RUF012 (pydantic copies it)
    text: str = ""
    command: str = ""
    source: Any = None  # of a command, who has run it
    cwd: str = ""
    aggregated_output: str | None = None
    changes: list[_PatchedFile] = []  # noqa: RUF012
    server: str = ""
    tool: str = ""
    arguments: Any = None
    query: str = ""
    result: Any = None
    error: Any = None

    @property
    def words(self) -> str:
        return _texts(self.content)

    def call(self, folder: Path) -> ToolCall | None:
        match self.type:
            case "commandExecution":
                return command_call(self.id, self.command, self.cwd, folder, {})
            case "fileChange":
                return self._edit(folder)
            case "mcpToolCall":
                return tool_call(self.id, f"{self.server}__{self.tool}", self.arguments or {})
            case "dynamicToolCall" | "collabAgentToolCall":
                return tool_call(self.id, self.tool, self.arguments or {})
            case "webSearch":
                return tool_call(self.id, "web_search", {"query": self.query}, ToolAction.SEARCH)
        return None

    def outcome(self) -> ToolResult:
        content = self.result.get("content") if isinstance(self.result, dict) else None
        output = self.aggregated_output or error_words(self.error) or _texts(content or [])
        ok, denied = self.status == "completed", self.status == "declined"
        return ToolResult(storable(self.id), ok, tool_output(output), denied)

    def _edit(self, folder: Path) -> ToolCall:
        kinds = {change.kind.type for change in self.changes}
        moved = [change.kind.move_path for change in self.changes if change.kind.move_path]
        action = ToolAction.DELETE if "delete" in kinds else ToolAction.MOVE if moved else ToolAction.EDIT
        paths = [edits.resolved(path, folder) for path in (*(each.path for each in self.changes), *moved)]
        diff = "".join(_diff(change, folder) for change in self.changes)
        return tool_call(self.id, "apply_patch", {"paths": paths}, action, paths, diff)


def command_call(call: str, command: str, cwd: str, folder: Path, more: dict[str, Any]) -> ToolCall:
    with suppress(ValueError):
        match shlex.split(command):
            case [shell, "-lc" | "-c", script] if _SYSTEM_SHELL.fullmatch(shell):
                command = script
    elsewhere = {"cwd": cwd} if cwd and edits.resolved(cwd, folder) != str(folder) else {}
    return tool_call(call, "shell", {"command": command, **elsewhere, **more}, ToolAction.EXECUTE)


def _diff(change: _PatchedFile, folder: Path) -> str:
    path = edits.resolved(change.path, folder)
    if change.kind.type == "add":
        return diffs.diff(path, None, change.diff)
    if change.kind.type == "delete":
        return diffs.diff(path, change.diff, None)
    if change.kind.move_path:
        return diffs.from_patch(edits.resolved(change.kind.move_path, folder), change.diff, moved_from=path)
    return diffs.from_patch(path, change.diff)


def _texts(parts: list[Any]) -> str:
    return "\n".join(str(part["text"]) for part in parts if isinstance(part, dict) and "text" in part)
