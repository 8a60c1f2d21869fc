"""Which hotkey has which key, and which keys are down: the same on X11, Windows and macOS."""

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
        """Where the present layout has it."""

    def take(self, key: NativeKey) -> str:
        """Returns "", or why it cannot be had, in words for `troubles.refused`."""

    def give_back(self, key: NativeKey) -> None: ...


class KeyRegistry:
    """For one thread only."""

    def __init__(self, bindings: Mapping[Hotkey, Chord], keyboard: Keyboard, report: HotkeyReporter) -> None:
        self._bindings, self._keyboard, self._report = bindings, keyboard, report
        self._places: dict[Hotkey, NativeKey] = {}
        self._taken: dict[NativeKey, Hotkey] = {}
        self._down: dict[int, Hotkey | None] = {}

    @property
    def complete(self) -> bool:
        return len(self._taken) == len(self._bindings)

    @property
    def down(self) -> list[int]:
        """The codes of the keys whose release is awaited."""
        return list(self._down)

    def renew(self) -> None:
        """Take each key that is missing, or that a change of layout has moved."""
        for hotkey, chord in self._bindings.items():
            # A letter stays where it was under a layout that lacks it, such as a Cyrillic one.
            if key := self._keyboard.find(chord):
                self._places[hotkey] = key
        for key, hotkey in list(self._taken.items()):
            if key != self._places[hotkey]:
                self._give_back(key)
        for hotkey in self._bindings:
            if hotkey not in self._taken.values():
                self._report.trouble(hotkey, self._take(hotkey))

    def give_back(self) -> None:
        for key in list(self._taken):
            self._give_back(key)

    def ignore_until_released(self, code: int) -> None:
        self._down.setdefault(code, None)

    def press(self, key: NativeKey) -> None:
        """A key that is down stays with its hotkey, whichever modifiers come and go while it repeats."""
        if key.code not in self._down and (hotkey := self._taken.get(key)):
            self._down[key.code] = hotkey
            self._report.press(hotkey)

    def release(self, code: int) -> None:
        if hotkey := self._down.pop(code, None):
            self._report.release(hotkey)

    def _take(self, hotkey: Hotkey) -> str:
        chord, key = self._bindings[hotkey], self._places.get(hotkey)
        if key is None:
            return messages.refused(hotkey, chord, messages.NO_SUCH_KEY)
        if key in self._taken:  # a German layout has / and 7 on one key
            return messages.bound_twice(hotkey, chord, self._taken[key])
        if reason := self._keyboard.take(key):
            return messages.refused(hotkey, chord, reason)
        self._taken[key] = hotkey
        return ""

    def _give_back(self, key: NativeKey) -> None:
        del self._taken[key]
        self._keyboard.give_back(key)
