"""OpenCode's terminal loads the plugins that `tui.json` and `tui.jsonc` list. Saywell uses the second."""

import errno
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.agent.terminal.opencode import plugin_list
from saywell.agent.terminal.program import TerminalProgram, not_our_plugin
from saywell.app.system.atomic import draft_beside, write_atomically
from saywell.app.system.errors import SaywellError
from saywell.app.system.paths import expanded

if TYPE_CHECKING:
    from saywell.agent.terminal.plugin import PluginTerminal

# Few people have it, and a new `tui.json` would keep OpenCode from moving old settings there.
_LIST = "tui.jsonc"
_PLUGIN = "saywell.js"


class OpenCodeProgram(TerminalProgram):
    name, label, oldest, too_new = "opencode", "OpenCode", "1.19.5", "2.0.0"
    running_ones = "One that is already running must be started again."

    def settings_folder(self) -> Path:
        return expanded(os.environ.get("XDG_CONFIG_HOME") or "~/.config").absolute() / "opencode"

    def changes(self, folder: Path) -> str:
        return f"adds a plugin as {folder / _PLUGIN}, and one entry for it in {_LIST} beside that."

    def plugin_file(self, folder: Path) -> Path:
        return folder / _PLUGIN

    def plugin_terminal(self) -> "Callable[..., PluginTerminal]":
        from saywell.agent.terminal.opencode.terminal import OpenCodeTerminal

        return OpenCodeTerminal

    def install(self, folder: Path) -> None:
        if os.path.lexists(plugin := folder / _PLUGIN) and not _is_ours(plugin):
            raise not_our_plugin(plugin)
        folder.mkdir(parents=True, exist_ok=True)
        _edit(folder / _LIST, plugin_list.with_plugin)
        write_atomically(plugin, self.plugin_source())

    def uninstall(self, folder: Path) -> None:
        plugin = folder / _PLUGIN
        if os.path.lexists(plugin) and not _is_ours(plugin):
            return
        plugin.unlink(missing_ok=True)
        _edit(folder / _LIST, plugin_list.without_plugin)


def _is_ours(plugin: Path) -> bool:
    return plugin.is_file() and plugin.read_bytes().startswith(b"// Saywell's plugin")


def _edit(file: Path, change: Callable[[str | None], str | None]) -> None:
    """None stands for no file."""
    target = file.resolve()  # a link into someone's dotfiles stays a link
    try:
        before = target.read_bytes().decode(errors="surrogateescape") if os.path.lexists(file) else None
        after = change(before)
    except ValueError as error:
        raise SaywellError(f"{file} was left as it is, since {error}. Mend that, and try again.") from error
    if after == before:
        return
    if before is not None and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "it is read-only", str(file))
    if after is None:
        file.unlink()
        return
    with draft_beside(target, after.encode(errors="surrogateescape")) as draft:
        if before is not None:
            shutil.copymode(target, draft)
        draft.replace(target)
