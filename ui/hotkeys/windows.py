"""Hotkeys on Windows. RegisterHotKey tells of the press alone, so a key that is down is polled."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from ctypes import wintypes

from saywell.app.settings.chord import Chord, Modifier
from saywell.ui.hotkeys import messages
from saywell.ui.hotkeys.registry import RETRY_SECONDS, KeyRegistry, NativeKey, mask
from saywell.ui.hotkeys.reporter import HotkeyReporter
from saywell.ui.hotkeys.thread import KeyThread

RELEASE_POLL_SECONDS = 0.015  # one tick of the system's timer, and well within the gap of a double tap

# From winuser.h.
_MASKS = {Modifier.ALT: 0x1, Modifier.CTRL: 0x2, Modifier.SHIFT: 0x4, Modifier.SUPER: 0x8}
_MOD_NOREPEAT = 0x4000
_WM_NULL, _WM_HOTKEY = 0x0000, 0x0312
_PM_REMOVE = 0x1
_QS_POSTMESSAGE, _QS_HOTKEY = 0x08, 0x80
_INFINITE = 0xFFFFFFFF
_VK_CANCEL, _VK_SHIFT, _VK_CONTROL, _VK_MENU = 0x03, 0x10, 0x11, 0x12
_VIRTUAL_KEYS = {f"f{number}": 0x6F + number for number in range(1, 25)} | {
    "backspace": 0x08, "tab": 0x09, "enter": 0x0D, "pause": 0x13, "escape": 0x1B, "space": 0x20,
    "pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24, "left": 0x25, "up": 0x26, "right": 0x27,
    "down": 0x28, "print": 0x2C, "insert": 0x2D, "delete": 0x2E, "menu": 0x5D, "scrolllock": 0x91,
}  # fmt: skip
_ALT_GR = _MASKS[Modifier.CTRL] | _MASKS[Modifier.ALT]
_KEEP_DEAD_KEYS = 0x4  # or ToUnicodeEx would disturb what the user is typing


def _user32() -> ctypes.CDLL:
    """Every argument and result that has no type here is a C int, a pointer or null."""
    if sys.platform != "win32":
        raise OSError("user32 is part of Windows")
    user32 = ctypes.WinDLL("user32")
    user32.GetAsyncKeyState.restype = user32.VkKeyScanW.restype = wintypes.SHORT
    user32.VkKeyScanW.argtypes = [wintypes.WCHAR]
    return user32


def _hotkey_id(key: NativeKey) -> int:
    return key.modifiers << 8 | key.code


class _WindowsKeyboard:
    def __init__(self, user32: ctypes.CDLL) -> None:
        self._user32 = user32

    def find(self, chord: Chord) -> NativeKey | None:
        code = self._virtual_key(chord)
        return NativeKey(code, mask(chord, _MASKS)) if code else None

    def register(self, key: NativeKey) -> str:
        if character := self._typed_by(key):
            return f"types {character} on one of your keyboard layouts"
        taken = self._user32.RegisterHotKey(None, _hotkey_id(key), key.modifiers | _MOD_NOREPEAT, key.code)
        return "" if taken else messages.TAKEN

    def unregister(self, key: NativeKey) -> None:
        self._user32.UnregisterHotKey(None, _hotkey_id(key))

    def _virtual_key(self, chord: Chord) -> int | None:
        if chord.key in ("pause", "scrolllock") and Modifier.CTRL in chord.modifiers:
            return _VK_CANCEL  # with Ctrl, both are Break
        if chord.key in _VIRTUAL_KEYS:
            return _VIRTUAL_KEYS[chord.key]
        if chord.key.isalnum():
            return ord(chord.key.upper())  # every layout has these, and moves them with its letters
        scanned: int = self._user32.VkKeyScanW(chord.key)
        return None if scanned == -1 else scanned & 0xFF

    def _typed_by(self, key: NativeKey) -> str:
        """Windows takes AltGr for Ctrl+Alt, so Ctrl+Alt+Shift+L would rob a Polish keyboard of its Ł."""
        shift = key.modifiers & _MASKS[Modifier.SHIFT]
        if key.modifiers - shift != _ALT_GR:
            return ""
        state = (ctypes.c_ubyte * 256)()
        state[_VK_CONTROL] = state[_VK_MENU] = 0x80
        state[_VK_SHIFT] = 0x80 if shift else 0
        layouts = (wintypes.HKL * self._user32.GetKeyboardLayoutList(0, None))()
        count = self._user32.GetKeyboardLayoutList(len(layouts), layouts)
        for layout in layouts[:count]:
            typed = ctypes.create_unicode_buffer(8)
            types = self._user32.ToUnicodeEx(
                key.code, 0, state, typed, len(typed) - 1, _KEEP_DEAD_KEYS, wintypes.HKL(layout)
            )
            if types and typed.value.strip() and typed.value.isprintable():
                return typed.value
        return ""


class WindowsKeys(KeyThread):
    """A hotkey without a window belongs to the thread that registered it, and comes to its queue."""

    def __init__(self, reporter: HotkeyReporter) -> None:
        self._user32 = _user32()
        self._closing = threading.Event()
        super().__init__(reporter)

    def _interrupt(self) -> None:
        # Until the thread has a queue this post is lost, but then it has yet to look at `_closing`.
        self._closing.set()
        if self._thread.is_alive():
            nothing = wintypes.WPARAM(), wintypes.LPARAM()
            self._user32.PostThreadMessageW(self._thread.native_id, _WM_NULL, *nothing)

    def _serve(self) -> None:
        registry = KeyRegistry(_WindowsKeyboard(self._user32), self._reporter)
        try:
            registry.refresh()
            self._reporter.settled.set()
            self._read_until_closed(registry)
        finally:
            registry.unregister()

    def _read_until_closed(self, registry: KeyRegistry) -> None:
        while True:
            for key in self._presses():
                registry.press(key)
            for code in registry.down:
                if self._user32.GetAsyncKeyState(code) >= 0:  # the sign bit is "down"
                    registry.release(code)
            if self._closing.is_set():
                return
            if registry.down:
                self._wait(RELEASE_POLL_SECONDS)
            elif registry.complete:
                self._wait(None)
            else:
                self._wait(RETRY_SECONDS)
                registry.refresh()

    def _presses(self) -> Iterator[NativeKey]:
        message = wintypes.MSG()
        while self._user32.PeekMessageW(ctypes.pointer(message), None, 0, 0, _PM_REMOVE):
            if message.message == _WM_HOTKEY:
                modifiers, code = divmod(message.wParam, 1 << 8)
                yield NativeKey(code, modifiers)

    def _wait(self, seconds: float | None) -> None:
        milliseconds = wintypes.DWORD(_INFINITE if seconds is None else round(seconds * 1000))
        self._user32.MsgWaitForMultipleObjects(0, None, False, milliseconds, _QS_POSTMESSAGE | _QS_HOTKEY)
