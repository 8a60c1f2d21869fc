"""Carries updates from any thread to Qt's, a frame's worth at a time, and only the latest of each."""

import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from saywell.app.conversation.turns import Job, Turn
from saywell.app.conversation.updates import Clear, Draft, Problem, Progress, Update


class LatestUpdates:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._updates: dict[object, Update] = {}

    def put(self, update: Update) -> bool:
        """Returns whether it was empty, in which case its reader needs waking."""
        with self._lock:
            was_empty = not self._updates
            if isinstance(update, Clear):
                # The next conversation may use the same ids, and must not inherit their places.
                self._updates = {
                    key: kept for key, kept in self._updates.items() if not isinstance(kept, Turn | Job)
                }
            self._updates[identity(update)] = update
        return was_empty

    def take(self) -> list[Update]:
        """In the order of first appearance."""
        with self._lock:
            updates, self._updates = self._updates, {}
        return list(updates.values())


def identity(update: Update) -> object:
    """An update replaces the last one for which this is equal."""
    match update:
        case Turn(id=key) | Job(id=key):
            return type(update), key
        case Problem(topic=name) | Progress(label=name):
            return type(update), name
        case Draft():
            return object()  # each may add words, so none may replace another
        case _:
            return type(update)


class UpdatePump(QObject):
    _posted = Signal()  # signals are the one part of Qt that another thread may touch

    def __init__(self, draw: Callable[[list[Update]], None], frame_ms: int, parent: QObject) -> None:
        super().__init__(parent)
        self._draw, self._latest = draw, LatestUpdates()
        frame = QTimer(self, singleShot=True, interval=frame_ms)
        frame.timeout.connect(self.deliver)
        self._posted.connect(frame.start, Qt.ConnectionType.QueuedConnection)

    def post(self, update: Update) -> None:
        if self._latest.put(update):
            self._posted.emit()

    def deliver(self) -> None:
        if updates := self._latest.take():
            self._draw(updates)
