"""Opens what a banner's button leads to outside Saywell: a file, a folder or the system's sound settings."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from saywell.app.system import folders
from saywell.app.system.models.hub import models_folder
from saywell.app.system.search_path import find_program
from saywell.ui.window.advice import DesktopAction

_SOUND_PANES = {
    "darwin": "x-apple.systempreferences:com.apple.preference.sound",
    "win32": "ms-settings:sound",
}
_LINUX_MIXERS = (("pavucontrol",), ("gnome-control-center", "sound"), ("systemsettings", "kcm_pulseaudio"))


def open_place(action: DesktopAction) -> str:
    """Returns what to tell the user when nothing here opens it."""
    if action is DesktopAction.SOUND_SETTINGS:
        return (
            "" if _open_sound_settings() else "No program for sound was found. Use your desktop's own menu."
        )
    path = _paths()[action]
    return "" if QDesktopServices.openUrl(QUrl.fromLocalFile(path)) else f"No program here opens {path}."


def _paths() -> dict[DesktopAction, Path]:
    return {
        DesktopAction.SETTINGS_FILE: folders.settings_file(),
        DesktopAction.SETTINGS_FOLDER: folders.settings_file().parent,
        DesktopAction.JOURNAL_FOLDER: folders.journal_file().parent,
        DesktopAction.MODELS_FOLDER: models_folder(),
        DesktopAction.LOG: folders.log_file(),
    }


def _open_sound_settings() -> bool:
    if pane := _SOUND_PANES.get(sys.platform):
        return QDesktopServices.openUrl(QUrl(pane))
    for name, *arguments in _LINUX_MIXERS:
        if program := find_program(name):
            return QProcess.startDetached(program, arguments)[0]
    return False
