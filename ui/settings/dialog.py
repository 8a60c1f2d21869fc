"""The settings dialog."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from saywell.ui.intents import Intent
from saywell.ui.settings.store import SettingsStore
from saywell.ui.view import Update


class SettingsDialog(QDialog):
    recording_keys = Signal(bool)

    def __init__(self, store: SettingsStore, emit: Callable[[Intent], None], parent: QWidget | None) -> None:
        super().__init__(parent)

    def draw(self, *updates: Update) -> None:
        pass
