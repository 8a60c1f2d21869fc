"""Keys that work from any window, by whichever way this desktop offers."""

import contextlib
from collections.abc import Callable, Mapping
from functools import partial

from saywell.agent.errors import SaywellError
from saywell.ui.hotkeys.chord import Chord
from saywell.ui.hotkeys.report import Report
from saywell.ui.intents import Hotkey


class Grab:
    def __init__(self, keys: contextlib.ExitStack, report: Report) -> None:
        self._keys, self._report = keys, report

    def close(self) -> None:
        """Give the keys back. One that is held is reported as released, and each trouble as over."""
        self._report.close()
        self._keys.close()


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
    from saywell.ui.hotkeys.x11 import X11Hotkey

    report, keys = Report(pressed, trouble, named), contextlib.ExitStack()

    def held(hotkey: Hotkey, down: bool) -> None:
        (report.press if down else report.release)(hotkey)

    for hotkey, chord in bindings.items():
        try:
            keys.callback(X11Hotkey(chord, partial(held, hotkey), partial(report.trouble, hotkey)).close)
        except SaywellError as error:
            report.trouble(hotkey, str(error))
    return Grab(keys, report)


def check(bindings: Mapping[Hotkey, Chord]) -> dict[Hotkey, str]:
    """Why each key that would not work would not. It blocks, needs no Qt and shows no dialog.

    A running Saywell holds its keys as any other program does, so they would count as taken.
    """
    troubles: dict[Hotkey, str] = {}
    with contextlib.closing(grab(bindings, lambda hotkey, down: None, troubles.__setitem__)):
        return dict(troubles)
