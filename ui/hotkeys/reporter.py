"""Passes on what a hotkey backend reports, with the guarantees that hold on every desktop."""

import logging
import threading
from collections.abc import Callable, Mapping

from saywell.app.conversation.intents import Hotkey
from saywell.app.settings.chord import Chord
from saywell.ui.hotkeys import messages

log = logging.getLogger(__name__)


class HotkeyReporter:
    """Passes on changes only: one press and one release a hold, a trouble once, and nothing after `close`.

    Safe from any thread. The callbacks run on that thread, one at a time, and must not wait for another.
    """

    def __init__(
        self,
        bindings: Mapping[Hotkey, Chord],
        pressed: Callable[[Hotkey, bool], None],
        trouble: Callable[[Hotkey, str], None],
        named: Callable[[Hotkey, str], None],
    ) -> None:
        self._pressed, self._trouble, self._named = pressed, trouble, named
        self._lock = threading.RLock()
        self._held: set[Hotkey] = set()
        self._troubles: dict[Hotkey, str] = {}
        self._closed = False
        self.settled = threading.Event()  # each key has been taken, refused, or put to the user
        # A chord that is bound twice goes to the hotkey that comes first, so talking always keeps its own.
        owners: dict[Chord, Hotkey] = {}
        for hotkey in Hotkey:
            if (chord := bindings.get(hotkey)) and (first := owners.setdefault(chord, hotkey)) is not hotkey:
                self.trouble(hotkey, messages.bound_twice(hotkey, chord, first))
        self.bindings = {hotkey: chord for chord, hotkey in owners.items()}

    def press(self, hotkey: Hotkey) -> None:
        with self._lock:
            if not self._closed and hotkey not in self._held:
                self._held.add(hotkey)
                self._pressed(hotkey, True)

    def release(self, hotkey: Hotkey) -> None:
        with self._lock:
            if hotkey in self._held:
                self._held.remove(hotkey)
                self._pressed(hotkey, False)

    def trouble(self, hotkey: Hotkey, message: str) -> None:
        """An empty message says that the key works. One that does not work is no longer held."""
        with self._lock:
            if message:
                self.release(hotkey)
            if not self._closed and message != self._troubles.get(hotkey, ""):
                self._troubles[hotkey] = message
                self._trouble(hotkey, message)

    def trouble_for_all(self, message: str) -> None:
        for hotkey in self.bindings:
            self.trouble(hotkey, message)
        self.settled.set()

    def crashed(self, error: Exception) -> None:
        log.error("The hotkeys failed", exc_info=error)
        self.trouble_for_all(messages.FAILED)

    def name(self, hotkey: Hotkey, keys: str) -> None:
        with self._lock:
            if not self._closed:
                self._named(hotkey, keys)

    def close(self) -> None:
        with self._lock:
            for hotkey in Hotkey:
                self.release(hotkey)
                self.trouble(hotkey, "")
            self._closed = True
