"""Boxes for untrusted text of any length. They read no markup, and never do unbounded work at once."""

import itertools
import math
import re
from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSizePolicy

from saywell.ui.theme import colors
from saywell.ui.widgets.boxes import column, named
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.styled import JoinedText, Passages, TextStyle, join

SLICE_CHARACTERS = 16_000  # what LongText takes in between two turns of the event loop
LONGEST_LINE = 2000  # Qt lays a line out whole, however little of it is on screen

_LINE_PARTS = re.compile(rf"[^\n]{{1,{LONGEST_LINE}}}\n?|\n")


def _character_format(style: TextStyle) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setForeground(QColor(getattr(colors(), style.color)))
    if style is TextStyle.HEADING:
        made.setFontWeight(QFont.Weight.Bold)
    return made


class LongText(QPlainTextEdit):
    """All of a text of any length, in a box that scrolls. Text that grows is only added to."""

    filled = Signal()  # `complete` has become true

    def __init__(self, name: str, label: str, look: str, lines: int = 12) -> None:
        super().__init__()
        self._joined, self._filled, self._lines = JoinedText(), 0, lines
        self._colors = colors()
        named(self, name, label, look)
        self.setReadOnly(True)
        option = self.document().defaultTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        if look == "code":
            option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self.document().setDefaultTextOption(option)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self._keeps_to_end = False
        self.verticalScrollBar().rangeChanged.connect(self._scroll_along)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled_by_user)
        self._filler = QTimer(self, singleShot=True, interval=0)
        self._filler.timeout.connect(self._fill)

    @property
    def complete(self) -> bool:
        return self._filled == len(self._joined.text)

    def show_text(self, text: str | Passages, *, keep_to_end: bool = False) -> None:
        """With `keep_to_end` it scrolls along, unless the user has scrolled up."""
        bar = self.verticalScrollBar()
        self._keeps_to_end = keep_to_end and bar.value() == bar.maximum()
        earlier, self._joined = (
            self._joined,
            join([(TextStyle.PLAIN, text)] if isinstance(text, str) else text),
        )
        if self._joined.extends(earlier):
            self._fill()
        else:
            self._refill()
        self._scroll_along()

    def _scroll_along(self) -> None:
        if self._keeps_to_end:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _scrolled_by_user(self) -> None:
        self._keeps_to_end = False

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._colors != colors():
            self._colors = colors()
            self._refill()
        super().changeEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        """Measured block by block, since Qt's own count of lines is stale for those that it has not drawn."""
        most, height, block = self._lines * self._pitch, 0.0, self.document().firstBlock()
        while block.isValid() and height < most:
            self.blockBoundingRect(block)  # which lays it out
            height += block.layout().boundingRect().height()
            block = block.next()
        return QSize(0, min(most, math.ceil(height)) + self._edges)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 3 * self._pitch + self._edges))

    @property
    def _pitch(self) -> int:
        return math.ceil(QFontMetricsF(self.font()).lineSpacing())

    @property
    def _edges(self) -> int:
        margins = self.contentsMargins()
        return margins.top() + margins.bottom() + 2 * int(self.document().documentMargin()) + 2

    def _refill(self) -> None:
        reading = self.verticalScrollBar().value()
        self.clear()
        self._filled = 0
        self._fill()
        self.verticalScrollBar().setValue(reading)

    def _fill(self) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        parts = self._take_slice(cursor.positionInBlock())
        cursor.beginEditBlock()
        for style, run in itertools.groupby(parts, key=lambda part: part[0]):
            block = QTextBlockFormat()
            if style.background:
                block.setBackground(QColor(getattr(colors(), style.background)))
            cursor.setBlockFormat(block)
            cursor.insertText("".join(text for _, text in run), _character_format(style))
        cursor.endEditBlock()
        if self.complete:
            self.filled.emit()
        else:
            self._filler.start()

    def _take_slice(self, used: int) -> Iterator[tuple[TextStyle, str]]:
        """Each line's style and text, with long lines broken. The last line has `used` characters so far."""
        text = self._joined.text
        for part in _LINE_PARTS.findall(text, self._filled, self._filled + SLICE_CHARACTERS):
            style = self._joined.style_at(self._filled)
            self._filled += len(part)
            yield style, f"\n{part}" if used >= LONGEST_LINE and part != "\n" else part
            used = 0 if part.endswith("\n") else len(part) + (used if used < LONGEST_LINE else 0)


class Fold(QFrame):
    """Text that is folded away, and costs nothing until it is offered and opened."""

    def __init__(self, name: str, look: str = "aside") -> None:
        super().__init__()
        self._name, self._look, self._title = name, look, ""
        self._text: Callable[[], str] = str
        self._button: Button | None = None
        self._body: LongText | None = None
        self._column = column(gap=4)
        self.setLayout(self._column)
        self.hide()

    def offer(self, title: str, text: Callable[[], str]) -> None:
        """With no title, there is nothing to offer."""
        self._text = text
        if title != self._title:
            self._title = title
            self._button = self._button or self._build_button()
            self._button.relabel(title)
            self.setVisible(bool(title))
        if self._body and not self._body.isHidden():
            self._body.show_text(text())

    def _build_button(self) -> Button:
        button = Button(self._name, "", icon="right", look="fold")
        button.setCheckable(True)
        button.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        button.setMinimumWidth(1)  # a long title is cut off, and does not widen the window
        button.toggled.connect(self._open)
        self._column.addWidget(button)
        return button

    def _open(self, opened: bool) -> None:
        if self._button:
            self._button.change_icon("unfolded" if opened else "right")
        if self._body is None:
            self._body = LongText(f"{self._name}Text", self._title, self._look)
            self._body.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self._column.addWidget(self._body)
        self._body.setVisible(opened)
        if opened:
            self._body.show_text(self._text())
