"""What the window hears of its hotkeys."""

import queue

from saywell.app.conversation.intents import Hotkey
from saywell.app.settings.chord import parse_chord
from saywell.ui.hotkeys.grab import grab
from tests.rig.app import PATIENCE, until


def bindings(**chords):
    return {Hotkey(hotkey): parse_chord(chord) for hotkey, chord in chords.items()}


class Grabbed:
    """By its end, the test must have heard every press and release."""

    def __init__(self, **chords):
        self._keys, self.troubles, self.names = queue.Queue(), {}, {}
        self._grab = grab(bindings(**chords), self._pressed, self._trouble, self.names.__setitem__)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.close()
        assert failure or self._keys.empty(), list(self._keys.queue)

    def close(self):
        self._grab.close()

    def hears(self, *expected):
        assert tuple(self._keys.get(timeout=PATIENCE) for _ in expected) == expected

    def trouble(self, hotkey):
        return until(lambda: self.troubles.get(hotkey), f"trouble with {hotkey}")

    def recovers(self):
        until(lambda: not self.troubles, "the end of the trouble")

    def _pressed(self, hotkey, down):
        self._keys.put(f"{hotkey} {'down' if down else 'up'}")

    def _trouble(self, hotkey, message):
        if message:
            self.troubles[hotkey] = message
        else:
            del self.troubles[hotkey]
