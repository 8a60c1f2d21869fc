"""A button that shows what is chosen, and opens a menu."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStyle, QStyleOptionButton

from saywell.ui.theme import colors
from saywell.ui.widgets import icons
from saywell.ui.widgets.buttons import Button

ARROW_ROOM = 24  # the right padding that the style sheet leaves


class ChoiceButton(Button):
    def __init__(self, name: str, menu_name: str, *, tip: str = "") -> None:
        super().__init__(name, "", tip=tip)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(1)  # a long name is cut short, and does not widen the window
        self._menu = QMenu(self)
        self._menu.setAccessibleName(menu_name)
        self.setMenu(self._menu)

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
