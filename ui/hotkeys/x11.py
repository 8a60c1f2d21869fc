"""Hold-to-talk on X11: a grab on the root window, read by a thread with its own connection."""

import contextlib
import itertools
import select
import socket
import threading
from collections.abc import Callable
from typing import Any

from Xlib import XK, X, error
from Xlib.display import Display

from saywell.agent.errors import SaywellError
from saywell.ui.hotkeys.chord import Chord, Modifier

HELD_CHECK_SECONDS = 0.25  # a locked screen can swallow the release; asked only while the key is down
CLOSE_SECONDS = 1.0  # a frozen X server must not hold up quitting

_MASKS = {
    Modifier.CTRL: X.ControlMask,
    Modifier.ALT: X.Mod1Mask,
    Modifier.SHIFT: X.ShiftMask,
    Modifier.SUPER: X.Mod4Mask,
}
_CHOOSE_ANOTHER = "Choose another hotkey in the settings. The talk button still works."


class X11Hotkey:
    """Calls `held(True)` and `held(False)` once each per hold, and `lost(why)` if the grab ends early.

    Both are called on the hotkey's thread. Raises SaywellError when the chord cannot be had.
    """

    def __init__(
        self,
        chord: Chord,
        held: Callable[[bool], None],
        lost: Callable[[str], None],
        display: str | None = None,
    ) -> None:
        self._chord, self._held, self._lost = chord, held, lost
        self._keycode = 0
        self._down = False
        self._released_at: int | None = None
        try:
            self._display = Display(display)
        except (error.DisplayError, error.ConnectionClosedError, OSError) as cause:
            raise SaywellError(
                f"The hotkey {chord} needs an X11 display, and none could be opened. "
                "Bind `saywell ctl ptt-toggle` in your desktop's own keyboard shortcuts."
            ) from cause
        try:
            self._grab()
        except SaywellError:
            self._display.close()
            raise
        self._closing, self._closer = socket.socketpair()
        self._thread = threading.Thread(target=self._run, name="hotkey", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closer.close()
        self._thread.join(CLOSE_SECONDS)

    def _grab(self) -> None:
        keycode = self._display.keysym_to_keycode(XK.string_to_keysym(self._chord.keysym))
        if not keycode:
            raise SaywellError(f"This keyboard layout has no key for {self._chord}. {_CHOOSE_ANOTHER}")
        if keycode == self._keycode:
            return
        root = self._display.screen().root
        root.ungrab_key(X.AnyKey, X.AnyModifier)
        taken = error.CatchError(error.BadAccess)
        modifiers = sum(_MASKS[modifier] for modifier in self._chord.modifiers)
        # A grab matches the modifiers exactly, and X counts Caps Lock and Num Lock among them.
        for caps, num in itertools.product((0, X.LockMask), (0, self._num_lock_mask())):
            root.grab_key(keycode, modifiers | caps | num, False, X.GrabModeAsync, X.GrabModeAsync, taken)
        self._display.sync()
        if taken.get_error():
            raise SaywellError(f"Another program has taken the hotkey {self._chord}. {_CHOOSE_ANOTHER}")
        self._keycode = keycode

    def _num_lock_mask(self) -> int:
        keycode = self._display.keysym_to_keycode(XK.XK_Num_Lock)
        rows = enumerate(self._display.get_modifier_mapping())
        return next((1 << bit for bit, keycodes in rows if keycode and keycode in keycodes), 0)

    def _run(self) -> None:
        try:
            self._read_until_closed()
        except SaywellError as trouble:
            self._lost(str(trouble))
        except (error.ConnectionClosedError, OSError):
            self._lost(f"The hotkey {self._chord} lost its display. Restart Saywell to get it back.")
        finally:
            self._set_down(False)
            self._closing.close()
            with contextlib.suppress(error.ConnectionClosedError, OSError):
                self._display.close()

    def _read_until_closed(self) -> None:
        while True:
            while self._display.pending_events():
                self._handle(self._display.next_event())
            timeout = HELD_CHECK_SECONDS if self._down else None
            ready, _, _ = select.select([self._display, self._closing], [], [], timeout)
            if self._closing in ready:
                return
            if not ready and not self._physically_down() and not self._display.pending_events():
                self._set_down(False)

    def _handle(self, event: Any) -> None:
        if event.type == X.MappingNotify and event.request == X.MappingKeyboard:
            self._display.refresh_keyboard_mapping(event)
            self._grab()
        elif event.type == X.KeyPress and event.detail == self._keycode:
            # Auto-repeat is a release and a press at the same instant, which may be read late.
            if event.time != self._released_at or self._physically_down():
                self._set_down(True)
        elif event.type == X.KeyRelease and event.detail == self._keycode:
            self._released_at = event.time
            if not self._physically_down():
                self._set_down(False)

    def _physically_down(self) -> bool:
        byte, bit = divmod(self._keycode, 8)
        return bool(self._display.query_keymap()[byte] >> bit & 1)

    def _set_down(self, down: bool) -> None:
        if down != self._down:
            self._down = down
            self._held(down)
