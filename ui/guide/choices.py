"""One choice among a few, each with a line about it."""

from collections.abc import Callable

from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QFrame, QRadioButton, QWidget

from saywell.ui.settings.rows.row import CHECK_INDENT
from saywell.ui.widgets.boxes import column
from saywell.ui.widgets.text import prose


class Choices(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QRadioButton] = {}
        self._below: dict[str, QBoxLayout] = {}
        self._group, self._column = QButtonGroup(self), column(gap=10)
        self.setLayout(self._column)

    def add(self, name: str, label: str, hint: str, choose: Callable[[], object]) -> None:
        """`choose` is called when the user picks it, and not when `show_chosen` does."""
        button = self.buttons[name] = QRadioButton(label.replace("&", "&&"))
        button.setObjectName(f"choose-{name}")
        button.setAccessibleName(label)
        button.setAccessibleDescription(hint)
        button.toggled.connect(lambda on: choose() if on else None)
        self._group.addButton(button)
        self._below[name] = column(prose(hint), margins=(CHECK_INDENT, 0, 0, 0))
        self._column.addLayout(column(button, self._below[name], gap=1))

    def show_under(self, name: str, details: QWidget) -> None:
        for below in self._below.values():
            below.removeWidget(details)
        self._below[name].addWidget(details)
        details.show()

    def show_chosen(self, name: str) -> None:
        if button := self.buttons.get(name):
            button.blockSignals(True)
            button.setChecked(True)
            button.blockSignals(False)
