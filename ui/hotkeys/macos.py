"""Hotkeys on macOS: Carbon's, which need no permission. All of it runs on the main thread's event loop."""

import contextlib
import ctypes
import functools
from ctypes import c_int32, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p, pointer

from saywell.app.settings.chord import Chord, Modifier
from saywell.app.system.desktop import apple
from saywell.ui.hotkeys import messages
from saywell.ui.hotkeys.registry import KeyRegistry, NativeKey, mask
from saywell.ui.hotkeys.reporter import HotkeyReporter

# From HIToolbox's Events.h and CarbonEvents.h, and CarbonCore's UnicodeUtilities.h.
_MASKS = {Modifier.SUPER: 1 << 8, Modifier.SHIFT: 1 << 9, Modifier.ALT: 1 << 11, Modifier.CTRL: 1 << 12}
_ANY_MODIFIER = sum(_MASKS.values())
_FUNCTION_KEYS = (
    0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D,
    0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40, 0x4F, 0x50, 0x5A,
)  # fmt: skip
_FIXED_KEYS = {f"f{number}": code for number, code in enumerate(_FUNCTION_KEYS, 1)} | {
    "enter": 0x24, "tab": 0x30, "space": 0x31, "backspace": 0x33, "escape": 0x35, "menu": 0x6E,
    "insert": 0x72, "home": 0x73, "pageup": 0x74, "delete": 0x75, "end": 0x77, "pagedown": 0x79,
    "left": 0x7B, "right": 0x7C, "down": 0x7D, "up": 0x7E,
    "print": 0x69, "scrolllock": 0x6B, "pause": 0x71,  # a PC keyboard's three arrive as F13 to F15
}  # fmt: skip
_TYPING_KEYS = range(0x33)  # the main block; the keypad has digits too
_KEYBOARD_CLASS, _DIRECT_OBJECT, _HOT_KEY_ID, _SIGNATURE = map(
    int.from_bytes, (b"keyb", b"----", b"hkid", b"Sayw")
)
_PRESSED, _RELEASED = 5, 6
_EXCLUSIVE = 1  # without it, two programs share a key and neither is told
_NOT_HANDLED, _EXISTS = -9874, -9878
_ACTION_DISPLAY, _NO_DEAD_KEYS = 3, 1
_DELIVER_IMMEDIATELY = 4  # also while Saywell is not the active program


class _HotKeyId(ctypes.Structure):
    _fields_ = (("signature", c_uint32), ("id", c_uint32))


class _EventType(ctypes.Structure):
    _fields_ = (("event_class", c_uint32), ("kind", c_uint32))


_Handler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)
_Observer = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p)
_CARBON: apple.Prototypes = {
    "CopySymbolicHotKeys": (c_int32, c_void_p),
    "GetApplicationEventTarget": (c_void_p,),
    "GetEventKind": (c_uint32, c_void_p),
    "GetEventParameter": (c_int32, c_void_p, c_uint32, c_uint32, c_void_p, c_ulong, c_void_p, c_void_p),
    "InstallEventHandler": (c_int32, c_void_p, _Handler, c_ulong, c_void_p, c_void_p, c_void_p),
    "LMGetKbdType": (c_uint8,),
    "RegisterEventHotKey": (c_int32, c_uint32, c_uint32, _HotKeyId, c_void_p, c_uint32, c_void_p),
    "RemoveEventHandler": (c_int32, c_void_p),
    "TISCopyCurrentASCIICapableKeyboardLayoutInputSource": (c_void_p,),
    "TISGetInputSourceProperty": (c_void_p, c_void_p, c_void_p),
    "UCKeyTranslate": (
        c_int32, c_void_p, c_uint16, c_uint16, c_uint32, c_uint32, c_uint32, c_void_p, c_ulong, c_void_p,
        c_void_p,
    ),
    "UnregisterEventHotKey": (c_int32, c_void_p),
}  # fmt: skip


@functools.cache
def _carbon() -> ctypes.CDLL:
    return apple.framework("Carbon", _CARBON)


class _CarbonKeyboard:
    def __init__(self) -> None:
        self._references: dict[NativeKey, c_void_p] = {}

    def find(self, chord: Chord) -> NativeKey | None:
        code = _FIXED_KEYS[chord.key] if chord.key in _FIXED_KEYS else _layout().get(chord.key)
        return None if code is None else NativeKey(code, mask(chord, _MASKS))

    def register(self, key: NativeKey) -> str:
        if key in _system_shortcuts():  # registering one succeeds all the same
            return messages.TAKEN_BY_MACOS
        carbon, reference = _carbon(), c_void_p()
        name, target = _HotKeyId(_SIGNATURE, key.modifiers | key.code), carbon.GetApplicationEventTarget()
        status = carbon.RegisterEventHotKey(
            key.code, key.modifiers, name, target, _EXCLUSIVE, pointer(reference)
        )
        if status:
            return messages.TAKEN if status == _EXISTS else f"was refused by macOS with error {status}"
        self._references[key] = reference
        return ""

    def unregister(self, key: NativeKey) -> None:
        _carbon().UnregisterEventHotKey(self._references.pop(key))


class MacKeys:
    def __init__(self, reporter: HotkeyReporter) -> None:
        self._registry = KeyRegistry(_CarbonKeyboard(), reporter)
        # macOS keeps only the addresses of these two, so they must be removed before they are freed.
        self._handler = _Handler(self._handle)
        self._observer = _Observer(lambda *_: self._registry.refresh())
        with contextlib.ExitStack() as undo:
            self._install_handler(undo)
            self._observe_layout(undo)
            undo.callback(self._registry.unregister)
            self._registry.refresh()
            self._undo = undo.pop_all()
        reporter.settled.set()

    def close(self) -> None:
        self._undo.close()

    def _install_handler(self, undo: contextlib.ExitStack) -> None:
        carbon, installed = _carbon(), c_void_p()
        kinds = (_EventType * 2)(*(_EventType(_KEYBOARD_CLASS, kind) for kind in (_PRESSED, _RELEASED)))
        target = carbon.GetApplicationEventTarget()
        if status := carbon.InstallEventHandler(target, self._handler, 2, kinds, None, pointer(installed)):
            raise OSError(f"InstallEventHandler returned {status}")
        undo.callback(carbon.RemoveEventHandler, installed)

    def _observe_layout(self, undo: contextlib.ExitStack) -> None:
        core = apple.core_foundation()
        center = core.CFNotificationCenterGetDistributedCenter()
        changed = apple.constant(_carbon(), "kTISNotifySelectedKeyboardInputSourceChanged")
        core.CFNotificationCenterAddObserver(
            center, id(self), self._observer, changed, None, _DELIVER_IMMEDIATELY
        )
        undo.callback(core.CFNotificationCenterRemoveEveryObserver, center, id(self))

    def _handle(self, _next_handler: int, event: int, _data: int) -> int:
        carbon, name = _carbon(), _HotKeyId()
        size = ctypes.sizeof(name)
        carbon.GetEventParameter(event, _DIRECT_OBJECT, _HOT_KEY_ID, None, size, None, pointer(name))
        if name.signature != _SIGNATURE:
            return _NOT_HANDLED
        key = NativeKey(name.id & ~_ANY_MODIFIER, name.id & _ANY_MODIFIER)
        if carbon.GetEventKind(event) == _PRESSED:
            self._registry.press(key)
        else:
            self._registry.release(key.code)
        return 0


def _layout() -> dict[str, int]:
    """The key for each character. A code is a place on the keyboard, and AZERTY moves the letters."""
    carbon, core = _carbon(), apple.core_foundation()
    source = carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource()
    if not source:
        return {}
    codes: dict[str, int] = {}
    layout_data = apple.constant(carbon, "kTISPropertyUnicodeKeyLayoutData")
    if data := carbon.TISGetInputSourceProperty(source, layout_data):
        for modifiers in (0, _MASKS[Modifier.SHIFT]):  # AZERTY's digits need Shift
            for code in _TYPING_KEYS:
                codes.setdefault(_typed_by(NativeKey(code, modifiers), core.CFDataGetBytePtr(data)), code)
    core.CFRelease(source)
    return codes


def _typed_by(key: NativeKey, layout: int) -> str:
    carbon, dead_keys, length, typed = _carbon(), c_uint32(), c_ulong(), (c_uint16 * 4)()
    carbon.UCKeyTranslate(
        layout, key.code, _ACTION_DISPLAY, key.modifiers >> 8, carbon.LMGetKbdType(), _NO_DEAD_KEYS,
        pointer(dead_keys), len(typed), pointer(length), typed,
    )  # fmt: skip
    return "".join(map(chr, typed[: length.value]))


def _system_shortcuts() -> set[NativeKey]:
    """Spotlight, screenshots, the input menu and the rest, as far as they are turned on."""
    copied = c_void_p()
    _carbon().CopySymbolicHotKeys(pointer(copied))
    return {
        NativeKey(shortcut["kHISymbolicHotKeyCode"], shortcut["kHISymbolicHotKeyModifiers"] & _ANY_MODIFIER)
        for shortcut in apple.consume(copied.value) or ()
        if shortcut.get("kHISymbolicHotKeyEnabled")
    }
