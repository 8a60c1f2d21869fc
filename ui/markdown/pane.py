"""A message as it streams. A very long one comes in parts, so that no layout ever grows with it."""

import bisect
import functools
import re
import weakref
from collections.abc import Callable

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtWidgets import QFrame, QWidget

from saywell.ui.markdown.file_links import FileLinks
from saywell.ui.markdown.page import ResponsePage
from saywell.ui.markdown.pieces import PIECE_CHARACTERS, MarkdownPiece, MarkdownSplitter, code_block
from saywell.ui.markdown.weight import PART_WEIGHT, weight
from saywell.ui.theme import colors
from saywell.ui.timeline.sentence_finder import TextSpan, as_shown, as_written
from saywell.ui.widgets.boxes import column, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.text import Label


class _Pager(QFrame):
    def __init__(self, turn: Callable[[int], None]) -> None:
        super().__init__()
        self._place = Label(look="small", name="part")
        self._earlier = Button("earlierPart", "Earlier part", lambda: turn(-1), icon="left", bare=True)
        self._later = Button("laterPart", "Later part", lambda: turn(1), icon="right", bare=True)
        self.setLayout(row(self._earlier, self._place, self._later, None, gap=4))

    def show_part(self, part: int, count: int) -> None:
        self.setVisible(count > 1)
        self._place.setText(f"Part {part + 1} of {count}")
        self._earlier.setEnabled(part > 0)
        self._later.setEnabled(part < count - 1)


class ResponsePane(QFrame):
    part_changed = Signal(QWidget)  # by the user
    marked = Signal()
    read_asked = Signal(int)  # from this character of the response

    def __init__(self, is_at_end: Callable[[], bool], files: FileLinks | None = None) -> None:
        """`is_at_end` says whether the user is at the end, where a new part may replace this one."""
        super().__init__()
        self._is_at_end = is_at_end
        self._colors = colors()
        self._text, self._start = "", 0
        self._following = False
        self._mark: TextSpan | None = None
        self._turn_to_mark = False
        pane = weakref.proxy(self)  # a cycle would keep each old response until the next full collection
        self.page = ResponsePage(lambda piece, ordinal: pane._code(piece, ordinal), files or FileLinks())
        self.page.read_asked.connect(self._read_from)
        self._pager: _Pager | None = None
        self._column = column(self.page)
        self.setLayout(self._column)
        self._stepper = QTimer(self, singleShot=True, interval=0)
        self._stepper.timeout.connect(self._step)
        self._restart()

    @property
    def busy(self) -> bool:
        return self._stepper.isActive()

    def show_text(self, text: str, streaming: bool, start: int = 0) -> None:
        """`start` is its place in the response."""
        if not self._text or start != self._start:
            self._following = streaming
        self._start, self.page.can_be_read = start, not streaming
        if text == self._text:
            return
        if not text.startswith(self._text):
            self._restart()
        self._text = text
        self._step()

    def mark(self, span: TextSpan | None, turn_pages: bool) -> None:
        """Highlight these characters of the response, as soon as they are drawn."""
        if span != self._mark:
            self._mark, self._turn_to_mark = span, turn_pages
            self.page.unmark()
            self._step()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._colors != colors():
            self._colors = colors()
            self._open_part(self._part)
            self._stepper.start()
        super().changeEvent(event)

    def _restart(self) -> None:
        self._splitter = MarkdownSplitter()
        self._starts = [0]  # the first piece of each part
        self._last_part_weight = 0
        self._open_part(0)

    def _open_part(self, part: int) -> None:
        self._part, self._next_piece = part, self._starts[part]
        self.page.writer.clear()

    def _change_part(self, by: int) -> None:
        self._open_part(self._part + by)
        self._following = self._part == len(self._starts) - 1
        self._step()
        self.part_changed.emit(self)

    def _step(self) -> None:
        """A bounded share of the work; the rest waits for the event loop's next turn."""
        unsplit = self._split()
        if self._following and self._part < len(self._starts) - 1:
            self._following = self._is_at_end()
            if self._following and not unsplit:
                self._open_part(len(self._starts) - 1)
        if not unsplit:
            self._turn_page_to_mark()
        undrawn = self._draw(with_tail=not unsplit)
        self._draw_mark()
        if len(self._starts) > 1 and self._pager is None:
            self._pager = _Pager(self._change_part)
            self._column.addWidget(self._pager)
        if self._pager:
            self._pager.show_part(self._part, len(self._starts))
        if unsplit or undrawn:
            self._stepper.start()

    def _split(self) -> bool:
        pieces = self._splitter.settled
        known = len(pieces)
        unsplit = self._splitter.advance(self._text)
        for index in range(known, len(pieces)):
            self._last_part_weight += weight(pieces[index].source)
            if self._last_part_weight >= PART_WEIGHT:
                self._starts.append(index + 1)
                self._last_part_weight = 0
        return unsplit

    def _draw(self, with_tail: bool) -> bool:
        pieces, first = self._splitter.settled, self._next_piece
        is_last = self._part == len(self._starts) - 1
        end = len(pieces) if is_last else self._starts[self._part + 1]
        room = PIECE_CHARACTERS
        while self._next_piece < end and room > 0:
            room -= len(pieces[self._next_piece].source)
            self._next_piece += 1
        tail = self._splitter.tail if with_tail and is_last and self._next_piece == end else None
        if first < self._next_piece or tail:
            self.page.writer.write(pieces[first : self._next_piece], first, tail)
            self.page.updateGeometry()
        return self._next_piece < end

    @property
    def _pieces(self) -> list[MarkdownPiece]:
        return [*self._splitter.settled, self._splitter.tail]

    def _marked_piece(self, span: TextSpan) -> int:
        def own_start(piece: MarkdownPiece) -> int:
            return piece.start + piece.repeated

        return bisect.bisect_right(self._pieces, span.begin - self._start, key=own_start) - 1

    def _turn_page_to_mark(self) -> None:
        turning, self._turn_to_mark = self._turn_to_mark, False
        if turning and self._mark:
            part = bisect.bisect_right(self._starts, self._marked_piece(self._mark)) - 1
            if part != self._part:
                self._following = False
                self._open_part(part)

    def _draw_mark(self) -> None:
        span, positions = self._mark, self.page.writer.positions
        if span and (index := self._marked_piece(span)) in positions:
            piece = self._pieces[index]
            locate = functools.partial(as_shown, piece.source, span.shifted(-self._start - piece.start))
            self.page.mark(locate, positions[index], positions.get(index + 1))
            self.marked.emit()
        elif span:
            self.page.unmark()

    def _read_from(self, position: int) -> None:
        positions, block = self.page.writer.positions, self.page.document().findBlock(position)
        # A piece's position is the end of the block before it.
        index = max((index for index, at in positions.items() if at < position), default=min(positions))
        piece, shown = self._pieces[index], self.page.text_between(positions[index], positions.get(index + 1))
        at = len(self.page.text_between(positions[index], position))
        if position == block.position() + block.length() - 1:  # beside its end, which means its last word
            at = len(re.sub(r"(?<![\W_])[\W_]*$", "", shown[:at])) - 1
        self.read_asked.emit(
            self._start + piece.start + max(piece.repeated, as_written(shown, at, piece.source))
        )

    def _code(self, piece: int, ordinal: int) -> str:
        while self._split():
            pass  # the block may run on into text that is not drawn yet
        return code_block(self._pieces, piece, ordinal)
