"""The first-run guide."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from saywell.ui.intents import Intent
from saywell.ui.settings.store import SettingsStore
from saywell.ui.view import Update


class Guide(QWidget):
    finished = Signal()
    recording_keys = Signal(bool)

    def __init__(self, store: SettingsStore, emit: Callable[[Intent], None]) -> None:
        super().__init__()

    def draw(self, *updates: Update) -> None:
        pass
