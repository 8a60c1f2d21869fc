"""Keys that work from any window, by whichever way this desktop offers."""

import contextlib
import logging
import os
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Protocol

from saywell.app.conversation.intents import Hotkey
from saywell.app.settings.chord import Chord
from saywell.ui.hotkeys import messages
from saywell.ui.hotkeys.reporter import HotkeyReporter

GRAB_SECONDS = 0.25  # time enough for a healthy desktop, so that the keys work once `grab` returns
CHECK_SECONDS = 40.0  # longer than the portal is given to start

_log = logging.getLogger(__name__)


class _HotkeyBackend(Protocol):
    settled: threading.Event
    """Each key has been taken, refused, or put to the user."""

    def close(self) -> None: ...


class Grab:
    def __init__(self, keys: _HotkeyBackend | None, report: HotkeyReporter) -> None:
        self._keys, self._report = keys, report

    def close(self) -> None:
        """Give the keys back. One that is held is reported as released, and each trouble as over."""
        self._report.close()
        keys, self._keys = self._keys, None
        if keys:
            keys.close()


def grab(
    bindings: Mapping[Hotkey, Chord],
    pressed: Callable[[Hotkey, bool], None],
    trouble: Callable[[Hotkey, str], None],
    named: Callable[[Hotkey, str], None] = lambda hotkey, keys: None,
) -> Grab:
    """Take these keys until the grab is closed. Call it on Qt's main thread; to rebind, close and grab.

    `pressed(hotkey, down)` comes once for each press and each release, without auto-repeat.
    `trouble(hotkey, message)` says why a key does not work, and "" when that is over; the others still work.
    `named(hotkey, keys)` gives the keys as the desktop really bound them, where it is the one to choose.
    All three may come from any thread, even before this returns, and none comes after `close`.
    """
    report = HotkeyReporter(pressed, trouble, named)
    keys = _take(bindings, report, may_ask=True)
    if keys:
        keys.settled.wait(GRAB_SECONDS)
    return Grab(keys, report)


def check(bindings: Mapping[Hotkey, Chord]) -> dict[Hotkey, str]:
    """Why each key that would not work would not. It blocks, needs no Qt and shows no dialog.

    A running Saywell holds its keys as any other program does, so they would count as taken.
    """
    found: dict[Hotkey, str] = {}
    report = HotkeyReporter(lambda hotkey, down: None, found.__setitem__, lambda hotkey, keys: None)
    keys = _take(bindings, report, may_ask=False)
    with contextlib.closing(Grab(keys, report)):
        if keys and not keys.settled.wait(CHECK_SECONDS):
            return dict.fromkeys(bindings, messages.SILENT)
        return {hotkey: found[hotkey] for hotkey in Hotkey if found.get(hotkey)}


def _take(bindings: Mapping[Hotkey, Chord], report: HotkeyReporter, may_ask: bool) -> _HotkeyBackend | None:
    if not (distinct := _distinct(bindings, report)):
        return None
    try:
        return _ask_the_system(distinct, report, may_ask)
    except Exception:  # Saywell is still of use without its hotkeys
        _log.exception("The hotkeys failed")
        for hotkey in distinct:
            report.trouble(hotkey, messages.FAILED)
        return None


def _ask_the_system(
    bindings: Mapping[Hotkey, Chord], report: HotkeyReporter, may_ask: bool
) -> _HotkeyBackend:
    if sys.platform == "win32":
        from saywell.ui.hotkeys.windows import WindowsKeys

        return WindowsKeys(bindings, report)
    if sys.platform == "darwin":
        from saywell.ui.hotkeys.macos import MacKeys

        return MacKeys(bindings, report)
    # XWayland would grant a grab, and then deliver keys only while an X11 window has the focus.
    if os.environ.get("WAYLAND_DISPLAY"):
        from saywell.ui.hotkeys.wayland import WaylandKeys

        return WaylandKeys(bindings, report, may_ask)
    from saywell.ui.hotkeys.x11 import X11Keys

    return X11Keys(bindings, report)


def _distinct(bindings: Mapping[Hotkey, Chord], report: HotkeyReporter) -> dict[Hotkey, Chord]:
    """A chord that is bound twice goes to the hotkey that comes first, so talking always keeps its own."""
    owners: dict[Chord, Hotkey] = {}
    for hotkey in Hotkey:
        if (chord := bindings.get(hotkey)) and (first := owners.setdefault(chord, hotkey)) is not hotkey:
            report.trouble(hotkey, messages.bound_twice(hotkey, chord, first))
    return {hotkey: chord for chord, hotkey in owners.items()}
