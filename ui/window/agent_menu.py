"""The agent's name, as a menu of whom to switch to and of what to do with the project in front."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStyle, QStyleOptionButton

from saywell.app.conversation.intents import Intent, SwitchAgent
from saywell.app.conversation.updates import AgentInfo
from saywell.ui.theme import colors
from saywell.ui.widgets import icons
from saywell.ui.widgets.buttons import Button
from saywell.ui.window.actions import MenuAction, MenuActions, checked_by_status
from saywell.ui.window.conversations.projects import LABEL_CHARACTERS, ProjectCommands, menu_text
from saywell.ui.wording import preview

ARROW_ROOM = 24  # the right padding that the style sheet leaves


class AgentMenu(Button):
    def __init__(
        self, emit: Callable[[Intent], None], actions: MenuActions, projects: ProjectCommands
    ) -> None:
        super().__init__("agentMenu", "", tip="Switch to another project or agent")
        self._emit, self._actions, self._projects = emit, actions, projects
        self._info = AgentInfo("")
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(1)  # a long name is cut short, and does not widen the window
        self._menu = QMenu(self)
        self._menu.setAccessibleName("Agents")
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)

    def show_agent(self, info: AgentInfo) -> None:
        self._info = info
        self.relabel(preview(info.agent, LABEL_CHARACTERS))
        if not self._menu.isVisible():
            self._fill()

    def _fill(self) -> None:
        self._menu.clear()
        for submenu in self._menu.findChildren(QMenu):
            submenu.deleteLater()
        for name, label in self._info.agents:
            action = self._menu.addAction(menu_text(label or name), partial(self._choose, name))
            checked_by_status(action).setChecked(name == self._info.name)
        self._menu.addSeparator()
        self._menu.addAction(self._actions[MenuAction.OPEN])
        listed = self._projects.listed
        if (front := listed.heading(listed.front)) and front.kind.is_project:
            self._projects.add_actions(self._menu, front)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A plain button can neither end in an ellipsis nor put its icon after its words."""
        option = QStyleOptionButton()
        self.initStyleOption(option)
        option.features &= ~QStyleOptionButton.ButtonFeature.HasMenu
        room = self.style().subElementRect(QStyle.SubElement.SE_PushButtonContents, option, self).width()
        option.text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, room, Qt.TextFlag.TextShowMnemonic
        )
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            arrow = QRect(self.width() - ARROW_ROOM, 0, icons.SIZE, self.height())
            icons.icon("unfolded", colors().muted).paint(painter, arrow)

    def _choose(self, name: str) -> None:
        if name != self._info.name:
            self._emit(SwitchAgent(name))
