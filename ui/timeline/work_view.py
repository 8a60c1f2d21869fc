"""A turn's tool calls, each under the text that led up to it. Only a run of them has widgets."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from saywell.app.conversation.turns import Outcome, Turn
from saywell.app.conversation.work import message_before
from saywell.ui.markdown.pane import ResponsePane
from saywell.ui.markdown.weight import CALLS_SHOWN
from saywell.ui.timeline.asked_view import AskedView
from saywell.ui.timeline.call_view import CallView
from saywell.ui.timeline.work_row import RowContent, WorkRow
from saywell.ui.widgets.boxes import column, discard
from saywell.ui.wording import counted

MOST_CALLS = 3 * CALLS_SHOWN  # past it, the far end of the run is let go


class WorkView(QFrame):
    pressed = Signal()  # the user has opened or closed something
    paged = Signal()

    def __init__(
        self, turn: Turn, make_pane: Callable[[], ResponsePane], is_at_end: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._turn, self._make_pane, self._is_at_end = turn, make_pane, is_at_end
        self._run = range(len(turn.tools))[-CALLS_SHOWN:]
        self._calls: dict[int, CallView] = {}
        self._messages: dict[int, ResponsePane] = {}
        self._asked: dict[int, AskedView] = {}  # by the call before
        self._earlier, self._later, self._list = WorkRow("earlierCalls"), WorkRow("laterCalls"), column(gap=0)
        self._earlier.clicked.connect(self._show_earlier)
        self._later.clicked.connect(self._show_later)
        self.setLayout(column(self._earlier, self._list, self._later, gap=0))

    @property
    def panes(self) -> Iterator[ResponsePane]:
        return iter(self._messages.values())

    def show_turn(self, turn: Turn) -> None:
        known, count, run, self._turn = len(self._turn.tools), len(turn.tools), self._run, turn
        if count != known and self._is_at_end():
            run = range(count)[-CALLS_SHOWN:]
        elif run.stop >= known:
            run = range(run.start, count)[:MOST_CALLS]
        self._build(run)

    def pane_before(self, call: int, *, reveal: bool) -> ResponsePane | None:
        if reveal and call not in self._run:
            self._build(range(call, len(self._turn.tools))[:CALLS_SHOWN])
        return self._messages.get(call)

    def _show_earlier(self) -> None:
        self.pressed.emit()
        self._build(range(max(0, self._run.start - CALLS_SHOWN), self._run.stop)[:MOST_CALLS])

    def _show_later(self) -> None:
        self._build(range(self._run.stop, len(self._turn.tools))[:CALLS_SHOWN])
        self.paged.emit()

    def _build(self, run: range) -> None:
        turn, self._run = self._turn, run
        for views in (self._calls, self._messages, self._asked):
            for number in views.keys() - set(run):
                discard(views.pop(number), self._list)
        place, asked_after = 0, {form.calls - 1 for form in turn.forms}
        for number in run:
            if (message := message_before(turn, number)).text.strip():
                if number not in self._messages:
                    pane = self._messages[number] = self._make_pane()
                    pane.setContentsMargins(6, 8 if number else 0, 0, 4)
                    self._list.insertWidget(place, pane)
                self._messages[number].show_text(message.text, turn.outcome is Outcome.RUNNING, message.start)
            place += number in self._messages
            if number not in self._calls:
                self._calls[number] = CallView()
                self._calls[number].pressed.connect(self.pressed)
                self._list.insertWidget(place, self._calls[number])
            self._calls[number].show_use(turn.tools[number], turn)
            place += 1
            if number in asked_after:
                if number not in self._asked:
                    self._asked[number] = AskedView()
                    self._list.insertWidget(place, self._asked[number])
                self._asked[number].show_forms(turn, number + 1)
                place += 1
        for row, count, which in (
            (self._earlier, run.start, "earlier"),
            (self._later, len(turn.tools) - run.stop, "later"),
        ):
            row.show_content(RowContent("more", counted(count, f"{which} step")))
            row.setVisible(count > 0)
