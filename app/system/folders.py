"""Where Saywell keeps its files."""

import os
from pathlib import Path

from saywell.app.system.paths import expanded


def settings_file() -> Path:
    return _folder("config") / "settings.toml"


def journal_file() -> Path:
    return _folder("data") / "journal.sqlite3"


def choices_file() -> Path:
    return _folder("data") / "choices.json"


def projects_file() -> Path:
    return _folder("data") / "projects.json"


def connections_file() -> Path:
    return _folder("data") / "connected.json"


def invitation_file() -> Path:
    """The plugins in terminals look for it. It exists while the app runs."""
    return control_folder() / "invitation.json"


def log_file() -> Path:
    return _folder("log") / "saywell.log"


def control_folder() -> Path:
    return _folder("data")


def sign_ins_folder() -> Path:
    return _folder("data") / "sign-ins"


def running_lock() -> Path:
    """Held by the running app until all of it has closed."""
    return control_folder() / "running.lock"


def _folder(kind: str) -> Path:
    if home := os.environ.get("SAYWELL_HOME"):
        folder = expanded(home).absolute()
    else:
        import platformdirs

        folder = getattr(platformdirs.PlatformDirs("saywell", appauthor=False), f"user_{kind}_path")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
