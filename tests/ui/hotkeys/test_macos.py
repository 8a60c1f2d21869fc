"""Saywell's side of macOS's hotkeys, against a stand-in for Carbon and Core Foundation.

Each call goes through the prototype that Saywell declares for it, as a call of the real library does.
"""

import ctypes
import plistlib
import struct

import pytest

from saywell.app.system.desktop import apple
from saywell.ui.hotkeys import grab, macos
from tests.rig.desktop.hotkeys import Grabbed

COMMAND, SHIFT, OPTION, CONTROL = 0x100, 0x200, 0x800, 0x1000
SPACE, F9, PRESSED, RELEASED = 0x31, 0x65, 5, 6
QWERTY = {(0x00, 0): "a", (0x0C, 0): "q", (0x12, 0): "1"}
AZERTY = {(0x00, 0): "q", (0x0C, 0): "a", (0x12, 0): "&", (0x12, SHIFT >> 8): "1"}


def write(address, form, *values):
    ctypes.memmove(address, struct.pack(form, *values), struct.calcsize(form))


class Mac:
    def __init__(self):
        self.hotkeys, self.taken, self.layout, self.shortcuts = {}, set(), QWERTY, []
        self.handler = self.observer = None
        self.owned = []  # what Saywell has to release

    def library(self, prototypes):
        functions = {
            name: ctypes.CFUNCTYPE(*types)(getattr(self, name)) for name, types in prototypes.items()
        }
        return type("Library", (), functions)

    def key(self, kind, modifiers, code):
        self._event = kind, self.hotkeys[modifiers | code]
        return self.handler(None, 1, None)

    def choose_layout(self, layout):
        self.layout = layout
        ctypes.CFUNCTYPE(None, *5 * [ctypes.c_void_p])(self.observer)(*5 * [None])

    def _copy(self):
        self.owned.append(1 << 40)
        return self.owned[-1]

    def InstallEventHandler(self, target, handler, count, kinds, data, installed):
        keyboard = 1801812322
        assert struct.unpack("4I", ctypes.string_at(kinds, 8 * count)) == (keyboard, 5, keyboard, 6)
        self.handler = handler
        return 0

    def RemoveEventHandler(self, installed):
        self.handler = None
        return 0

    def RegisterEventHotKey(self, code, modifiers, name, target, options, reference):
        if (modifiers, code) in self.taken:
            return -9878
        self.hotkeys[modifiers | code] = name.signature, name.id
        write(reference, "P", modifiers | code)
        return 0

    def UnregisterEventHotKey(self, reference):
        del self.hotkeys[reference]
        return 0

    def GetEventKind(self, event):
        return self._event[0]

    def GetEventParameter(self, event, name, kind, actual_kind, size, actual_size, data):
        assert (name, kind, size) == (757935405, 1751869796, 8)
        write(data, "2I", *self._event[1])
        return 0

    def UCKeyTranslate(self, layout, code, action, modifiers, keyboard, options, dead, size, length, typed):
        if character := self.layout.get((code, modifiers)):
            write(typed, "H", ord(character))
            write(length, "L", 1)
        return 0

    def CopySymbolicHotKeys(self, copied):
        write(copied, "P", self._copy())
        return 0

    def CFPropertyListCreateData(self, *_):
        self._data = ctypes.create_string_buffer(plistlib.dumps(self.shortcuts, fmt=plistlib.FMT_BINARY))
        return self._copy()

    def CFDataGetBytePtr(self, data):
        return ctypes.addressof(self._data) if data in self.owned else 1

    def CFDataGetLength(self, data):
        return len(self._data) - 1

    def CFRelease(self, copied):
        self.owned.remove(copied)

    def CFNotificationCenterAddObserver(self, center, who, observer, *_):
        self.observer = observer

    def CFNotificationCenterRemoveEveryObserver(self, *_):
        self.observer = None

    def _anything(self, *_):
        return 1

    TISCopyCurrentASCIICapableKeyboardLayoutInputSource = _copy
    GetApplicationEventTarget = LMGetKbdType = TISGetInputSourceProperty = _anything
    CFNotificationCenterGetDistributedCenter = _anything


@pytest.fixture
def mac(monkeypatch):
    mac = Mac()
    carbon, core = mac.library(macos._CARBON), mac.library(apple._CORE_FOUNDATION)
    monkeypatch.setattr(macos, "_carbon", lambda: carbon)
    monkeypatch.setattr(apple, "core_foundation", lambda: core)
    monkeypatch.setattr(apple, "constant", lambda library, name: ctypes.c_void_p(1))
    monkeypatch.setattr(grab, "_backend", lambda reporter, _: macos.MacKeys(reporter))
    yield mac
    assert not any((mac.hotkeys, mac.handler, mac.observer, mac.owned))


def test_presses_and_releases_are_told_and_another_librarys_hotkey_is_left_to_it(mac):
    with Grabbed(talk="ctrl+shift+space", stop="cmd+f9") as keys:
        mac.hotkeys[F9] = 1234, COMMAND | F9
        assert mac.key(PRESSED, 0, F9) == -9874
        del mac.hotkeys[F9]
        mac.key(PRESSED, CONTROL | SHIFT, SPACE)
        mac.key(PRESSED, COMMAND, F9)
        mac.key(RELEASED, COMMAND, F9)
        keys.close()
        keys.hears("talk down", "stop down", "stop up", "talk up")


def test_a_chord_of_the_system_or_of_another_program_is_reported(mac):
    names = "kHISymbolicHotKeyCode", "kHISymbolicHotKeyModifiers", "kHISymbolicHotKeyEnabled"
    for shortcut in ((SPACE, CONTROL | OPTION, True), (SPACE, COMMAND, False)):
        mac.shortcuts.append(dict(zip(names, shortcut, strict=True)))
    mac.taken.add((0, F9))
    with Grabbed(talk="ctrl+option+space", listen="cmd+space", stop="f9", read_full="f24") as keys:
        assert "one of macOS's own" in keys.trouble("talk")
        assert "taken by another program" in keys.trouble("stop")
        assert "this keyboard layout lacks" in keys.trouble("read_full")
        assert list(mac.hotkeys) == [COMMAND | SPACE]


def test_a_chord_follows_its_letter_to_another_layout(mac):
    with Grabbed(talk="ctrl+a", stop="ctrl+q", listen="ctrl+1") as keys:
        mac.key(PRESSED, CONTROL, 0x00)
        mac.key(RELEASED, CONTROL, 0x00)
        mac.choose_layout(AZERTY)
        mac.key(PRESSED, CONTROL, 0x00)
        mac.key(RELEASED, CONTROL, 0x00)
        keys.hears("talk down", "talk up", "stop down", "stop up")
        assert len(mac.hotkeys) == 3


def test_a_fault_while_taking_the_keys_is_reported_and_leaves_nothing_behind(mac, monkeypatch):
    monkeypatch.setattr(macos, "_layout", None)
    with Grabbed(talk="f9", stop="ctrl+a") as keys:
        assert "The hotkeys failed" in keys.trouble("talk")
