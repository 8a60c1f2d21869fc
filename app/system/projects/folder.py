"""Checks a folder that the user has named for an agent to work in."""

import os
from pathlib import Path

from saywell.app.system.errors import BadInput
from saywell.app.system.paths import expanded
from saywell.app.system.text import storable


def checked_folder(given: str) -> Path:
    """Its full path with links resolved, so that one folder is one project however it is reached."""
    if not given.strip():
        raise BadInput("Give a folder. Its name is empty.")
    try:
        folder = expanded(given).resolve()
        os.scandir(f"{folder}{os.sep}.").close()  # with the dot, it must also be possible to enter it
    except FileNotFoundError:
        raise BadInput(f"There is no folder {storable(given)}.") from None
    except NotADirectoryError:
        raise BadInput(f"{storable(given)} is a file. Give the folder that holds it.") from None
    except (OSError, RuntimeError, ValueError) as error:  # pathlib's for a loop of links, and for a NUL
        reason = getattr(error, "strerror", None) or "it is not a valid path"
        raise BadInput(f"The folder {storable(given)} cannot be opened: {reason}.") from None
    if storable(str(folder)) != str(folder):
        raise BadInput(f"The path {storable(str(folder))} is not valid text. Rename the folder.")
    if holds_home(folder) and not expanded(given).is_absolute():
        raise BadInput(f"In {folder} an agent would have all your files. If you mean it, give the full path.")
    return folder


def holds_home(folder: Path) -> bool:
    """The home folder, one above it, or a root. A desktop starts its programs in one of these."""
    return folder == folder.parent or expanded("~").resolve().is_relative_to(folder)


def started_in() -> Path:
    """The current folder, or the home folder once that has been deleted."""
    try:
        return Path.cwd()
    except OSError:
        return expanded("~")
