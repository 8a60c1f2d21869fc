"""Grabs the hotkeys through this desktop's backend, or checks whether that would work."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Protocol

from saywell.app.conversation.intents import Hotkey
from saywell.app.settings.chord import Chord
from saywell.ui.hotkeys import messages
from saywell.ui.hotkeys.reporter import HotkeyReporter

GRAB_SECONDS = 0.25  # time enough for a healthy desktop, so that the keys work once `grab` returns
CHECK_SECONDS = 40.0  # longer than the portal is given to start


class _HotkeyBackend(Protocol):
    def close(self) -> None: ...


def grab(
    bindings: Mapping[Hotkey, Chord],
    pressed: Callable[[Hotkey, bool], None],
    trouble: Callable[[Hotkey, str], None],
    named: Callable[[Hotkey, str], None],
) -> ExitStack:
    """Take these keys until the grab is closed. Call it on Qt's main thread; to rebind, close and grab.

    `pressed(hotkey, down)` comes once for each press and each release, without auto-repeat.
    `trouble(hotkey, message)` says why a key does not work, and "" when that is over; the others still work.
    `named(hotkey, keys)` gives the keys as the desktop really bound them, where it is the one to choose.
    All three may come from any thread, even before this returns, and none comes after `close`.
    Closing reports a key that is held as released, and each trouble as over.
    """
    reporter = HotkeyReporter(bindings, pressed, trouble, named)
    grabbed = _start(reporter, may_ask=True)
    reporter.settled.wait(GRAB_SECONDS)
    return grabbed


def check(bindings: Mapping[Hotkey, Chord]) -> dict[Hotkey, str]:
    """Why each key that would not work would not. It blocks, needs no Qt and shows no dialog.

    A running Saywell holds its keys as any other program does, so they would count as taken.
    """
    found: dict[Hotkey, str] = {}
    reporter = HotkeyReporter(bindings, lambda *_: None, found.__setitem__, lambda *_: None)
    with _start(reporter, may_ask=False):
        if not reporter.settled.wait(CHECK_SECONDS):
            return dict.fromkeys(bindings, messages.SILENT)
        return {hotkey: found[hotkey] for hotkey in Hotkey if found.get(hotkey)}


def _start(reporter: HotkeyReporter, may_ask: bool) -> ExitStack:
    grabbed = ExitStack()
    try:
        if reporter.bindings:
            grabbed.callback(_backend(reporter, may_ask).close)
        else:
            reporter.settled.set()
    except Exception as error:  # Saywell is still of use without its hotkeys
        reporter.crashed(error)
    grabbed.callback(reporter.close)  # runs first
    return grabbed


def _backend(reporter: HotkeyReporter, may_ask: bool) -> _HotkeyBackend:
    if sys.platform == "win32":
        from saywell.ui.hotkeys.windows import WindowsKeys

        return WindowsKeys(reporter)
    if sys.platform == "darwin":
        from saywell.ui.hotkeys.macos import MacKeys

        return MacKeys(reporter)
    # XWayland would grant a grab, and then deliver keys only while an X11 window has the focus.
    if os.environ.get("WAYLAND_DISPLAY"):
        from saywell.ui.hotkeys.wayland import WaylandKeys

        return WaylandKeys(reporter, may_ask)
    from saywell.ui.hotkeys.x11 import X11Keys

    return X11Keys(reporter)
