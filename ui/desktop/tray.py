"""The icon in the panel: the state, the switches, and the way back to the window."""

import sys

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.updates import Status
from saywell.ui import wording
from saywell.ui.desktop.state_icons import status_icon
from saywell.ui.widgets.boxes import named
from saywell.ui.window.actions import SWITCHES, MenuAction, MenuActions, checked_by_status
from saywell.ui.window.conversations.projects import ProjectCommands

_SWITCHES = (Switch.LISTEN, Switch.SPEAK, Switch.MUTE, Switch.DO_NOT_DISTURB)


class Tray(QObject):
    clicked = Signal()
    show_asked = Signal()

    def __init__(self, actions: MenuActions, projects: ProjectCommands) -> None:
        super().__init__(actions)
        self.icon: QSystemTrayIcon | None = None
        self._status = Status()
        self.menu = named(QMenu(), "trayMenu", "Saywell")
        self.menu.addAction("Show Saywell").triggered.connect(self.show_asked)
        self._projects, self._project_menu = projects, self.menu.addMenu("Projects")
        projects.changed.connect(self._list_projects)
        self._list_projects()
        self.menu.addSeparator()

        def add(action: MenuAction) -> QAction:
            """A copy of the window's action, whose shortcut would be shown here and would not work."""
            return self.menu.addAction(action.label, actions[action].trigger)

        self._switches = {switch: checked_by_status(add(SWITCHES[switch])) for switch in _SWITCHES}
        self.menu.addSeparator()
        self._stop = add(MenuAction.STOP)
        self.menu.addSeparator()
        add(MenuAction.SETTINGS)
        add(MenuAction.QUIT)

    def _list_projects(self) -> None:
        self._project_menu.clear()
        self._project_menu.addAction(MenuAction.OPEN.label, self._projects.pick)
        self._projects.add_projects(self._project_menu)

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
            if (tip := f"Saywell: {wording.tray_tooltip(status)}") != self.icon.toolTip():
                self.icon.setToolTip(tip)

    def show_message(self, title: str, text: str) -> None:
        if self.icon:
            self.icon.showMessage(title, text, self.icon.icon())

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.clicked.emit()  # on macOS that click opens the menu
