"""The icon in the panel: the state, the switches, and the way back to the window."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from saywell.app.conversation.intents import Flip, Intent, Stop, Switch
from saywell.app.conversation.updates import Status
from saywell.ui import wording
from saywell.ui.desktop.state_icons import status_icon
from saywell.ui.widgets.boxes import named
from saywell.ui.window.actions import SWITCHES, MenuAction, asking

_SWITCHES = (Switch.LISTEN, Switch.SPEAK, Switch.MUTE, Switch.DO_NOT_DISTURB)


class Tray(QObject):
    clicked = Signal()
    show_asked = Signal()
    settings_asked = Signal()
    quit_asked = Signal()

    def __init__(self, emit: Callable[[Intent], None], parent: QObject) -> None:
        super().__init__(parent)
        self.icon: QSystemTrayIcon | None = None
        self._status = Status()
        # Not the window's actions, whose shortcuts would be shown here and would not work.
        self.menu = named(QMenu(), "trayMenu", "Saywell")
        self.menu.addAction("Show Saywell").triggered.connect(self.show_asked)
        self.menu.addSeparator()
        self._switches = {switch: asking(self.menu.addAction(SWITCHES[switch].label)) for switch in _SWITCHES}
        for switch, action in self._switches.items():
            action.triggered.connect(lambda _=False, switch=switch: emit(Flip(switch)))
        self.menu.addSeparator()
        self._stop = self.menu.addAction(MenuAction.STOP.label)
        self._stop.triggered.connect(lambda: emit(Stop()))
        self.menu.addSeparator()
        self.menu.addAction(MenuAction.SETTINGS.label).triggered.connect(self.settings_asked)
        self.menu.addAction(MenuAction.QUIT.label).triggered.connect(self.quit_asked)

    def appear(self) -> bool:
        """Returns whether there is a tray. Qt picks a protocol once, so no icon is made before then."""
        if not QSystemTrayIcon.isSystemTrayAvailable():
            return False
        if self.icon is None:
            self.icon = QSystemTrayIcon(self)
            self.icon.setContextMenu(self.menu)
            self.icon.activated.connect(self._activated)
            self.icon.messageClicked.connect(self.show_asked)
            self.show_status(self._status)
            self.icon.show()
        return True

    def close(self) -> None:
        if self.icon:
            self.icon.hide()

    def show_status(self, status: Status) -> None:
        self._status = status
        for switch, action in self._switches.items():
            action.setChecked(switch in status.switches)
        self._stop.setEnabled(status.can_stop)
        if self.icon:
            # Each change crosses the session bus, and makes some panels blink.
            if (picture := status_icon(status)).cacheKey() != self.icon.icon().cacheKey():
                self.icon.setIcon(picture)
            if (tip := f"Saywell: {wording.glance(status)}") != self.icon.toolTip():
                self.icon.setToolTip(tip)

    def say(self, title: str, text: str) -> None:
        if self.icon:
            self.icon.showMessage(title, text, self.icon.icon())

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.clicked.emit()  # on macOS that click opens the menu
