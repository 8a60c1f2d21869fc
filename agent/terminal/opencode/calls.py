"""OpenCode's tool calls, and its requests for permission."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from saywell.agent import diffs, edits
from saywell.agent.calls import tells_of_denial
from saywell.agent.terminal.requests import tool_call
from saywell.agent.terminal.rpc import Incoming
from saywell.app.conversation.tools import ToolAction, ToolCall, ToolResult
from saywell.app.system.text import storable, tool_output

_ACTIONS = {
    "bash": ToolAction.EXECUTE,
    "read": ToolAction.READ,
    "edit": ToolAction.EDIT,
    "write": ToolAction.EDIT,
    "apply_patch": ToolAction.EDIT,
    "glob": ToolAction.SEARCH,
    "grep": ToolAction.SEARCH,
    "websearch": ToolAction.SEARCH,
    "webfetch": ToolAction.FETCH,
}


class _PatchPart(Incoming):
    file_path: str
    type: str = "update"
    patch: str = ""
    move_path: str | None = None

    def diff(self, folder: Path) -> str:
        path = edits.resolved(self.file_path, folder)
        if self.move_path:
            return diffs.from_patch(edits.resolved(self.move_path, folder), self.patch, moved_from=path)
        return diffs.from_patch(path, self.patch, deleted=self.type == "delete")


class _EditDetails(Incoming):
    diff: str = ""
    files: list[_PatchPart] | None = None


class OpenCodeToolState(Incoming):
    status: str
    input: dict[str, Any]
    output: str = ""
    error: str = ""
    metadata: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)

    def call(self, call: str, tool: str, folder: Path, metadata: dict[str, Any] | None = None) -> ToolCall:
        action = _ACTIONS.get(tool, ToolAction.OTHER)
        path = self.input.get("filePath") or self.input.get("path")
        paths = [edits.resolved(path, folder)] if isinstance(path, str) and tool in _ACTIONS else []
        if action is not ToolAction.EDIT:
            return tool_call(call, tool, self.input, action, paths)
        details = _EditDetails.model_validate(metadata or self.metadata)
        files = details.files or [_PatchPart(file_path=each, patch=details.diff) for each in paths]
        moved = [each.move_path for each in files if each.move_path]
        paths = [edits.resolved(each, folder) for each in (*(file.file_path for file in files), *moved)]
        deletes = any(file.type == "delete" for file in files)
        action = ToolAction.DELETE if deletes else ToolAction.MOVE if moved else ToolAction.EDIT
        diff = "".join(file.diff(folder) for file in files)
        return tool_call(call, tool, self.input, action, paths, diff)

    def outcome(self, call: str) -> ToolResult:
        ok = self.status == "completed" and self.metadata.get("exit", 0) == 0
        return ToolResult(
            storable(call), ok, tool_output(self.output or self.error), tells_of_denial(self.error)
        )


class OpenCodePermission(Incoming):
    id: str
    permission: str
    patterns: list[str]
    always: list[str]
    metadata: dict[str, Any]
    tool: dict[str, str] | None = None

    def call(self, call: str, tool: str, state: OpenCodeToolState, folder: Path) -> ToolCall:
        """It may ask about more than the call, such as a folder outside the project."""
        if self.permission == tool or (self.permission == "edit" and _ACTIONS.get(tool) is ToolAction.EDIT):
            asked = state.call(call, tool, folder, self.metadata)
        else:
            outside = self.patterns if self.permission == "external_directory" else []
            arguments = {"permission": self.permission, "patterns": self.patterns, "input": state.input}
            asked = tool_call(call, tool, arguments, paths=(edits.resolved(each, folder) for each in outside))
        covered = ", ".join("anything" if each == "*" else each for each in self.always)
        return replace(asked, always=covered and storable(f"{self.permission} for {covered}, until it exits"))
