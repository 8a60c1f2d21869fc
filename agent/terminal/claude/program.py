"""Claude Code loads a plugin that lies among its skills, so none of its settings is touched."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.agent.terminal.program import TerminalProgram, not_our_plugin
from saywell.app.system.atomic import write_atomically
from saywell.app.system.paths import expanded

if TYPE_CHECKING:
    from saywell.agent.terminal.plugin import PluginTerminal

_MANIFEST = {"name": "saywell", "version": "1.0.0", "description": "Lets Saywell follow this terminal."}
_HOOKS = {"modules": ["./saywell.js"]}


class ClaudeProgram(TerminalProgram):
    name, label, oldest = "claude", "Claude Code", "2.1.341"
    running_ones = "In one that is already running, type /reload-plugins."

    def settings_folder(self) -> Path:
        return expanded(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").absolute()

    def changes(self, folder: Path) -> str:
        return f"adds a plugin in {_plugin(folder)}, and changes no setting."

    def plugin_file(self, folder: Path) -> Path:
        return _plugin(folder) / "hooks/saywell.js"

    def plugin_terminal(self) -> "Callable[..., PluginTerminal]":
        from saywell.agent.terminal.claude.terminal import ClaudeTerminal

        return ClaudeTerminal

    def install(self, folder: Path) -> None:
        plugin = _plugin(folder)
        if os.path.lexists(plugin) and not self._is_ours(folder):
            raise not_our_plugin(plugin)
        for file, content in (
            (self.plugin_file(folder), self.plugin_source()),
            (plugin / "hooks/hooks.json", json.dumps(_HOOKS).encode()),
            (plugin / ".claude-plugin/plugin.json", json.dumps(_MANIFEST).encode()),
        ):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, content)

    def uninstall(self, folder: Path) -> None:
        if self._is_ours(folder):
            shutil.rmtree(_plugin(folder))

    def _is_ours(self, folder: Path) -> bool:
        return self.plugin_file(folder).exists()


def _plugin(folder: Path) -> Path:
    return folder / "skills/saywell"
