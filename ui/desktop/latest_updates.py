"""Carries updates from any thread to Qt's, keeping only the latest of each identity. No Qt here."""

import threading

from saywell.app.conversation.turns import Job, Turn
from saywell.app.conversation.updates import Clear, Draft, Problem, Progress, Update


class LatestUpdates:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._updates: dict[object, Update] = {}

    def put(self, update: Update) -> bool:
        """Returns whether the box was empty, in which case its reader needs waking."""
        with self._lock:
            was_empty = not self._updates
            if isinstance(update, Clear):
                # The next conversation may use the same ids, and must not inherit their places.
                self._updates = {
                    key: kept for key, kept in self._updates.items() if not isinstance(kept, Turn | Job)
                }
            self._updates[_identity(update)] = update
        return was_empty

    def take(self) -> list[Update]:
        """In the order of first appearance."""
        with self._lock:
            updates, self._updates = self._updates, {}
        return list(updates.values())


def _identity(update: Update) -> object:
    match update:
        case Turn(id=key) | Job(id=key):
            return type(update), key
        case Problem(topic=name) | Progress(label=name):
            return type(update), name
        case Draft():
            return object()  # each may add words, so none may replace another
        case _:
            return type(update)
