"""Picks the way that this desktop offers to hold a key, or says what to do where it offers none."""

import os
import sys
from collections.abc import Callable
from typing import Protocol

from saywell.agent.errors import SaywellError
from saywell.ui.hotkeys.chord import Chord

_BIND_IT_YOURSELF = (
    "To talk from any window, bind `saywell ctl ptt-toggle` in your desktop's own keyboard shortcuts."
)


class Hotkey(Protocol):
    def close(self) -> None: ...


def grab(chord: Chord, held: Callable[[bool], None], lost: Callable[[str], None]) -> Hotkey:
    # XWayland would grant the grab, and then deliver keys only while an X11 window has the focus.
    if os.environ.get("WAYLAND_DISPLAY"):
        raise SaywellError(f"The hotkey {chord} does not work on Wayland. {_BIND_IT_YOURSELF}")
    if sys.platform != "linux" or not os.environ.get("DISPLAY"):
        raise SaywellError(f"The hotkey {chord} needs X11. {_BIND_IT_YOURSELF}")
    from saywell.ui.hotkeys.x11 import X11Hotkey

    return X11Hotkey(chord, held, lost)
