"""The utterances that wait in line, or are held."""

import functools
from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Discard, Intent, Resume, StopAndSend
from saywell.app.conversation.updates import Status, Waiting
from saywell.ui.widgets.boxes import ScrollColumn, column, discard, frame, named, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, Label

TALLEST = 100  # three and a half rows, which shows that it scrolls
MOST_ROWS = 50  # the count covers the rest


class WaitingBar(QFrame):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._emit = emit
        self._rows: dict[Waiting, QFrame] = {}
        named(self, "waiting", "Waiting utterances", "sunken")
        self._count = ElidedLabel(look="caption", name="waitingCount")
        self._resume = Button(
            "resume", "Resume", lambda: emit(Resume()), look="strong", tip="Send what is held"
        )
        self._stop_and_send = Button(
            "stopAndSend",
            "Stop and send",
            lambda: emit(StopAndSend()),
            look="strong",
            tip="Replace the running turn with what you said last",
        )
        everything = Button("discard", "Discard", lambda: emit(Discard()), tip="Withdraw all of these")
        self._scroller = ScrollColumn("Waiting words", gap=0, tallest=TALLEST)
        head = row(Glyph("clock"), self._count, row(self._resume, self._stop_and_send, everything, gap=0))
        self.setLayout(column(head, self._scroller, gap=0, margins=(14, 5, 6, 5)))
        self.hide()

    def show_status(self, status: Status) -> None:
        held = sum(each.held for each in status.waiting)
        in_line = len(status.waiting) - held
        self._count.setText(
            ", ".join(f"{n} {word}" for n, word in ((in_line, "waiting"), (held, "held")) if n)
        )
        self._resume.setVisible(held > 0)
        self._stop_and_send.setVisible(status.turn_running and in_line > 0)
        shown = status.waiting[:MOST_ROWS]
        for gone in self._rows.keys() - set(shown):
            discard(self._rows.pop(gone), self._scroller.items)
        for place, waiting in enumerate(shown):
            if waiting not in self._rows:
                self._rows[waiting] = self._build_row(waiting)
                self._scroller.items.insertWidget(place, self._rows[waiting])
        self.setVisible(bool(status.waiting))

    def stop_and_send(self) -> None:
        if self._stop_and_send.isVisible():
            self._stop_and_send.click()

    def _build_row(self, waiting: Waiting) -> QFrame:
        words = ElidedLabel(waiting.words or "…", name="waitingWords")
        drop = functools.partial(self._emit, Discard(waiting.turn))
        mark = Label("Held", "small")
        made = frame(
            row(
                words,
                mark,
                Button("discardOne", "Discard this one", drop, icon="close", bare=True),
                margins=(24, 0, 0, 0),
            ),
            name=f"waiting-{waiting.turn}",
        )
        mark.setVisible(waiting.held)
        return made
