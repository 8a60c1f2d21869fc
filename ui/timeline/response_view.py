"""All that the agent did in a turn: its calls with the text between them, and then its final message."""

import bisect
from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Signal
from PySide6.QtWidgets import QFrame, QWidget

from saywell.app.conversation.intents import Intent, OpenFile, Part, Read
from saywell.app.conversation.turns import Outcome, ToolUse, Turn
from saywell.app.conversation.work import changed_files, final_message
from saywell.ui.markdown.file_links import FileLinks
from saywell.ui.markdown.pane import ResponsePane
from saywell.ui.timeline.asked_view import AskedView
from saywell.ui.timeline.changed_files import ChangedFiles
from saywell.ui.timeline.sentence_finder import TextSpan
from saywell.ui.timeline.work_view import WorkView
from saywell.ui.widgets.boxes import column, discard, frame

OUTDENT = 6  # a row's highlight reaches this far beyond the text


class ResponseView(QFrame):
    marked = Signal()
    pressed = Signal()  # the user has opened or closed something
    paged = Signal(QWidget)  # the user has turned to another part of this

    def __init__(self, turn: Turn, emit: Callable[[Intent], None], is_at_end: Callable[[], bool]) -> None:
        super().__init__()
        self._turn, self._emit, self._is_at_end = turn, emit, is_at_end
        self._links = FileLinks(turn)
        self._work: WorkView | None = None
        self._asked: AskedView | None = None  # before any call
        self._files: QFrame | None = None
        self._listed: tuple[ToolUse, ...] = ()  # the calls that those are of
        self.final = self._make_pane()
        self.final.setContentsMargins(OUTDENT, 0, 0, 0)
        self._column = column(self.final)
        self.setLayout(self._column)

    def show_turn(self, turn: Turn) -> None:
        self._turn = self._links.turn = turn
        running, message = turn.outcome is Outcome.RUNNING, final_message(turn)
        if turn.forms and not turn.forms[0].calls:
            if self._asked is None:
                self._asked = AskedView()
                self._column.insertWidget(0, self._asked)
            self._asked.show_forms(turn, 0)
        if turn.tools and self._work is None:
            self._work = work = WorkView(turn, self._make_pane, self._is_at_end)
            work.pressed.connect(self.pressed)
            work.paged.connect(lambda: self.paged.emit(work))
            self._column.insertWidget(self._column.indexOf(self.final), work)
        if self._work:
            self._work.show_turn(turn)
        self.final.setVisible(bool(message.text))
        self.final.show_text(message.text, running, message.start)
        if not running and turn.tools != self._listed:  # a subagent may go on editing after its turn
            self._list_files(turn)
        self.setVisible(bool(turn.response or turn.tools or turn.forms))

    def mark(self, span: TextSpan | None, turn_pages: bool) -> None:
        """Highlight these characters of the response."""
        chosen = None
        if span:
            call = bisect.bisect_right(self._turn.tools, span.begin, key=lambda use: use.position)
            in_work = self._work if call < len(self._turn.tools) else None
            chosen = in_work.pane_before(call, reveal=turn_pages) if in_work else self.final
        for pane in self._panes:
            pane.mark(span if pane is chosen else None, turn_pages)

    def marked_place(self) -> QRect | None:
        for pane in self._panes:
            if place := pane.page.marked_place():
                return place.translated(pane.page.mapTo(self, QPoint()))
        return None

    @property
    def work_bottom(self) -> int:
        """Where the final message begins, or would."""
        return self._work.y() + self._work.height() + self._column.spacing() if self._work else 0

    @property
    def _panes(self) -> list[ResponsePane]:
        return [*(self._work.panes if self._work else ()), self.final]

    def _list_files(self, turn: Turn) -> None:
        if self._files:
            discard(self._files, self._column)
        self._files, self._listed = None, turn.tools
        if changes := changed_files(turn):
            files = ChangedFiles(changes, turn, self._emit)
            files.more.clicked.connect(self.pressed)
            self._files = frame(column(files, margins=(OUTDENT, 2, 0, 0)))
            self._column.addWidget(self._files)

    def _make_pane(self) -> ResponsePane:
        pane = ResponsePane(self._is_at_end, self._links)
        pane.marked.connect(self.marked)
        pane.part_changed.connect(self.paged)
        pane.read_asked.connect(self._read_from)
        pane.page.file_clicked.connect(self._open_file)
        return pane

    def _read_from(self, start: int) -> None:
        self._emit(Read(Part.RESPONSE, self._turn.id, start))

    def _open_file(self, path: str, line: int) -> None:
        self._emit(OpenFile(self._turn.project, path, line))
