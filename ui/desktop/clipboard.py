"""Copies text for a spoken command, which usually comes while another program has the keyboard."""

import logging
import os
import shutil
import subprocess
from collections.abc import Callable

from PySide6.QtGui import QGuiApplication

from saywell.app.system.threads import in_daemon_thread

WL_COPY_SECONDS = 3  # it returns at once, unless the compositor refuses it the clipboard

_NEEDS_WL_COPY = (
    "Nothing was copied: on Wayland only the active window may use the clipboard. "
    "Install wl-clipboard, and copying by voice works from anywhere."
)
_REFUSED = "Nothing was copied: the desktop refused the clipboard. Use the copy button in the window."
log = logging.getLogger(__name__)


def copy(text: str, done: Callable[[str], None]) -> None:
    """`done` is told what went wrong, or nothing. It may be called from another thread."""
    on_wayland = bool(os.environ.get("WAYLAND_DISPLAY"))  # under XWayland too, the compositor decides
    if on_wayland and (program := shutil.which("wl-copy")):
        in_daemon_thread(lambda: done(_wl_copy(program, text)), "clipboard")
    elif on_wayland and QGuiApplication.focusWindow() is None:
        done(_NEEDS_WL_COPY)
    else:
        QGuiApplication.clipboard().setText(text)
        done("" if QGuiApplication.clipboard().text() == text else _REFUSED)


def _wl_copy(program: str, text: str) -> str:
    try:
        # It stays behind to serve the text, so a pipe from it would never close.
        subprocess.run(
            [program, "--type", "text/plain;charset=utf-8"],
            input=text.encode(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=WL_COPY_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        log.warning("wl-copy failed: %s", type(error).__name__)
        return _REFUSED
    return ""
