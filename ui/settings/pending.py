"""Which changes are written at once, and which are held. It blocks, and is for one thread. No Qt here."""

from dataclasses import replace
from enum import Enum, auto

from saywell.app.ports.settings_store import Changes, Key, Review, SettingsStore, Snapshot

NOTHING_TO_ASK = Review()


class Asking(Enum):
    """Which changes wait for the user's word."""

    AS_NEEDED = auto()
    NOT_FOR_DOWNLOADS = auto()  # in the guide, where nothing is fetched until it has been announced
    ALWAYS = auto()


class Pending:
    """A change is held while it lacks something, or until the user has accepted what it brings.

    Each method that may write says whether it did.
    """

    def __init__(self, store: SettingsStore, asking: Asking) -> None:
        self._store, self._asking = store, asking
        self.held: Changes = ()

    def look(self) -> tuple[Snapshot, Review]:
        return self._store.read(self.held), self._store.review(self.held) if self.held else NOTHING_TO_ASK

    def propose(self, changes: Changes) -> bool:
        apart = not {_section(key) for key, _ in changes} & {_section(key) for key, _ in self.held}
        names_agent = any(key[-1] in ("agent", "narrator", "cleanup", "colleague") for key, _ in changes)
        if self.held and apart and not names_agent and self._write_unasked(changes):
            return True
        together = (*self.held, *changes)
        written = self._write_unasked(together)
        self.held = () if written else together
        return written

    def accept(self, seen: Review) -> bool:
        """Unless the file has changed meanwhile, so that there is something else to accept."""
        now = self._store.review(self.held)
        if now.missing or now.cautions != seen.cautions:
            return False
        self._store.write(self.held)
        self.held = ()
        return True

    def discard(self) -> bool:
        self.held = ()
        return False

    def _write_unasked(self, changes: Changes) -> bool:
        review = self._store.review(changes)
        if self._asking is Asking.NOT_FOR_DOWNLOADS:
            review = replace(review, downloads=())
        if review != NOTHING_TO_ASK or self._asking is Asking.ALWAYS:
            return False
        self._store.write(changes)
        return True


def _section(key: Key) -> Key:
    return key[:2] if key[0] == "agents" else key[:1]
