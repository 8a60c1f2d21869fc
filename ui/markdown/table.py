"""Writes a Markdown table, so that its numbers and short words are never broken across lines."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token
from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlockFormat,
    QTextCursor,
    QTextFrameFormat,
    QTextLength,
    QTextTableCellFormat,
    QTextTableFormat,
)

from saywell.ui.markdown.file_links import FileLinks
from saywell.ui.markdown.inline import toned, write_inline
from saywell.ui.theme import colors

MOST_COLUMNS = 16  # past either of these a table is unreadable and slow to lay out
MOST_CELLS = 1500
SHORT_CHARACTERS = 16  # a column with nothing longer does not wrap
FEW_COLUMNS = 4  # these share the page's width; more would each be too thin, so they scroll sideways
WRAPPED_WIDTH = 180  # pixels, for a column that wraps among many

_ALIGNMENTS = {
    "text-align:right": Qt.AlignmentFlag.AlignRight,
    "text-align:center": Qt.AlignmentFlag.AlignHCenter,
}


@dataclass(frozen=True, slots=True)
class TableCell:
    words: Token
    alignment: Qt.AlignmentFlag


TableRows = list[list[TableCell]]


def take_rows(tokens: Iterator[Token]) -> TableRows:
    """Consumes the tokens up to the table's end."""
    rows: TableRows = []
    for token in itertools.takewhile(lambda token: token.type != "table_close", tokens):
        if token.type == "tr_open":
            rows.append([])
        elif token.type in ("th_open", "td_open"):
            alignment = _ALIGNMENTS.get(str(token.attrs.get("style")), Qt.AlignmentFlag.AlignLeft)
            rows[-1].append(TableCell(next(tokens), alignment))
    return rows


def fits(rows: TableRows) -> bool:
    return len(rows[0]) <= MOST_COLUMNS and len(rows) * len(rows[0]) <= MOST_CELLS


def insert_table(cursor: QTextCursor, rows: TableRows, left: int, top: int, files: FileLinks) -> None:
    short = [
        all(len(cell.words.content) <= SHORT_CHARACTERS for cell in cells)
        for cells in zip(*rows, strict=True)
    ]
    shape = QTextTableFormat()
    shape.setBorder(0)
    shape.setBorderCollapse(True)
    shape.setCellSpacing(0)
    shape.setLeftMargin(left)
    shape.setTopMargin(top)
    if len(short) > FEW_COLUMNS:
        wrapped = QTextLength(QTextLength.Type.FixedLength, WRAPPED_WIDTH)
        shape.setColumnWidthConstraints([QTextLength() if unwrapped else wrapped for unwrapped in short])
    table = cursor.insertTable(len(rows), len(short), shape)
    for row, cells in enumerate(rows):
        style, edge = toned("text"), _cell_format(head=row == 0)
        style.setFontWeight(QFont.Weight.Normal if row else QFont.Weight.DemiBold)
        for column, cell in enumerate(cells):
            table.cellAt(row, column).setFormat(edge)
            inside, block = table.cellAt(row, column).firstCursorPosition(), QTextBlockFormat()
            block.setAlignment(cell.alignment)
            block.setNonBreakableLines(short[column])
            inside.setBlockFormat(block)
            write_inline(inside, cell.words.children or (), style, files)


def _cell_format(head: bool) -> QTextTableCellFormat:
    cell = QTextTableCellFormat()
    cell.setPadding(6)
    cell.setLeftPadding(0)
    cell.setRightPadding(20)
    cell.setBottomBorder(1)
    cell.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    cell.setBottomBorderBrush(QColor(colors().strong_line if head else colors().line))
    return cell
