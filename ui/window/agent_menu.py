"""The agent's name, as a menu of the agents that can be switched to."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStyle, QStyleOptionButton

from saywell.app.conversation.intents import Intent, SwitchAgent
from saywell.app.conversation.updates import AgentInfo
from saywell.ui.theme import colors
from saywell.ui.widgets import icons
from saywell.ui.widgets.buttons import Button
from saywell.ui.window.actions import checked_by_status
from saywell.ui.wording import preview

LABEL_CHARACTERS = 60  # a menu is as wide as its longest label
ARROW_ROOM = 24  # the right padding that the style sheet leaves


class AgentMenu(Button):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__("agentMenu", "", tip="Switch to another agent")
        self._emit = emit
        self._current = ""
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(1)  # a long name is cut short, and does not widen the window
        self._menu = QMenu(self)
        self._menu.setAccessibleName("Agents")
        self._menu.triggered.connect(self._choose)
        self.setMenu(self._menu)

    def show_agent(self, info: AgentInfo) -> None:
        self._current = info.name
        self.relabel(preview(info.agent, LABEL_CHARACTERS))
        self._menu.clear()
        for name, label in info.agents:
            action = self._menu.addAction(preview(label or name, LABEL_CHARACTERS).replace("&", "&&"))
            checked_by_status(action).setData(name)
            action.setChecked(name == info.name)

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

    def _choose(self, action: QAction) -> None:
        if action.data() != self._current:
            self._emit(SwitchAgent(action.data()))
