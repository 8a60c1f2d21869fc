"""The row for starting at login, which the system keeps and not the settings file."""

from functools import partial

from PySide6.QtGui import QShowEvent

from saywell.app.system.desktop import autostart
from saywell.ui.settings.background_calls import BackgroundCalls
from saywell.ui.settings.controls import CheckBox
from saywell.ui.settings.rows.row import Labelled


class LoginRow(Labelled[CheckBox]):
    def __init__(self, calls: BackgroundCalls) -> None:
        label = "Start Saywell when I log in"
        super().__init__("startAtLogin", label, CheckBox(label), "It starts in the tray.")
        self._calls = calls
        self.control.edited.connect(self._set)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        self._calls.in_order(autostart.is_enabled, self.control.setChecked, self.note.say)

    def _set(self, on: bool) -> None:
        self._calls.in_order(partial(autostart.set_enabled, on), lambda _: self.note.say(""), self.note.say)
        self._read()
