"""The main window: it draws updates, emits intents, and holds no rule of the conversation."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QScrollArea, QWidget

from saywell.ui.approval_card import ApprovalCard
from saywell.ui.banners import Banners
from saywell.ui.composer import Composer
from saywell.ui.header import Header
from saywell.ui.hotkeys.chord import Chord
from saywell.ui.intents import Escape, Intent
from saywell.ui.jobs_panel import JobsPanel
from saywell.ui.live_words import LiveWordsView
from saywell.ui.query_bar import QueryBar
from saywell.ui.status_line import StatusLine
from saywell.ui.timeline import WIDEST, Timeline
from saywell.ui.view import (
    Clear,
    Draft,
    Job,
    Level,
    LiveWords,
    Problem,
    Progress,
    Raise,
    Setup,
    Status,
    Turn,
    Update,
)
from saywell.ui.waiting_bar import WaitingBar
from saywell.ui.widgets.boxes import column, frame, row, stack
from saywell.ui.widgets.focus import tab_stops
from saywell.ui.widgets.icons import icon

OPENING_SIZE = (1100, 780)
NARROWEST = 440  # the least height is the layout's to say, so that an approval is never squeezed
LABELLED_WIDTH = 820  # below it, the switches show only their icons
JOBS_BESIDE_WIDTH = 1060  # below it, jobs at the side would push the speech cards under their responses
ROOMY_WIDTH = 620  # below it, an approval's buttons get their own line, and the talk button its short name
EDGE = 16


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._header, self._banners, self._timeline = Header(emit), Banners(), Timeline(emit)
        self._jobs, self._approval, self._waiting = JobsPanel(emit), ApprovalCard(emit), WaitingBar(emit)
        self._query, self._composer, self._status = QueryBar(), Composer(emit), StatusLine(emit)
        self._live = LiveWordsView()
        self._top = column(self._banners)
        self._middle = row(self._timeline, self._jobs, gap=0)
        self._middle.setStretch(0, 1)
        self._dock = column(
            self._approval,
            self._waiting,
            self._query,
            column(self._live, self._composer, self._status, gap=4),
        )
        rule = frame(row(), "rule")
        rule.setFixedHeight(1)
        whole = column(self._header, rule, self._top, self._middle, self._dock, gap=0)
        whole.setStretchFactor(self._middle, 1)
        self._whole = frame(whole)
        self.setCentralWidget(self._whole)

        self._timeline.restored.connect(self._restore)
        self._timeline.resized.connect(self._line_up)
        self._composer.sent.connect(self._timeline.follow)
        self._composer.nothing_to_replace_with.connect(self._stop_and_send)
        self._composer.box.paged.connect(self._timeline.page)
        escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), self)
        escape.setAutoRepeat(False)  # held a moment too long, it would end the answer and then Stop
        escape.activated.connect(lambda: emit(Escape()))
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.close)

        self.setObjectName("window")
        self.setWindowTitle("Saywell")
        self.setWindowIcon(icon("saywell"))
        self.setMinimumWidth(NARROWEST)
        self.resize(*OPENING_SIZE)
        self.resize(self.size().boundedTo(self.screen().availableSize()))
        self._composer.box.setFocus()

    def draw(self, *updates: Update) -> None:
        self._show_conversation(updates)
        for update in updates:
            match update:
                case Status():
                    self._show_status(update)
                case Setup():
                    self._header.show_setup(update)
                case Level():
                    self._status.meter.show_level(update.value)
                case LiveWords():
                    self._live.show_words(update.text)
                case Draft():
                    self._composer.add(update.text, spoken=True)
                case Problem():
                    self._banners.show_problem(update)
                case Progress():
                    self._banners.show_progress(update)
                case Raise():
                    self._come_forward()

    def name_hotkey(self, chord: Chord | None) -> None:
        self._timeline.welcome.name_hotkey(chord)
        self._composer.box.setPlaceholderText(f"Type, or hold {chord}" if chord else "Type a message")

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = self.width()
        self._header.set_narrow(width < LABELLED_WIDTH)
        self._approval.set_narrow(width < ROOMY_WIDTH)
        self._composer.talk.set_narrow(width < ROOMY_WIDTH)
        self._jobs.set_narrow(width < JOBS_BESIDE_WIDTH)
        stack(self._middle, width < JOBS_BESIDE_WIDTH)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing that nothing else wanted, as after selecting part of a response, goes to the text box."""
        typed = event.text().strip()
        if typed and typed.isprintable() and not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier:
            self._composer.box.setFocus()
            self._composer.box.insertPlainText(typed)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        stops, current = list(tab_stops(self._whole)), self.focusWidget()
        if current is None or current not in stops:
            # Qt also comes here when the focused widget goes away. The next in line could be Approve.
            self._composer.box.setFocus()
            return True
        target = stops[(stops.index(current) + (1 if forward else -1)) % len(stops)]
        target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
        _reveal(target)
        return True

    def _line_up(self) -> None:
        """The text box keeps to the conversation's column, also when jobs stand beside it."""
        left = max(EDGE, (self._timeline.width() - WIDEST) // 2)
        right = left + max(0, self.width() - self._timeline.width())
        self._top.setContentsMargins(left, 0, left, 0)
        self._dock.setContentsMargins(left, 6, right, 6)

    def _show_conversation(self, updates: tuple[Update, ...]) -> None:
        if clears := [place for place, update in enumerate(updates) if isinstance(update, Clear)]:
            updates = updates[clears[-1] :]
            self._timeline.clear()
            self._jobs.clear()
        if turns := [update for update in updates if isinstance(update, Turn)]:
            self._timeline.show_turns(turns)
        if jobs := [update for update in updates if isinstance(update, Job)]:
            self._jobs.show_jobs(jobs)

    def _show_status(self, status: Status) -> None:
        self._header.show_status(status)
        self._approval.show_approval(status.approval)
        self._waiting.show_status(status)
        self._query.show_query(status.query)
        self._status.show_status(status)
        self._composer.talk.show_down(status.key_down)
        # The title is all that a task bar shows of a minimised window.
        self.setWindowTitle("Saywell – microphone open" if status.microphone_open else "Saywell")

    def _restore(self, words: str, spoken: bool) -> None:
        self._composer.add(words, spoken)
        self._composer.box.setFocus()

    def _stop_and_send(self) -> None:
        if self._waiting.stop_and_send.isVisible():
            self._waiting.stop_and_send.click()

    def _come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()


def _reveal(widget: QWidget) -> None:
    parent = widget.parentWidget()
    while parent:
        if isinstance(parent, QScrollArea) and widget.visibleRegion().isEmpty():
            parent.ensureWidgetVisible(widget)
        parent = parent.parentWidget()
