"""This installation's program, and the freedesktop.org entries that start it."""

import os
import re
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from saywell.app.system.atomic import write_atomically
from saywell.resources import APP_ID, read_text


def window_program() -> str:
    """This very installation, since the PATH of a login may lack it or hold another."""
    name = "saywell-window.exe" if sys.platform == "win32" else "saywell"  # saywell.exe opens a console
    if getattr(sys, "frozen", False):
        return str(Path(sys.executable).with_name(name)) if sys.platform == "win32" else sys.executable
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")):
        if (program := Path(sysconfig.get_path("scripts", scheme), name)).exists():
            return str(program)
    return str(Path(sys.argv[0]).absolute())


def xdg_folder(variable: str, default: str) -> Path:
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else Path.home() / default


def entry_for(command: Sequence[str]) -> bytes:
    # GLib looks for the program before it turns %% back into %.
    words = ["env", *command] if "%" in command[0] else command
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Saywell",
        f"Icon={APP_ID}",
        f"TryExec={_string(command[0])}",  # once Saywell is uninstalled, the entry does nothing
        f"Exec={_string(' '.join(map(_argument, words)))}",
    ]
    return os.fsencode("\n".join(lines) + "\n")


def add_to_menu() -> bool:
    """False if this installation is there already."""
    data = xdg_folder("XDG_DATA_HOME", ".local/share")
    entry, content = data / f"applications/{APP_ID}.desktop", entry_for([window_program()])
    if entry.is_file() and entry.read_bytes() == content:
        return False
    icon = data / f"icons/hicolor/scalable/apps/{APP_ID}.svg"
    for file, bytes_ in ((icon, read_text("icons/saywell.svg").encode()), (entry, content)):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, bytes_)
    return True


def _argument(word: str) -> str:
    if re.fullmatch(r"[\w/.-]+", word):
        return word
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _string(value: str) -> str:
    return value.translate(str.maketrans({"\\": r"\\", "\n": r"\n", "\t": r"\t", "\r": r"\r"}))
