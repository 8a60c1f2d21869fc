"""What every desktop's hotkeys tell the app, with the promises that are the same on all of them."""

import threading
from collections.abc import Callable

from saywell.app.conversation.intents import Hotkey


class HotkeyReporter:
    """Passes on changes only: one press and one release a hold, a trouble once, and nothing after `close`.

    Safe from any thread. The callbacks run on that thread, one at a time, and must not wait for another.
    """

    def __init__(
        self,
        pressed: Callable[[Hotkey, bool], None],
        trouble: Callable[[Hotkey, str], None],
        named: Callable[[Hotkey, str], None],
    ) -> None:
        self._pressed, self._trouble, self._named = pressed, trouble, named
        self._lock = threading.RLock()
        self._held: set[Hotkey] = set()
        self._troubles: dict[Hotkey, str] = {}
        self._closed = False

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
