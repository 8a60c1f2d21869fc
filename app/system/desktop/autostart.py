"""Starting at login. The system's own entry is the only record, so a change made there shows here too."""

import plistlib
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from xml.parsers.expat import ExpatError

from saywell.app.system.atomic import write_atomically
from saywell.app.system.desktop.desktop_entry import entry_for, window_program, xdg_folder
from saywell.app.system.errors import SaywellError
from saywell.resources import APP_ID


class _LoginItem(Protocol):
    def is_on(self) -> bool: ...
    def add(self, command: Sequence[str]) -> None: ...
    def remove(self) -> None: ...


def is_enabled() -> bool:
    try:
        return _entry().is_on()
    except (OSError, ValueError, ExpatError):  # the system would not start what it cannot read either
        return False


def set_enabled(on: bool) -> None:
    try:
        if on:
            _entry().add([window_program(), "--hidden"])
        else:
            _entry().remove()
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise SaywellError(
            f"Could not turn starting at login {'on' if on else 'off'} ({where}{error.strerror}). "
            "Fix that and try again, or use your system's list of startup programs."
        ) from error


def _entry() -> _LoginItem:
    if sys.platform == "win32":
        return _RunKey()
    return _LaunchAgent() if sys.platform == "darwin" else _DesktopEntry()


class _FileItem:
    _file: Path

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)

    def _write(self, content: bytes) -> None:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(self._file, content)  # it may be a link to the menu's entry, which must stay


class _DesktopEntry(_FileItem):
    """The freedesktop.org Autostart specification, and GNOME's own switch."""

    _OFF = re.compile(rb"^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)\s*$", re.MULTILINE)

    def __init__(self) -> None:
        folder = xdg_folder("XDG_CONFIG_HOME", ".config")
        self._file = folder / "autostart" / f"{APP_ID}.desktop"  # the portal takes the id from this name

    def is_on(self) -> bool:
        return not self._OFF.search(self._file.read_bytes())

    def add(self, command: Sequence[str]) -> None:
        self._write(entry_for(command))


class _LaunchAgent(_FileItem):
    """launchd reads the folder at each login, so nothing has to be loaded now."""

    def __init__(self) -> None:
        self._file = Path.home() / "Library/LaunchAgents" / f"{APP_ID}.plist"

    def is_on(self) -> bool:
        return not plistlib.loads(self._file.read_bytes()).get("Disabled")

    def add(self, command: Sequence[str]) -> None:
        job = {
            "Label": APP_ID,
            "ProgramArguments": list(command),
            "RunAtLoad": True,
            "LimitLoadToSessionType": "Aqua",
            "ProcessType": "Interactive",  # or launchd throttles it, and the sound stutters
            "AssociatedBundleIdentifiers": [APP_ID],  # Login Items then shows its name and icon
        }
        self._write(plistlib.dumps(job))


if sys.platform == "win32":
    import winreg

    class _RunKey:
        _NAME = "Saywell"
        _RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
        # Task Manager's switch. The first byte of its value is odd for "disabled".
        _APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"

        def is_on(self) -> bool:
            approval = self._read(self._APPROVED)
            disabled = isinstance(approval, bytes) and approval and approval[0] % 2
            return bool(self._read(self._RUN)) and not disabled

        def add(self, command: Sequence[str]) -> None:
            self.remove()
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, self._RUN) as key:
                winreg.SetValueEx(key, self._NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))

        def remove(self) -> None:
            for path in (self._RUN, self._APPROVED):
                with (
                    suppress(FileNotFoundError),
                    winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, access=winreg.KEY_SET_VALUE) as key,
                ):
                    winreg.DeleteValue(key, self._NAME)

        def _read(self, path: str) -> object:
            with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
                return winreg.QueryValueEx(key, self._NAME)[0]
            return None
