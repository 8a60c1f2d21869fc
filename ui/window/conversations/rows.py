"""How a row of the list is painted. Only the rows on screen cost anything."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from saywell.app.conversation import search
from saywell.app.conversation.projects import HeadingKind
from saywell.app.conversation.updates import Summary
from saywell.ui import wording
from saywell.ui.theme import colors, small_font
from saywell.ui.widgets import icons
from saywell.ui.widgets.text import wrapped
from saywell.ui.window.conversations.grouping import HeadingRow, ListRow, MoreRow, has_menu
from saywell.ui.window.conversations.model import ROW_CHARACTERS, ConversationModel, Index, title_of

PADDING = 10
LINE_GAP = 2
EXCERPT_LINES = 2
MORE_WIDTH = 30  # where a click opens the row's menu
FOLD_WIDTH = 26  # and where it folds a heading
MARK = 14  # the icon beside a state
INDENT = FOLD_WIDTH - PADDING


class ConversationDelegate(QStyledItemDelegate):
    def __init__(self, rows: ConversationModel) -> None:
        super().__init__(rows)
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        pitch = _pitch(small_font(option.font))
        if self._rows.has_headings and not isinstance(self._rows.row_at(index), HeadingRow):
            return QSize(0, pitch + PADDING + 4)
        return QSize(0, (2 + EXCERPT_LINES * bool(self._rows.listed.query)) * pitch + PADDING + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme = self._rows.rows[index.row()], colors()
        is_open = isinstance(row, Summary) and row.number == self._rows.listed.current
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        indent = INDENT if self._rows.has_headings else 0
        box = option.rect.adjusted(1 + indent * (not isinstance(row, HeadingRow)), 1, -1, -1)
        in_front = is_open or self._stands_for_front(row)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.accent) if focused else Qt.PenStyle.NoPen)
        fill = theme.line if in_front else theme.hover if hovered else None
        painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        if in_front:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent))
            painter.drawRoundedRect(QRect(box.left(), box.top() + 7, 3, min(box.height() - 14, 30)), 1.5, 1.5)

        font = small_font(option.font)
        pitch, left = _pitch(font), option.rect.left() + 1 + PADDING + indent
        line = QRect(left, box.top() + 7, box.right() + 1 - PADDING - left, pitch)
        title_line = line
        if (hovered or focused) and has_menu(row):
            more = QRect(line.right() - icons.SIZE, line.top(), icons.SIZE, icons.SIZE)
            icons.icon("more", theme.muted).paint(painter, more)
            title_line = line.adjusted(0, 0, PADDING - MORE_WIDTH, 0)
        if isinstance(row, HeadingRow):
            self._paint_heading(painter, row, title_line, line.translated(0, pitch), font)
        elif isinstance(row, MoreRow):
            _write(painter, line, title_of(row), font, theme.link)
        elif indent:
            self._paint_nested(painter, row, title_line, font, with_time=title_line is line)
        else:
            weight = QFont.Weight.DemiBold if is_open else QFont.Weight.Medium
            _write(painter, title_line, title_of(row), _weighted(font, weight), theme.text)
            _write(painter, line.translated(0, pitch), self._rows.about(row), font, theme.muted)
            self._write_excerpt(painter, line.translated(0, 2 * pitch), row.excerpt, font)
        painter.restore()

    def _paint_nested(
        self, painter: QPainter, row: Summary, line: QRect, font: QFont, *, with_time: bool
    ) -> None:
        """On one line, so that many projects fit on the screen."""
        if with_time:
            time = wording.moment(row.time).partition(",")[0]
            width = QFontMetrics(font).horizontalAdvance(time) + 2
            _write(painter, line.adjusted(line.width() - width, 0, 0, 0), time, font, colors().muted)
            line = line.adjusted(0, 0, -width - PADDING, 0)
        _write(painter, line, title_of(row), font, colors().text)

    def _stands_for_front(self, row: ListRow) -> bool:
        """A heading is marked while its open conversation has no row."""
        if not (isinstance(row, HeadingRow) and row.heading.agents):
            return False
        rows = self._rows
        return row.heading.key == rows.projects.front and not rows.index_of(rows.listed.current).isValid()

    def _paint_heading(
        self, painter: QPainter, row: HeadingRow, first: QRect, second: QRect, font: QFont
    ) -> None:
        heading, theme = row.heading, colors()
        fold = QRect(first.left() - FOLD_WIDTH + 5, first.top(), icons.SIZE, first.height() - LINE_GAP)
        if row.conversations:
            icons.icon("unfolded" if row.unfolded else "right", theme.muted).paint(painter, fold)
        faded = heading.kind is HeadingKind.RECENT or not heading.key
        _write(
            painter,
            first,
            title_of(row),
            _weighted(font, QFont.Weight.Bold),
            theme.muted if faded else theme.text,
        )
        work = self._rows.status.work_of(heading.agents)
        marks = {"waiting": ("bell", theme.warning), "working": ("clock", theme.accent)}
        icon, color = marks.get(work, ("warning", theme.danger) if heading.missing else ("", theme.muted))
        if icon:
            icons.icon(icon, color).paint(painter, QRect(second.left(), second.top(), MARK, fold.height()))
            second = second.adjusted(MARK + 4, 0, 0, 0)
        _write(painter, second, self._rows.about(row), font, color)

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


def _weighted(font: QFont, weight: QFont.Weight) -> QFont:
    made = QFont(font)
    made.setWeight(weight)
    return made


def _pitch(font: QFont) -> int:
    return QFontMetrics(font).height() + LINE_GAP


def _write(painter: QPainter, line: QRect, text: str, font: QFont, color: str) -> None:
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(line, 0, QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width()))
