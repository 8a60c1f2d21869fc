"""One page of a response: a single selectable document, with its code boxes and quote bars painted behind."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QDesktopServices,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QTextCursor,
)

from saywell.ui.markdown.file_links import FileLinks
from saywell.ui.markdown.inline import may_open
from saywell.ui.markdown.sentence_cursor import sentence_beside
from saywell.ui.markdown.writer import CODE_HEAD, CODE_PADDING, INDENT, Decoration, DocumentWriter
from saywell.ui.theme import colors, small_font
from saywell.ui.widgets.boxes import discard, named
from saywell.ui.widgets.buttons import CopyButton
from saywell.ui.widgets.focus import ENTER, is_unmodified, scroll_to
from saywell.ui.widgets.text import TextView


class ResponsePage(TextView):
    file_clicked = Signal(str, int)  # its path and line
    read_asked = Signal(int)  # from this position

    def __init__(self, code: Callable[[int, int], str], files: FileLinks) -> None:
        """`code` gives the text of a piece's nth code block."""
        super().__init__("response", "Response")
        self.setTabStopDistance(INDENT)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)  # for a wide table
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)
        self.writer = DocumentWriter(self.document(), files)
        self.can_be_read = False
        self._sentence: QTextCursor | None = None  # chosen with the keyboard
        self.setAccessibleDescription("Left and Right choose a sentence, and Enter reads from there")
        self._code = code
        self._buttons: dict[tuple[int, int], CopyButton] = {}
        self._placer = QTimer(self, singleShot=True, interval=0)
        self._placer.timeout.connect(self._place_buttons)
        self.anchorClicked.connect(self._open)

    def sizeHint(self) -> QSize:
        bar = self.horizontalScrollBar()
        return super().sizeHint() + QSize(
            0, self.writer.padding + (bar.sizeHint().height() if bar.maximum() else 0)
        )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        position = self.cursorForPosition(event.pos()).position() if by_mouse else self._keyboard_position
        menu = named(self.createStandardContextMenu(event.pos()), "responseMenu", "Response")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        read = QAction("Read from here", menu)
        read.setEnabled(self.can_be_read)
        read.triggered.connect(lambda: self.read_asked.emit(position))
        menu.insertAction(menu.insertSeparator(menu.actions()[0]), read)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        on_a_link = cursor.hasSelection() and cursor != self._sentence and cursor.charFormat().isAnchor()
        if is_unmodified(event) and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._choose_sentence(forward=key == Qt.Key.Key_Right)
        elif key in ENTER and self.can_be_read and not on_a_link:
            self.read_asked.emit(self._keyboard_position)
            self.setTextCursor(QTextCursor(self.document()))  # or the selection would hide the mark
        else:
            super().keyPressEvent(event)

    @property
    def _keyboard_position(self) -> int:
        """Where the selection begins, or else what is on screen."""
        if self.textCursor().hasSelection():
            return self.textCursor().selectionStart()
        return self.cursorForPosition(self.visibleRegion().boundingRect().topLeft()).position()

    def _choose_sentence(self, *, forward: bool) -> None:
        position = self._keyboard_position + (forward and self.textCursor().hasSelection())
        if sentence := sentence_beside(self.document(), position, forward=forward):
            self._sentence = sentence
            self.setTextCursor(sentence)
            scroll_to(self, self.cursorRect(sentence).center())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for decoration in self.writer.decorations:
                if (place := self._place_of(decoration)).intersects(event.rect()):
                    self._paint(painter, decoration, place)
        super().paintEvent(event)
        if self.writer.decorations or self._buttons:
            self._placer.start()

    def _place_of(self, decoration: Decoration) -> QRectF:
        layout = self.document().documentLayout()
        top = layout.blockBoundingRect(self.document().findBlock(decoration.first)).top()
        bottom = layout.blockBoundingRect(self.document().findBlock(decoration.last)).bottom()
        place = QRectF(decoration.left, top, self.viewport().width() - decoration.left, bottom - top)
        place.translate(-self.horizontalScrollBar().value(), 0)
        return place.adjusted(0, -CODE_HEAD, 0, CODE_PADDING) if decoration.kind == "code" else place

    def _paint(self, painter: QPainter, decoration: Decoration, place: QRectF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colors().strong_line))
        if decoration.kind == "quote":
            painter.drawRoundedRect(QRectF(place.left() + 6, place.top(), 3, place.height()), 1.5, 1.5)
        elif decoration.kind == "rule":
            painter.drawRect(QRectF(place.left(), round(place.center().y()), place.width(), 1))
        else:
            painter.setBrush(QColor(colors().sunken))
            painter.setPen(QColor(colors().line))
            painter.drawRoundedRect(place.adjusted(0.5, 0.5, -0.5, -0.5), 9, 9)
            painter.setFont(small_font(self.font()))
            painter.setPen(QColor(colors().muted))
            head = QRectF(place.left() + CODE_PADDING, place.top(), place.width(), CODE_HEAD)
            painter.drawText(head, Qt.AlignmentFlag.AlignVCenter, decoration.language or "code")

    def _place_buttons(self) -> None:
        """Only the code on screen has buttons, however many blocks the page holds."""
        seen = self.visibleRegion().boundingRect()
        boxes = {box.code: self._place_of(box) for box in self.writer.decorations if box.kind == "code"}
        boxes = {code: place for code, place in boxes.items() if place.intersects(seen)}
        for code in self._buttons.keys() - boxes.keys():
            discard(self._buttons.pop(code))
        for code, place in boxes.items():
            if code not in self._buttons:
                self._buttons[code] = CopyButton(
                    "copyCode", "Copy code", functools.partial(self._code, *code)
                )
                self._buttons[code].setParent(self.viewport())
                self._buttons[code].show()
            button = self._buttons[code]
            button.move(int(place.right()) - button.width() - 4, int(place.top()) + 4)

    def _open(self, address: QUrl) -> None:
        if address.isLocalFile():
            self.file_clicked.emit(address.toLocalFile(), int(address.fragment()))
        elif may_open(address):
            QDesktopServices.openUrl(address)
