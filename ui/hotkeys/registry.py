"""Tracks which hotkey has which key, and which keys are down: the same on X11, Windows and macOS."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from saywell.app.conversation.intents import Hotkey
from saywell.app.settings.chord import Chord, Modifier
from saywell.ui.hotkeys import messages
from saywell.ui.hotkeys.reporter import HotkeyReporter

RETRY_SECONDS = 3.0  # no system tells when a program gives a key back; asked only while one is missing


@dataclass(frozen=True, slots=True)
class NativeKey:
    """A chord in the system's own numbers."""

    code: int
    modifiers: int


def mask(chord: Chord, bits: Mapping[Modifier, int]) -> int:
    return sum(bits[modifier] for modifier in chord.modifiers)


class Keyboard(Protocol):
    def find(self, chord: Chord) -> NativeKey | None:
        """The chord's key in the present layout."""

    def register(self, key: NativeKey) -> str:
        """Returns "", or why it cannot be had, in words for `messages.refused`."""

    def unregister(self, key: NativeKey) -> None: ...


class KeyRegistry:
    """For one thread only."""

    def __init__(self, keyboard: Keyboard, reporter: HotkeyReporter) -> None:
        self._bindings, self._keyboard, self._reporter = reporter.bindings, keyboard, reporter
        self._keys: dict[Hotkey, NativeKey] = {}
        self._registered: dict[NativeKey, Hotkey] = {}
        self._down: dict[int, Hotkey | None] = {}

    @property
    def complete(self) -> bool:
        return len(self._registered) == len(self._bindings)

    @property
    def down(self) -> list[int]:
        """The codes of the keys whose release is awaited."""
        return list(self._down)

    def refresh(self) -> None:
        """Register each key that is missing, or that a change of layout has moved."""
        for hotkey, chord in self._bindings.items():
            # A letter stays where it was under a layout that lacks it, such as a Cyrillic one.
            if key := self._keyboard.find(chord):
                self._keys[hotkey] = key
        for key, hotkey in list(self._registered.items()):
            if key != self._keys[hotkey]:
                self._unregister(key)
        for hotkey in self._bindings:
            if hotkey not in self._registered.values():
                self._reporter.trouble(hotkey, self._register(hotkey))

    def unregister(self) -> None:
        for key in list(self._registered):
            self._unregister(key)

    def ignore_until_released(self, code: int) -> None:
        self._down.setdefault(code, None)

    def press(self, key: NativeKey) -> None:
        """A key that is down stays with its hotkey, whichever modifiers come and go while it repeats."""
        if key.code not in self._down and (hotkey := self._registered.get(key)):
            self._down[key.code] = hotkey
            self._reporter.press(hotkey)

    def release(self, code: int) -> None:
        if hotkey := self._down.pop(code, None):
            self._reporter.release(hotkey)

    def _register(self, hotkey: Hotkey) -> str:
        chord, key = self._bindings[hotkey], self._keys.get(hotkey)
        if key is None:
            return messages.refused(hotkey, chord, messages.NO_SUCH_KEY)
        if key in self._registered:  # a German layout has / and 7 on one key
            return messages.bound_twice(hotkey, chord, self._registered[key])
        if reason := self._keyboard.register(key):
            return messages.refused(hotkey, chord, reason)
        self._registered[key] = hotkey
        return ""

    def _unregister(self, key: NativeKey) -> None:
        del self._registered[key]
        self._keyboard.unregister(key)
