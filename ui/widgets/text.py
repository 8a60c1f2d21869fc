"""Widgets for untrusted text. None of them reads markup, and none does unbounded work at once."""

import functools
import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QTextCursor,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QTextBrowser, QTextEdit

from saywell.ui.theme import colors, paragraph
from saywell.ui.widgets.boxes import column, named
from saywell.ui.wording import clipped, preview, tooltip, utf16_length

LINE_CHARACTERS = 500  # more than one line of any screen holds
TEXT_CHARACTERS = 6000  # laid out in a few milliseconds; longer text belongs in LongText

_SCROLL_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def wrapped(
    text: str,
    font: QFont,
    width: int,
    formats: Sequence[QTextLayout.FormatRange] = (),
    direction: Qt.LayoutDirection = Qt.LayoutDirection.LayoutDirectionAuto,
) -> QTextLayout:
    """Broken into lines, for a widget that paints only some of them."""
    wrapping = QTextOption()
    wrapping.setTextDirection(direction)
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

    def show_or_hide(self, text: str) -> None:
        """With no text, it takes no room."""
        self.setText(text)
        self.setVisible(bool(text))


def prose(text: str, look: str = "small", name: str = "") -> Label:
    label = Label(text, look, name)
    label.setWordWrap(True)
    return label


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
        cursor, text = QTextCursor(self.document()), self.text_between(start, end)
        if (span := locate(text)) is None:
            self.unmark()
            return
        cursor.setPosition(start + utf16_length(text[: span[0]]))
        cursor.setPosition(start + utf16_length(text[: span[1]]), QTextCursor.MoveMode.KeepAnchor)
        highlight = QTextEdit.ExtraSelection()
        highlight.cursor = cursor
        highlight.format.setBackground(QColor(colors().marker))
        self.setExtraSelections([highlight])

    def text_between(self, start: int, end: int | None) -> str:
        """A character for each position. A cursor's own text would grow to take in whole table cells."""
        units = self.document().toRawText().encode("utf-16-le", "surrogatepass")
        return units[2 * start : None if end is None else 2 * end].decode("utf-16-le", "surrogatepass")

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
