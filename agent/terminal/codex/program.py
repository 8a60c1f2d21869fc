"""Codex's terminals share a daemon, which takes a second client. So nothing of Codex's is changed."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.agent.terminal.program import TerminalProgram
from saywell.app.system.errors import SaywellError
from saywell.app.system.paths import expanded

if TYPE_CHECKING:
    from saywell.agent.terminal.terminal import TerminalList


class CodexProgram(TerminalProgram):
    name, label, oldest = "codex", "Codex", "0.177.4"
    running_ones = "Those that are already running are followed too."

    def settings_folder(self) -> Path:
        return expanded(os.environ.get("CODEX_HOME") or "~/.codex").absolute()

    def changes(self, folder: Path) -> str:
        return f"joins the daemon that Codex runs from {folder}, and changes nothing there."

    def install(self, folder: Path) -> None:
        if sys.platform == "win32":
            raise SaywellError(
                "Saywell cannot reach Codex's daemon on Windows. Open the folder as a project."
            )

    def uninstall(self, folder: Path) -> None:
        pass

    async def watch(self, folder: Path, listed: "TerminalList") -> None:
        from saywell.agent.terminal.codex.daemon import watch_daemon

        await watch_daemon(self, folder / "app-server-control/app-server-control.sock", listed)
