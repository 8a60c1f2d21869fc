"""Saywell's side of Windows's hotkeys, against a stand-in for user32 that follows its documentation."""

import queue
import threading

import pytest

from saywell.ui.hotkeys import grab, windows
from tests.rig.desktop.hotkeys import Grabbed

ALT, CTRL, SHIFT, WIN, NO_REPEAT = 1, 2, 4, 8, 0x4000
SPACE, BREAK, F9, L = 0x20, 0x03, 0x78, 0x4C
ENGLISH, POLISH = 0x04090409, 0x04150415


class User32:
    def __init__(self):
        self.hotkeys, self.taken, self.down, self.layouts = {}, set(), set(), [ENGLISH]
        self._messages, self._posted = queue.Queue(), threading.Semaphore(0)

    def press(self, modifiers, key):
        self.down.add(key)
        for name, (_, chord) in list(self.hotkeys.items()):
            if chord == (modifiers | NO_REPEAT, key):
                self._post(0x0312, name)

    def _post(self, message, parameter):
        self._messages.put((message, parameter))
        self._posted.release()

    def RegisterHotKey(self, window, name, modifiers, key):
        assert 0 <= name <= 0xBFFF
        if (modifiers & ~NO_REPEAT, key) in self.taken:
            return 0
        self.hotkeys[name] = threading.get_native_id(), (modifiers, key)
        return 1

    def UnregisterHotKey(self, window, name):
        if self.hotkeys[name][0] == threading.get_native_id():
            del self.hotkeys[name]

    def GetAsyncKeyState(self, key):
        return -0x8000 if key in self.down else 1  # the low bit says that it has been down

    def MsgWaitForMultipleObjects(self, count, handles, wait_for_all, milliseconds, kinds):
        self._posted.acquire(timeout=milliseconds.value / 1000)

    def PeekMessageW(self, message, window, first, last, remove):
        if self._messages.empty():
            return 0
        message.contents.message, message.contents.wParam = self._messages.get()
        return 1

    def PostThreadMessageW(self, thread, message, parameter, _):
        self._post(message, parameter.value)

    def VkKeyScanW(self, character):
        return {"/": 0x137}.get(character, -1)  # Shift+7, as in German

    def GetKeyboardLayoutList(self, size, layouts):
        if layouts:
            layouts[:] = self.layouts
        return len(self.layouts)

    def ToUnicodeEx(self, key, scan_code, state, typed, size, flags, layout):
        if layout.value == POLISH and state[0x11] and state[0x12]:
            typed.value = {L: "Ł" if state[0x10] else "ł", SPACE: " "}.get(key, "")
        return len(typed.value)


@pytest.fixture
def user32(monkeypatch):
    user32 = User32()
    monkeypatch.setattr(windows, "_user32", lambda: user32)
    monkeypatch.setattr(windows, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(grab, "_backend", lambda reporter, _: windows.WindowsKeys(reporter))
    yield user32
    assert not user32.hotkeys


def test_a_hold_lasts_until_its_key_is_up(user32):
    with Grabbed(talk="ctrl+alt+space", stop="win+f9") as keys:
        user32.press(CTRL | ALT, SPACE)
        user32.press(WIN, F9)
        keys.hears("talk down", "stop down")
        user32.down.remove(F9)
        keys.hears("stop up")
        keys.close()
        keys.hears("talk up")


def test_keys_are_found_where_windows_has_them(user32):
    with Grabbed(talk="ctrl+pause", listen="ctrl+/", stop="shift+f24", read_full="ctrl+[") as keys:
        registered = {(modifiers - NO_REPEAT, key) for _, (modifiers, key) in user32.hotkeys.values()}
        assert registered == {(CTRL, BREAK), (CTRL, ord("7")), (SHIFT, 0x87)}
        assert "this keyboard layout lacks" in keys.trouble("read_full")


def test_a_chord_that_is_taken_is_reported_until_it_is_free(user32):
    user32.taken.add((0, F9))
    with Grabbed(talk="f9") as keys:
        assert "taken by another program" in keys.trouble("talk")
        user32.taken.clear()
        keys.recovers()


def test_a_letter_that_is_typed_with_alt_gr_is_left_to_the_keyboard(user32):
    user32.layouts.append(POLISH)
    with Grabbed(talk="ctrl+alt+space", listen="ctrl+alt+shift+l", stop="ctrl+alt+win+l") as keys:
        assert list(keys.troubles) == ["listen"]
        assert "types Ł on one of your keyboard layouts" in keys.trouble("listen")
