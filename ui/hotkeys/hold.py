"""Notices that a hotkey is up when a Wayland desktop does not say so.

GNOME and Hyprland report no release if a modifier goes up before the key. GNOME repeats the activation for
just as long as the whole chord is down, so there the end of the repeats is the release.
"""

import asyncio
import math

from saywell.app.conversation.intents import Hotkey
from saywell.ui.hotkeys.reporter import HotkeyReporter

REPEAT_SECONDS = 1.5  # longer than the delay before a held key repeats
GAP_SECONDS = 0.6  # longer than a busy desktop pauses between two repeats
_SURE_AFTER = 4  # activations in one hold; fewer may be taps whose releases were lost


class Hold:
    def __init__(self, reporter: HotkeyReporter, hotkey: Hotkey) -> None:
        self._reporter, self._hotkey = reporter, hotkey
        self.has_modifiers = bool(reporter.bindings[hotkey].modifiers)
        self._repeats = False
        self._activations = 0
        self._activated_at = -math.inf
        self._timer: asyncio.TimerHandle | None = None

    def activated(self) -> None:
        loop = asyncio.get_running_loop()
        since, self._activated_at = loop.time() - self._activated_at, loop.time()
        if since > REPEAT_SECONDS:
            self.released()  # a release that got lost must not leave the key dead
        self._activations += 1
        repeating = self._activations >= _SURE_AFTER
        self._repeats |= repeating
        self._reporter.press(self._hotkey)
        self._stop_timer()
        # A lone key always has its release, and its repeats end as soon as another is typed.
        if self._repeats and self.has_modifiers:
            wait = max(GAP_SECONDS, 2 * since) if repeating else REPEAT_SECONDS
            self._timer = loop.call_later(wait, self.released)

    def released(self) -> None:
        self._stop_timer()
        self._activations = 0
        self._reporter.release(self._hotkey)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
