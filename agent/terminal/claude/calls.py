"""Claude Code's tool calls, and what its dialogs offer."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from saywell.agent import edits
from saywell.agent.terminal.requests import tool_call
from saywell.agent.terminal.rpc import Incoming
from saywell.app.conversation.tools import ToolAction, ToolCall
from saywell.app.system.text import storable

_ACTIONS = {
    "Bash": ToolAction.EXECUTE,
    "Read": ToolAction.READ,
    "Edit": ToolAction.EDIT,
    "Write": ToolAction.EDIT,
    "NotebookEdit": ToolAction.EDIT,
    "Glob": ToolAction.SEARCH,
    "Grep": ToolAction.SEARCH,
    "WebSearch": ToolAction.SEARCH,
    "WebFetch": ToolAction.FETCH,
    "ExitPlanMode": ToolAction.SWITCH_MODE,
}
_PATH_KEYS = ("file_path", "notebook_path", "path")
_LASTS = {"session": "until it exits", "userSettings": "in every project, from now on"}


class ClaudeToolUse(Incoming):
    id: str
    name: str
    input: dict[str, Any]

    def call(self, folder: Path) -> ToolCall:
        action = _ACTIONS.get(self.name, ToolAction.OTHER)
        given = (self.input.get(key) for key in _PATH_KEYS if action is not ToolAction.OTHER)
        paths = [edits.resolved(path, folder) for path in given if isinstance(path, str)]
        # Whether a file that it writes is new is known only while it asks.
        diff = edits.as_diff(self._edits(folder)) if self.name == "Edit" else ""
        return tool_call(self.id, self.name.removeprefix("mcp__"), self.input, action, paths, diff)

    async def call_that_asks(self, folder: Path) -> ToolCall:
        """With all that it would do to the file as it is now."""
        everywhere = self.input.get("replace_all") is True
        diff = await edits.diff_against_disk(self._edits(folder), everywhere=everywhere)
        return replace(self.call(folder), diff=diff)

    def _edits(self, folder: Path) -> list[edits.Edit]:
        match self.name, self.input:
            case "Edit", {"file_path": str(path), "old_string": str(old), "new_string": str(new)}:
                return [edits.Edit(edits.resolved(path, folder), old or None, new)]
            case "Write", {"file_path": str(path), "content": str(new)}:
                return [edits.Edit(edits.resolved(path, folder), None, new)]
        return []


class ClaudeDialog(Incoming):
    dialog: int
    tool_name: str
    tool_input: dict[str, Any]
    cwd: str
    agent_id: str = ""
    permission_suggestions: list[dict[str, Any]] | None = None

    @property
    def always(self) -> tuple[str, list[dict[str, Any]]]:
        """What it would cover, and the rules. The dialog's other offers open a whole folder or mode."""
        for offer in self.permission_suggestions or ():
            match offer:
                case {"type": "addRules", "behavior": "allow", "rules": [*rules], "destination": str(place)}:
                    covered = ", ".join(rule.get("ruleContent") or rule["toolName"] for rule in rules)
                    lasts = _LASTS.get(place, "in this project, from now on")
                    return storable(f"{covered}, {lasts}"), [offer]
        return "", []
