"""The main window."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from saywell.ui.hotkeys.chord import Chord
from saywell.ui.intents import Intent
from saywell.ui.view import Turn, Update
from saywell.ui.widgets.text import LongText


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self.setWindowTitle("Saywell")
        self._response = LongText("response", "Response", "aside")
        self.setCentralWidget(self._response)

    def draw(self, *updates: Update) -> None:
        for update in updates:
            if isinstance(update, Turn):
                self._response.show_text(update.response)

    def name_hotkey(self, chord: Chord | None) -> None:
        self.setToolTip(f"Hold {chord} to talk" if chord else "")

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
