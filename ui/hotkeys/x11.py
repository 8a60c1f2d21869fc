"""Hotkeys on X11: grabs on the root window, over a connection of their own."""

import contextlib
import itertools
import logging
import select
import socket
from typing import Any

from Xlib import XK, X, error
from Xlib.display import Display

from saywell.app.settings.chord import Chord, Modifier
from saywell.ui.hotkeys import messages
from saywell.ui.hotkeys.registry import RETRY_SECONDS, KeyRegistry, NativeKey, mask
from saywell.ui.hotkeys.reporter import HotkeyReporter
from saywell.ui.hotkeys.thread import KeyThread

log = logging.getLogger(__name__)

HELD_CHECK_SECONDS = 0.25  # a locked screen can swallow the release; asked only while a key is down

_MASKS = {
    Modifier.CTRL: X.ControlMask,
    Modifier.ALT: X.Mod1Mask,
    Modifier.SHIFT: X.ShiftMask,
    Modifier.SUPER: X.Mod4Mask,
}
_ANY_MODIFIER = sum(_MASKS.values())
# Pedals and spare mouse buttons send these keys, which the stock layouts give other names.
_EVDEV_CODES = {f"f{number}": 178 + number for number in range(13, 25)}
_DISCONNECTED = (error.ConnectionClosedError, OSError)


class _X11Keyboard:
    def __init__(self, display: Any) -> None:
        self._display, self._root = display, display.screen().root
        self.locks = self.read_locks()

    def find(self, chord: Chord) -> NativeKey | None:
        code = self._display.keysym_to_keycode(XK.string_to_keysym(chord.keysym))
        code = code or _EVDEV_CODES.get(chord.key)
        return NativeKey(code, mask(chord, _MASKS)) if code else None

    def register(self, key: NativeKey) -> str:
        taken = error.CatchError(error.BadAccess)
        for locks in self.locks:
            modifiers = key.modifiers | locks
            self._root.grab_key(key.code, modifiers, False, X.GrabModeAsync, X.GrabModeAsync, taken)
        self._display.sync()
        if taken.get_error():
            self.unregister(key)
            return messages.TAKEN
        return ""

    def unregister(self, key: NativeKey) -> None:
        for locks in self.locks:
            self._root.ungrab_key(key.code, key.modifiers | locks)
        self._display.sync()

    def read_locks(self) -> set[int]:
        """Every state of the lock keys. A grab matches modifiers exactly, and X counts these among them."""
        codes = {self._display.keysym_to_keycode(lock) for lock in (XK.XK_Num_Lock, XK.XK_Scroll_Lock)} - {0}
        rows = enumerate(self._display.get_modifier_mapping())
        bits = {X.LockMask} | {1 << bit for bit, row in rows if codes.intersection(row)}
        states = itertools.product(*((0, bit) for bit in bits if not bit & _ANY_MODIFIER))
        return {sum(state) for state in states}

    def down(self) -> set[int]:
        keymap = int.from_bytes(self._display.query_keymap(), "little")
        return {code for code in range(keymap.bit_length()) if keymap >> code & 1}


class X11Keys(KeyThread):
    def __init__(self, reporter: HotkeyReporter) -> None:
        self._closing, self._closer = socket.socketpair()
        super().__init__(reporter)

    def _interrupt(self) -> None:
        self._closer.close()

    def _serve(self) -> None:
        with self._closing:
            try:
                self._display = Display()
            except (error.DisplayError, *_DISCONNECTED) as cause:
                log.info("No X11 display: %r", cause)
                self._reporter.trouble_for_all(messages.NO_DISPLAY)
                return
            try:
                self._hold_keys()
            except _DISCONNECTED:
                self._reporter.trouble_for_all(messages.LOST_DISPLAY)
            finally:
                with contextlib.suppress(*_DISCONNECTED):
                    self._display.close()

    def _hold_keys(self) -> None:
        self._keyboard = _X11Keyboard(self._display)
        self._registry = KeyRegistry(self._keyboard, self._reporter)
        # A chord that was just recorded in the settings may still be down, and about to repeat.
        for code in self._keyboard.down():
            self._registry.ignore_until_released(code)
        self._registry.refresh()
        self._reporter.settled.set()
        while True:
            self._read_events()
            retry = None if self._registry.complete else RETRY_SECONDS
            timeout = HELD_CHECK_SECONDS if self._registry.down else retry
            ready, _, _ = select.select([self._display, self._closing], [], [], timeout)
            if self._closing in ready:
                self._registry.unregister()  # the server may see the next grab before this disconnection
                return
            if not ready:
                self._release_lost_keys()
                self._registry.refresh()

    def _read_events(self) -> None:
        event = self._next_event()
        while event:
            if event.type == X.KeyRelease:
                self._display.sync()  # if this is auto-repeat, its press has now arrived too
            following = self._next_event()
            if _is_auto_repeat(event, following):
                following = None
            else:
                self._handle(event)
            event = following or self._next_event()

    def _next_event(self) -> Any:
        return self._display.next_event() if self._display.pending_events() else None

    def _handle(self, event: Any) -> None:
        if event.type == X.KeyPress:
            self._registry.press(NativeKey(event.detail, event.state & _ANY_MODIFIER))
        elif event.type == X.KeyRelease:
            self._registry.release(event.detail)
        elif event.type == X.MappingNotify and event.request != X.MappingPointer:
            self._display.refresh_keyboard_mapping(event)
            if (locks := self._keyboard.read_locks()) != self._keyboard.locks:
                self._registry.unregister()
                self._keyboard.locks = locks
            self._registry.refresh()

    def _release_lost_keys(self) -> None:
        down = self._keyboard.down()
        if not self._display.pending_events():
            for code in set(self._registry.down) - down:
                self._registry.release(code)


def _is_auto_repeat(event: Any, following: Any) -> bool:
    """A release and a press of one key at the same instant."""
    if not following or (event.type, following.type) != (X.KeyRelease, X.KeyPress):
        return False
    return bool((event.detail, event.time) == (following.detail, following.time))
