"""Appends pieces of Markdown to a document, and can take the last one back."""

import itertools
from dataclasses import dataclass, replace
from typing import Literal

from markdown_it.token import Token
from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextDocument

from saywell.ui.markdown.file_links import FileLinks
from saywell.ui.markdown.inline import LINE_BREAK, toned, write_inline
from saywell.ui.markdown.pieces import MarkdownPiece
from saywell.ui.markdown.table import TableRows, fits, insert_table, take_rows
from saywell.ui.theme import code_font, paragraph

# In pixels.
INDENT = 26  # also the tab stop, which lines an item's words up behind its marker
DEEPEST_INDENT = 8 * INDENT
BLOCK_GAP = 10
ITEM_GAP = 3
HEADING_GAP = 16
CODE_HEAD = 34  # room for the language and the copy button
CODE_PADDING = 12

_HEADING_SCALES = {"h1": 1.35, "h2": 1.2, "h3": 1.07}
_TASK_BOXES = {False: "☐", True: "☑"}  # by whether it is done


@dataclass(frozen=True, slots=True)
class Decoration:
    """What a text document cannot draw, for the page to paint behind the blocks at these positions."""

    kind: Literal["code", "quote", "rule"]
    first: int
    last: int
    left: int
    language: str = ""
    code: tuple[int, int] = (0, 0)  # which piece, and which of its code blocks


@dataclass(frozen=True, slots=True)
class _DocumentEnd:
    """How the document ends."""

    position: int = 0
    vacant: bool = True  # the block that every document starts with is still unused
    padding: int = 0  # of a code box, which the next block must clear
    in_list: bool = False
    decorations: tuple[Decoration, ...] = ()


class DocumentWriter:
    def __init__(self, document: QTextDocument, files: FileLinks) -> None:
        self._document, self._files = document, files
        self._cursor = QTextCursor(document)
        self._settled = self._end = _DocumentEnd()
        self._settled_block = QTextBlockFormat()
        self._containers: list[Token] = []
        self._marker = ""
        self._continuing = False
        self._repeating = False  # the marks of a block that the last piece began
        self.positions: dict[int, int] = {}  # where each piece begins

    @property
    def decorations(self) -> tuple[Decoration, ...]:
        return self._end.decorations

    @property
    def padding(self) -> int:
        """Room to leave below the document."""
        return self._end.padding

    def clear(self) -> None:
        self._settled, self._settled_block = _DocumentEnd(), QTextBlockFormat()
        self.positions = {}
        self.write([], 0, None)

    def write(self, settled: list[MarkdownPiece], first_index: int, tail: MarkdownPiece | None) -> None:
        """Replace the last tail with these pieces. Only a tail can be replaced in its turn."""
        self._cursor.beginEditBlock()
        self._remove_tail()
        for index, piece in enumerate(settled, first_index):
            self._write_piece(piece, index)
        self._settled = self._end = replace(self._end, position=self._cursor.position())
        self._settled_block = self._cursor.blockFormat()
        if tail:
            self._write_piece(tail, first_index + len(settled))
        self._cursor.endEditBlock()

    def _remove_tail(self) -> None:
        self._end = self._settled
        self._cursor.setPosition(self._end.position)
        self._cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        self._cursor.removeSelectedText()
        if self._cursor.blockFormat() != self._settled_block:
            # An empty block takes on the format of what was removed.
            self._cursor.setBlockFormat(self._settled_block)
        if self._end.vacant:
            self._set_top_margin(0)

    def _write_piece(self, piece: MarkdownPiece, index: int) -> None:
        self._containers, self._marker = [], ""
        self._continuing, self._repeating = piece.continues, bool(piece.repeated)
        self.positions[index] = self._cursor.position()
        tokens, ordinals = iter(piece.tokens()), itertools.count()
        quotes: list[int] = []
        for token in tokens:
            match token.type:
                case "bullet_list_open" | "ordered_list_open":
                    self._place_marker()
                    self._containers.append(token)
                case "list_item_open":
                    self._marker = "" if self._repeating else self._marker_of(token)
                case "list_item_close":
                    self._place_marker()
                case "blockquote_open":
                    self._place_marker()
                    self._containers.append(token)
                    quotes.append(self._cursor.position() + (not self._end.vacant))
                case "blockquote_close":
                    self._containers.pop()
                    if (first := quotes.pop()) <= self._cursor.position():
                        self._decorate(Decoration("quote", first, self._cursor.position(), self._left))
                case "bullet_list_close" | "ordered_list_close":
                    self._containers.pop()
                case "paragraph_open" | "heading_open":
                    self._write_paragraph(token, next(tokens))
                case "fence" | "code_block":
                    self._write_code(token, (index, next(ordinals)))
                case "table_open":
                    self._write_table(take_rows(tokens))
                case "hr":
                    self._place_marker()
                    self._begin_block(ITEM_GAP)
                    self._decorate(
                        Decoration("rule", self._cursor.position(), self._cursor.position(), self._left)
                    )

    @property
    def _left(self) -> int:
        return min(len(self._containers) * INDENT, DEEPEST_INDENT)

    def _marker_of(self, item: Token) -> str:
        """With the tab that leads to the item's words."""
        box = f"{_TASK_BOXES[item.meta['checked']]} " if "checked" in item.meta else ""
        if self._containers[-1].tag == "ol":
            return f"{item.info}.\t{box}"
        bullet = "  •" if len(self._containers) == 1 else "  –"
        return f"{box or bullet}\t"

    def _place_marker(self) -> None:
        """For an item that does not begin with words."""
        if self._marker:
            self._begin_block(ITEM_GAP)

    def _begin_block(self, gap: int, inset: int = 0, heading: int = 0) -> None:
        block = paragraph()
        block.setTopMargin(gap + self._end.padding)
        block.setLeftMargin(self._left + inset)
        block.setRightMargin(inset)
        block.setHeadingLevel(heading)
        block.setTextIndent(-INDENT if self._marker else 0)
        if self._end.vacant:
            self._cursor.setBlockFormat(block)
        else:
            self._cursor.insertBlock(block, QTextCharFormat())
        if self._marker:
            self._cursor.insertText(self._marker, toned("muted"))
        in_list = any(container.tag != "blockquote" for container in self._containers)
        self._end = replace(self._end, vacant=False, padding=0, in_list=in_list)
        self._marker, self._continuing, self._repeating = "", False, False

    def _write_paragraph(self, opening: Token, inline: Token) -> None:
        quoted = any(container.tag == "blockquote" for container in self._containers)
        style = toned("muted" if quoted else "text")
        if opening.type == "heading_open":
            style.setFontWeight(QFont.Weight.DemiBold)
            style.setFontPointSize(
                self._document.defaultFont().pointSizeF() * _HEADING_SCALES.get(opening.tag, 1)
            )
            self._begin_block(HEADING_GAP, heading=int(opening.tag[1]))
        elif self._continuing:
            self._begin_block(0)
        else:
            self._begin_block(ITEM_GAP if self._marker and self._end.in_list else BLOCK_GAP)
        write_inline(self._cursor, inline.children or (), style, self._files)

    def _write_code(self, token: Token, code: tuple[int, int]) -> None:
        from saywell.ui.markdown.highlight import highlight  # many conversations never need Pygments

        if "caption" in token.meta and not self._repeating:
            self._begin_block(BLOCK_GAP)
            self._cursor.insertText(token.meta["caption"], toned("muted"))
        self._place_marker()
        language = token.info
        if self._continuing and self._end.padding:
            box = next(each for each in reversed(self.decorations) if each.kind == "code")
            others = tuple(each for each in self.decorations if each is not box)
            self._end = replace(self._end, padding=0, decorations=others)
            self._begin_block(0, CODE_PADDING)
        else:
            self._begin_block(BLOCK_GAP + CODE_HEAD, CODE_PADDING)
            box = Decoration("code", self._cursor.position(), 0, self._left, language, code)
            if box.first == 0:
                self._set_top_margin(CODE_HEAD)  # Qt gives the first block no margin of its own
        for text, tone in highlight(token.content.removesuffix("\n"), language):
            style = toned(tone)
            style.setFont(
                code_font(), QTextCharFormat.FontPropertiesInheritanceBehavior.FontPropertiesSpecifiedOnly
            )
            self._cursor.insertText(text.replace("\n", LINE_BREAK), style)
        self._decorate(replace(box, last=self._cursor.position()))
        self._end = replace(self._end, padding=CODE_PADDING)

    def _write_table(self, rows: TableRows) -> None:
        self._place_marker()
        if not fits(rows):
            self._begin_block(BLOCK_GAP)
            lines = (" | ".join(cell.words.content for cell in cells).rstrip(" |") for cells in rows)
            self._cursor.insertText(LINE_BREAK.join(lines), toned("text"))
            return
        top = 0 if self._end.vacant else BLOCK_GAP + self._end.padding
        insert_table(self._cursor, rows, self._left, top, self._files)
        self._cursor.movePosition(QTextCursor.MoveOperation.End)
        spacer = QTextBlockFormat()  # Qt puts a block after each table, and ignores that block's margin
        spacer.setLineHeight(ITEM_GAP, QTextBlockFormat.LineHeightTypes.FixedHeight.value)
        self._cursor.setBlockFormat(spacer)
        self._end = replace(self._end, vacant=False, padding=0, in_list=False)
        self._continuing = self._repeating = False

    def _decorate(self, decoration: Decoration) -> None:
        self._end = replace(self._end, decorations=(*self._end.decorations, decoration))

    def _set_top_margin(self, margin: int) -> None:
        root = self._document.rootFrame()
        if (shape := root.frameFormat()).topMargin() != margin:
            shape.setTopMargin(margin)
            root.setFrameFormat(shape)
