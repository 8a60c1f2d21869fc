"""Helpers that build rows, columns and frames."""

from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Margins = tuple[int, int, int, int]  # left, top, right, bottom
LayoutItem = QWidget | QLayout | None  # None is a stretch
TOP = Qt.AlignmentFlag.AlignTop
NO_MARGINS = (0, 0, 0, 0)


def row(*items: LayoutItem, gap: int = 8, margins: Margins = NO_MARGINS) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margins)


def column(*items: LayoutItem, gap: int = 8, margins: Margins = NO_MARGINS) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margins)


def hanging(*items: QWidget, gap: int = 8, margins: Margins = NO_MARGINS) -> QBoxLayout:
    """A row whose items line up at the top, however tall one of them grows."""
    box = row(*items, gap=gap, margins=margins)
    for item in items:
        box.setAlignment(item, TOP)
    return box


def _box(
    direction: QBoxLayout.Direction, items: tuple[LayoutItem, ...], gap: int, margins: Margins
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*margins)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def stack(box: QBoxLayout, stacked: bool) -> None:
    box.setDirection(QBoxLayout.Direction.TopToBottom if stacked else QBoxLayout.Direction.LeftToRight)


def frame(layout: QLayout, look: str = "", name: str = "") -> QFrame:
    made = QFrame()
    made.setObjectName(name)
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def rule() -> QFrame:
    line = frame(row(), "rule")
    line.setFixedHeight(1)
    return line


def named(widget: Widget, name: str, label: str, look: str = "") -> Widget:
    """`name` is for the style sheet and tests, `label` for screen readers, and `look` picks a style."""
    widget.setObjectName(name)
    widget.setAccessibleName(label)
    widget.setProperty("look", look)
    return widget


def restyle(widget: QWidget, **properties: str | bool) -> None:
    """Qt does not notice by itself when a property that the style sheet selects on changes."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def discard(widget: QWidget, box: QLayout | None = None) -> None:
    """Given its box, it leaves that at once, and does not count in the place of what is inserted next."""
    if box is not None:
        box.removeWidget(widget)
    widget.hide()
    widget.deleteLater()


def keep_scroll_bar(area: QAbstractScrollArea, name: str) -> None:
    """A bar that came and went would change the width, so this one only turns invisible."""
    bar = area.verticalScrollBar()
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar.setAccessibleName(name)
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))


class ScrollColumn(QScrollArea):
    """A column that is as tall as what it holds, and scrolls when it is given less room than that."""

    def __init__(self, name: str, gap: int, tallest: int | None = None) -> None:
        super().__init__()
        self.items = column(gap=gap)
        self._content = frame(column(self.items, None, gap=0), "clear")
        self.setWidget(self._content)
        self.setWidgetResizable(True)
        self.setAccessibleName(name)
        self.verticalScrollBar().setAccessibleName(f"Scroll: {name}")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        if tallest:
            self.setMaximumHeight(tallest)

    def sizeHint(self) -> QSize:
        return QSize(0, self._content.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 2 * self.fontMetrics().height()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().eventFilter(watched, event)
