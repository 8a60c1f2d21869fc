"""A response as it streams. A very long one comes in parts, so that no layout ever grows with it."""

import bisect
import functools
import weakref
from collections.abc import Callable

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtWidgets import QFrame

from saywell.app.conversation.updates import Playback
from saywell.ui.markdown.page import ResponsePage
from saywell.ui.markdown.pieces import PIECE_CHARACTERS, MarkdownPiece, MarkdownSplitter, code_block
from saywell.ui.markdown.weight import PART_WEIGHT, weight
from saywell.ui.theme import colors
from saywell.ui.timeline.sentence_finder import SentenceFinder, as_shown
from saywell.ui.widgets.boxes import column, frame, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.text import Label


class ResponsePane(QFrame):
    part_changed = Signal()  # by the user
    marked = Signal()

    def __init__(self, is_at_end: Callable[[], bool]) -> None:
        """`is_at_end` says whether the user is at the end, where a new part may replace this one."""
        super().__init__()
        self._is_at_end = is_at_end
        self._colors = colors()
        self._text = ""
        self._following = False
        self._reading: tuple[Playback, SentenceFinder] | None = None
        self._turn_to_mark = False
        pane = weakref.proxy(self)  # a cycle would keep each old response until the next full collection
        self.page = ResponsePage(lambda piece, ordinal: pane._code(piece, ordinal))
        self._place = Label(look="small", name="part")
        self._earlier = Button(
            "earlierPart", "Earlier part", lambda: self._change_part(-1), icon="left", bare=True
        )
        self._later = Button("laterPart", "Later part", lambda: self._change_part(1), icon="right", bare=True)
        self._pager = frame(row(self._earlier, self._place, self._later, None, gap=4))
        self.setLayout(column(self.page, self._pager))
        self._pager.hide()
        self._stepper = QTimer(self, singleShot=True, interval=0)
        self._stepper.timeout.connect(self._step)
        self._restart()

    @property
    def busy(self) -> bool:
        return self._stepper.isActive()

    def source(self) -> str:
        return self._text

    def show_text(self, text: str, streaming: bool) -> None:
        if not self._text:
            self._following = streaming
        if text == self._text:
            return
        if not text.startswith(self._text):
            self._restart()
        self._text = text
        self._step()

    def mark(self, playback: Playback, finder: SentenceFinder, turn_pages: bool) -> None:
        """Highlight the sentence that is being read, as soon as it is drawn."""
        if (playback, finder) != self._reading:
            self._reading, self._turn_to_mark = (playback, finder), turn_pages
            self._step()

    def unmark(self) -> None:
        self._reading = None
        self.page.unmark()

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
        self.part_changed.emit()

    def _step(self) -> None:
        """A bounded share of the work; the rest waits for the event loop's next turn."""
        unsplit = self._split()
        if self._following and self._part < len(self._starts) - 1:
            self._following = self._is_at_end()
            if self._following and not unsplit:
                self._open_part(len(self._starts) - 1)
        if not unsplit:
            self._find_mark()
        undrawn = self._draw(with_tail=not unsplit)
        self._draw_mark()
        self._pager.setVisible(len(self._starts) > 1)
        self._place.setText(f"Part {self._part + 1} of {len(self._starts)}")
        self._earlier.setEnabled(self._part > 0)
        self._later.setEnabled(self._part < len(self._starts) - 1)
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

    def _find_mark(self) -> None:
        if not self._reading:
            return
        playback, finder = self._reading
        finder.move(playback.index, playback.sentence, [piece.source for piece in self._pieces])
        turning, self._turn_to_mark = self._turn_to_mark, False
        if turning and finder.span:
            part = bisect.bisect_right(self._starts, finder.span.text) - 1
            if part != self._part:
                self._following = False
                self._open_part(part)

    def _draw_mark(self) -> None:
        if not self._reading:
            return
        span, positions = self._reading[1].span, self.page.writer.positions
        if span and span.text in positions:
            locate = functools.partial(as_shown, self._pieces[span.text].source, span)
            self.page.mark(locate, positions[span.text], positions.get(span.text + 1))
            self.marked.emit()
        else:
            self.page.unmark()

    def _code(self, piece: int, ordinal: int) -> str:
        while self._split():
            pass  # the block may run on into text that is not drawn yet
        return code_block(self._pieces, piece, ordinal)
