"""The list's model, and how a row is painted. Only the rows on screen cost anything."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from saywell.app.conversation import search
from saywell.app.conversation.updates import ConversationList, Summary
from saywell.ui import wording
from saywell.ui.theme import colors, small_font
from saywell.ui.widgets import icons
from saywell.ui.widgets.text import wrapped

Index = QModelIndex | QPersistentModelIndex

PADDING = 10
LINE_GAP = 2
EXCERPT_LINES = 2
MORE_WIDTH = 30  # where a click opens the row's menu
ROW_CHARACTERS = 200


def title_of(summary: Summary) -> str:
    return wording.preview(summary.title, ROW_CHARACTERS) or "Untitled"


class ConversationModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listed = ConversationList(())

    def replace(self, listed: ConversationList) -> None:
        self.beginResetModel()
        self.listed = listed
        self.endResetModel()

    def summary(self, index: Index) -> Summary | None:
        return self.listed.summaries[index.row()] if index.isValid() else None

    def index_of(self, number: int | None) -> QModelIndex:
        rows = (row for row, summary in enumerate(self.listed.summaries) if summary.number == number)
        return self.index(next(rows, -1))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.listed.summaries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        summary = self.listed.summaries[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return title_of(summary)
            case Qt.ItemDataRole.ToolTipRole:
                return wording.tooltip(title_of(summary))
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return f"{_about(summary)}. {summary.excerpt}".strip()
        return None


class ConversationDelegate(QStyledItemDelegate):
    def __init__(self, rows: ConversationModel) -> None:
        super().__init__(rows)
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 2 + EXCERPT_LINES * bool(self._rows.listed.query)
        return QSize(0, lines * _pitch(small_font(option.font)) + PADDING + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        summary, ink = self._rows.listed.summaries[index.row()], colors()
        is_open = summary.number == self._rows.listed.current
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        box = option.rect.adjusted(1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(ink.accent) if focused else Qt.PenStyle.NoPen)
        fill = ink.line if is_open else ink.hover if hovered else None
        painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        if is_open:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ink.accent))
            painter.drawRoundedRect(QRect(box.left(), box.top() + 11, 3, 24), 1.5, 1.5)

        font = small_font(option.font)
        pitch = _pitch(font)
        line = QRect(box.left() + PADDING, box.top() + 7, box.width() - 2 * PADDING, pitch)
        if hovered or focused:
            more = QRect(line.right() - icons.SIZE, line.top(), icons.SIZE, icons.SIZE)
            icons.icon("more", ink.muted).paint(painter, more)
        heavy = QFont(font)
        heavy.setWeight(QFont.Weight.DemiBold if is_open else QFont.Weight.Medium)
        title_line = line.adjusted(0, 0, PADDING - MORE_WIDTH, 0) if hovered or focused else line
        _write(painter, title_line, title_of(summary), heavy, ink.text)
        _write(painter, line.translated(0, pitch), _about(summary), font, ink.muted)
        self._write_excerpt(painter, line.translated(0, 2 * pitch), summary.excerpt, font)
        painter.restore()

    def _write_excerpt(self, painter: QPainter, line: QRect, excerpt: str, font: QFont) -> None:
        text = wording.preview(excerpt, ROW_CHARACTERS)
        layout = wrapped(text, font, line.width(), _hits(text, self._rows.listed.query))
        painter.setPen(QColor(colors().text))
        for number in range(min(EXCERPT_LINES, layout.lineCount())):
            layout.lineAt(number).draw(painter, line.translated(0, number * line.height()).topLeft())


def _hits(text: str, query: str) -> list[QTextLayout.FormatRange]:
    marked = QTextCharFormat()
    marked.setBackground(QColor(colors().selection))
    hits = []
    for start, end in search.spans(text, search.query_words(query)):
        hit = QTextLayout.FormatRange()
        hit.start, hit.length = wording.utf16_length(text[:start]), wording.utf16_length(text[start:end])
        hit.format = marked
        hits.append(hit)
    return hits


def _about(summary: Summary) -> str:
    return " · ".join(
        filter(None, (wording.moment(summary.time), wording.preview(summary.agent, ROW_CHARACTERS)))
    )


def _pitch(font: QFont) -> int:
    return QFontMetrics(font).height() + LINE_GAP


def _write(painter: QPainter, line: QRect, text: str, font: QFont, color: str) -> None:
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(line, 0, QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width()))
