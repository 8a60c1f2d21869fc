"""The user's Codex processes that show a terminal.

The daemon does not say who shows a thread, and keeps one for a minute after its terminal has left it.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

_NAME = re.compile(r"codex(-(x86_64|aarch64).*)?")  # as installed, or as downloaded
_WITHOUT_TERMINAL = {"app-server", "exec", "e", "exec-server", "mcp-server", "sandbox", "--no-daemon"}

Processes = frozenset[psutil.Process]


def terminal_processes() -> Mapping[psutil.Process, Path]:
    """Each with its folder. It blocks."""
    found, user = {}, psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):  # it has ended, or is another user's
            named = _NAME.fullmatch(process.name()) and process.username() == user
            if named and _WITHOUT_TERMINAL.isdisjoint(process.cmdline()):
                found[process] = Path(process.cwd())
    return found


def have_ended(processes: Processes) -> bool:
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True
