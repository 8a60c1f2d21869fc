"""Brings updates from any thread to Qt's, a frame's worth at a time."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from saywell.app.conversation.updates import Update
from saywell.ui.desktop.latest_updates import LatestUpdates


class UpdatePump(QObject):
    _posted = Signal()  # signals are the one part of Qt that another thread may touch

    def __init__(self, draw: Callable[[list[Update]], None], frame_ms: int, parent: QObject) -> None:
        super().__init__(parent)
        self._draw, self._mailbox = draw, LatestUpdates()
        frame = QTimer(self, singleShot=True, interval=frame_ms)
        frame.timeout.connect(self.deliver)
        self._posted.connect(frame.start, Qt.ConnectionType.QueuedConnection)

    def post(self, update: Update) -> None:
        if self._mailbox.put(update):
            self._posted.emit()

    def deliver(self) -> None:
        if updates := self._mailbox.take():
            self._draw(updates)
