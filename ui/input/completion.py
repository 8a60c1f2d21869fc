"""Completion in the text box: the agent's commands after a first slash, and the project's files after @."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QTextCursor
from PySide6.QtWidgets import (
    QListWidget,
    QPlainTextEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from saywell.app.conversation import mentions
from saywell.app.conversation.intents import FindFiles, Intent
from saywell.app.conversation.session import SlashCommand
from saywell.app.conversation.updates import FoundFiles
from saywell.app.words.completions import CompletionIndex
from saywell.ui.theme import colors, small_font
from saywell.ui.widgets.boxes import named
from saywell.ui.widgets.focus import ENTER, is_unmodified
from saywell.ui.wording import utf16_length

ROWS = 8  # then it scrolls
LOOK_BACK = 300  # characters before the cursor, in which what is being completed begins
EDGE, GAP = 9, 10


@dataclass(frozen=True, slots=True)
class _Suggestion:
    text: str  # what it puts in the box
    name: str
    detail: str


class _SuggestionRow(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, option.fontMetrics.height() + 10)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        painter.save()
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            selected = option.state & QStyle.StateFlag.State_Selected
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors().accent_soft if selected else colors().hover))
            painter.drawRoundedRect(QRectF(option.rect), 6, 6)
        room = option.rect.adjusted(EDGE, 0, -EDGE, 0)
        name, detail = index.data(), index.data(Qt.ItemDataRole.AccessibleDescriptionRole)
        for words, font, color in (
            (name, option.font, colors().text),
            (detail, small_font(option.font), colors().muted),
        ):
            # A command's description says most at its start, and a folder at its end.
            mode = Qt.TextElideMode.ElideRight if name.startswith("/") else Qt.TextElideMode.ElideLeft
            shown = QFontMetrics(font).elidedText(words, mode, room.width())
            painter.setFont(font)
            painter.setPen(QColor(color))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)
            room.setLeft(room.left() + QFontMetrics(font).horizontalAdvance(shown) + GAP)
        painter.restore()


class Completions(QListWidget):
    """It lies over the conversation, and leaves the keyboard in the text box."""

    def __init__(self, box: QPlainTextEdit, composer: QWidget, emit: Callable[[Intent], None]) -> None:
        super().__init__(composer)
        self._box, self._composer, self._emit = box, composer, emit
        self._commands: tuple[SlashCommand, ...] = ()
        self._suggestions: list[_Suggestion] = []
        self._typed = ""  # what a suggestion would replace, just before the cursor
        self._file: str | None = None  # the query that is wanted
        self._pending = False  # the files on show are for an older query
        self._accepts_when_found = False
        named(self, "completions", "Suggestions")
        self.setItemDelegate(_SuggestionRow(self))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setAccessibleName("Scroll: Suggestions")
        self.setMouseTracking(True)
        self.clicked.connect(self._accept)
        box.cursorPositionChanged.connect(self._follow)
        box.textChanged.connect(self._follow)
        self.hide()

    def offer(self, commands: tuple[SlashCommand, ...]) -> None:
        if commands != self._commands:
            self._commands, self._typed = commands, ""
            self._follow()

    def show_files(self, found: FoundFiles) -> None:
        if found.query == self._file:
            parts = ((path, *path.rpartition("/")) for path in found.paths)
            self._pending = False
            self._show([_Suggestion(mentions.mention(path), name, folder) for path, folder, _, name in parts])
            if self._accepts_when_found and found.paths:
                self._accept()

    def takes(self, event: QKeyEvent) -> bool:
        """Acts on a key that is for the list."""
        key = event.key()
        if self.isHidden() or not is_unmodified(event):
            return False
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.setCurrentRow((self.currentRow() + (1 if key == Qt.Key.Key_Down else -1)) % self.count())
        elif key == Qt.Key.Key_Escape:
            self.dismiss()
        elif key == Qt.Key.Key_Tab or key in ENTER:
            if key != Qt.Key.Key_Tab and self._suggestions[self.currentRow()].text == self._typed:
                return False  # it is whole already, so Enter sends it
            self._accept()
        else:
            return False
        return True

    def dismiss(self) -> None:
        self._file = None
        self.hide()

    def place(self) -> None:
        if self.count() and not self.isHidden():
            height = min(ROWS, self.count()) * self.sizeHintForRow(0) + 2 * self.frameWidth()
            corner = self._composer.mapTo(self.window(), QPoint())
            height = min(height, corner.y() - 8)
            self.setGeometry(corner.x(), corner.y() - height - 4, self._composer.width(), height)

    def _follow(self) -> None:
        cursor = self._box.textCursor()
        before = QTextCursor(cursor)
        before.setPosition(
            cursor.position() - min(LOOK_BACK, cursor.positionInBlock()), QTextCursor.MoveMode.KeepAnchor
        )
        line = "" if cursor.hasSelection() or not self._box.hasFocus() else before.selectedText()
        file = mentions.being_typed(line)
        typed = line[file[0] :] if file else line if line.startswith("/") and not before.position() else ""
        if typed == self._typed:
            return
        self._typed, self._file, self._accepts_when_found = typed, file[1] if file else None, False
        self._pending = file is not None
        if file:
            self._emit(FindFiles(file[1]))
        else:
            self._show(self._commands_like(typed[1:]) if typed else [])

    def _commands_like(self, typed: str) -> list[_Suggestion]:
        """After a space, only a name that goes on is offered, so that arguments can be typed."""
        by_name = {command.name: command for command in self._commands}
        names = CompletionIndex(by_name).best(typed, len(by_name))
        if " " in typed:
            names = [name for name in names if name.startswith(typed) and typed[:-1] not in by_name]
        return [
            _Suggestion(f"/{name}", f"/{name}", f"{by_name[name].description}  {by_name[name].hint}".strip())
            for name in names
        ]

    def _show(self, suggestions: list[_Suggestion]) -> None:
        same = self._suggestions[self.currentRow()] if self.currentRow() > 0 and self.isVisible() else None
        self._suggestions = suggestions
        self.clear()
        for row, suggestion in enumerate(suggestions):
            self.addItem(suggestion.name)
            self.item(row).setData(Qt.ItemDataRole.AccessibleDescriptionRole, suggestion.detail)
        self.setCurrentRow(suggestions.index(same) if same in suggestions else 0)
        if self.parentWidget() is self._composer:
            self.setParent(self._composer.window())
        self.setVisible(bool(suggestions))
        self.raise_()
        self.place()

    def _accept(self) -> None:
        """A key can be quicker than the search, and must not take a file that was found for fewer letters."""
        self._accepts_when_found = self._pending
        if not self._pending:
            cursor = self._box.textCursor()
            start = cursor.position() - utf16_length(self._typed)
            cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(f"{self._suggestions[self.currentRow()].text} ")
