"""Widgets for untrusted text. None of them reads markup, and none does unbounded work at once."""

import functools
import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QEvent, QRect, QSize, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QLabel, QPlainTextEdit, QSizePolicy, QTextBrowser, QTextEdit

from saywell.ui.theme import colors, paragraph
from saywell.ui.widgets.boxes import column, named
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.diff import JoinedText, Passages, join
from saywell.ui.wording import clipped, preview, tooltip, utf16_length

LINE_CHARACTERS = 500  # more than one line of any screen holds
TEXT_CHARACTERS = 6000  # laid out in a few milliseconds; longer text belongs in LongText
SLICE_CHARACTERS = 16_000  # what LongText takes in between two turns of the event loop
LONGEST_LINE = 2000  # Qt lays a line out whole, however little of it is on screen

_SCROLL_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_LINE_PARTS = re.compile(rf"[^\n]{{1,{LONGEST_LINE}}}\n?|\n")


def wrapped(
    text: str, font: QFont, width: int, formats: Sequence[QTextLayout.FormatRange] = ()
) -> QTextLayout:
    """Broken into lines, for a widget that paints only some of them."""
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout = QTextLayout(text, font)
    layout.setTextOption(wrapping)
    layout.setFormats(formats)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    return layout


class Label(QLabel):
    """A few words, never read as markup."""

    def __init__(self, text: str = "", look: str = "", name: str = "", tone: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName(name)
        self.setProperty("look", look)
        self.setProperty("tone", tone)
        self.setIndent(0)
        self.setText(text)


class ElidedLabel(Label):
    """One line that takes the room it is given, and ends in an ellipsis when that is too little."""

    def __init__(self, text: str = "", look: str = "", name: str = "", tone: str = "") -> None:
        super().__init__("", look, name, tone)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(preview(text, LINE_CHARACTERS))

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        self.setToolTip("" if shown == self.text() else tooltip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class TextView(QTextBrowser):
    """A selectable document that is as tall as its text, and loads nothing."""

    def __init__(self, name: str, label: str) -> None:
        super().__init__()
        named(self, name, label)
        self.setOpenLinks(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(0)
        self.document().setUndoRedoEnabled(False)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def mark(
        self, locate: Callable[[str], tuple[int, int] | None], start: int = 0, end: int | None = None
    ) -> None:
        """Highlight what `locate` finds in the text between these positions."""
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(last if end is None else min(end, last), QTextCursor.MoveMode.KeepAnchor)
        text = cursor.selectedText()
        if (span := locate(text)) is None:
            self.unmark()
            return
        cursor.setPosition(start + utf16_length(text[: span[0]]))
        cursor.setPosition(start + utf16_length(text[: span[1]]), QTextCursor.MoveMode.KeepAnchor)
        highlight = QTextEdit.ExtraSelection()
        highlight.cursor = cursor
        highlight.format.setBackground(QColor(colors().marker))
        self.setExtraSelections([highlight])

    def unmark(self) -> None:
        self.setExtraSelections([])

    def marked_place(self) -> QRect | None:
        for highlight in self.extraSelections():
            first = QTextCursor(self.document())
            first.setPosition(highlight.cursor.selectionStart())
            return self.cursorRect(first).united(self.cursorRect(highlight.cursor))
        return None

    def sizeHint(self) -> QSize:
        return QSize(0, math.ceil(self.document().size().height()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        return QImage(1, 1, QImage.Format.Format_Mono)  # given nothing, Qt would read the file itself

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _SCROLL_KEYS:
            event.ignore()  # for whatever scrolls around this
        else:
            super().keyPressEvent(event)


class WrappedText(TextView):
    """A few wrapped sentences. Unlike a label, it also wraps a long path or address."""

    def __init__(self, name: str, label: str, look: str = "", text: str = "") -> None:
        super().__init__(name, label)
        self._text = ""
        self.setProperty("look", look)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.show_text(text)

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            cursor = QTextCursor(self.document())
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.removeSelectedText()
            cursor.setBlockFormat(paragraph())
            cursor.insertText(clipped(text, TEXT_CHARACTERS))


class OptionalText(QFrame):
    """Text that is usually absent, and until then costs nothing."""

    def __init__(self, name: str, label: str, look: str = "small") -> None:
        super().__init__()
        self._build = functools.partial(WrappedText, name, label, look)
        self._text: WrappedText | None = None
        self.hide()

    def show_text(self, text: str) -> None:
        if text and self._text is None:
            self._text = self._build()
            self.setLayout(column(self._text))
        if self._text:
            self._text.show_text(text)
        self.setVisible(bool(text))


class LongText(QPlainTextEdit):
    """All of a text of any length, in a box that scrolls. Text that grows is only added to."""

    filled = Signal()  # `complete` has become true

    def __init__(self, name: str, label: str, look: str, lines: int = 12) -> None:
        super().__init__()
        self._joined, self._filled, self._lines = JoinedText(), 0, lines
        self._tone = ""  # of the line that is being filled
        self._colors = colors()
        named(self, name, label, look)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self._filler = QTimer(self, singleShot=True, interval=0)
        self._filler.timeout.connect(self._fill)

    @property
    def complete(self) -> bool:
        return self._filled == len(self._joined.text)

    def show_text(self, text: str | Passages) -> None:
        earlier, self._joined = self._joined, JoinedText(text) if isinstance(text, str) else join(text)
        if self._joined.extends(earlier):
            self._fill()
        else:
            self._refill()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._colors != colors():
            self._colors = colors()
            if self._joined.edges:
                self._refill()
        super().changeEvent(event)

    def sizeHint(self) -> QSize:
        return QSize(0, self._height(min(self._lines, int(self.document().size().height()))))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), self._height(3)))

    def _height(self, lines: int) -> int:
        edges = self.contentsMargins().top() + self.contentsMargins().bottom()
        return (
            lines * (self.fontMetrics().lineSpacing() + 1) + edges + 2 * int(self.document().documentMargin())
        )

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
        for tone, run in itertools.groupby(parts, key=lambda part: part[0]):
            style = QTextCharFormat()
            if tone:
                style.setForeground(QColor(getattr(colors(), tone)))
            cursor.insertText("".join(text for _, text in run), style)
        cursor.endEditBlock()
        if self.complete:
            self.filled.emit()
        else:
            self._filler.start()

    def _take_slice(self, used: int) -> Iterator[tuple[str, str]]:
        """Each line's tone and text, with long lines broken. The last line has `used` characters so far."""
        text = self._joined.text
        for part in _LINE_PARTS.findall(text, self._filled, self._filled + SLICE_CHARACTERS):
            if self._filled == 0 or text[self._filled - 1] == "\n":
                self._tone = self._joined.tone_of_line(self._filled)
            self._filled += len(part)
            yield self._tone, f"\n{part}" if used >= LONGEST_LINE and part != "\n" else part
            used = 0 if part.endswith("\n") else len(part) + (used if used < LONGEST_LINE else 0)


class Fold(QFrame):
    """Text that is folded away, and costs nothing until it is offered and opened."""

    def __init__(self, name: str, look: str = "aside") -> None:
        super().__init__()
        self._name, self._look, self._title = name, look, ""
        self._text: Callable[[], str | Passages] = str
        self._button: Button | None = None
        self._body: LongText | None = None
        self._column = column(gap=4)
        self.setLayout(self._column)
        self.hide()

    def offer(self, title: str, text: Callable[[], str | Passages]) -> None:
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
