"""The middle of the window: the conversation with its jobs, or the first-run guide in their place."""

import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.turns import Job, Outcome, Turn
from saywell.app.conversation.updates import Clear, Playback, Update
from saywell.ui.timeline.read_along import ReadAlong
from saywell.ui.timeline.timeline import Timeline
from saywell.ui.widgets.boxes import column, discard, frame, row, stack
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.text import ElidedLabel
from saywell.ui.window.jobs_panel import JobsPanel

JOBS_BESIDE_WIDTH = 1060  # below it, jobs at the side would push the speech cards under their responses


class MainArea(QFrame):
    guide_changed = Signal()

    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self.timeline, self.jobs = Timeline(emit), JobsPanel(emit)
        self._read_along = ReadAlong(self.timeline)
        self.guide: QWidget | None = None
        self._guide_since = 0.0
        self._seen_during_guide: set[int] = set()
        self._both = row(self.timeline, self.jobs, gap=0)
        self._both.setStretch(0, 1)
        back = Button("backToGuide", "Continue set-up", lambda: self._show_guide(True), look="outline")
        self._unfinished = frame(
            row(ElidedLabel("Set-up is not finished.", "note"), back, margins=(20, 6, 16, 6)), "bar"
        )
        self._conversation = frame(column(self._unfinished, self._both, gap=0))
        self._column = column(self._conversation)
        self.setLayout(self._column)
        self._unfinished.hide()

    @property
    def guide_in_front(self) -> bool:
        return self._conversation.isHidden()

    def draw(self, updates: Sequence[Update], playback: Playback | None) -> None:
        """`updates` are a Clear, if there is one, and then turns and jobs."""
        if updates and isinstance(clear := updates[0], Clear):
            self.timeline.clear(clear)
            self.jobs.clear()
        if turns := [update for update in updates if isinstance(update, Turn)]:
            self._hide_guide_for(turns)
            self.timeline.show_turns(turns)
        if jobs := [update for update in updates if isinstance(update, Job)]:
            self.jobs.show_jobs(jobs)
        self._read_along.show_playback(playback)

    def set_width(self, width: int) -> None:
        self.jobs.set_narrow(width < JOBS_BESIDE_WIDTH)
        stack(self._both, width < JOBS_BESIDE_WIDTH)

    def host_guide(self, guide: QWidget) -> None:
        self.guide, self._guide_since = guide, time.time()
        self._column.addWidget(guide)
        self._show_guide(True)

    def drop_guide(self) -> None:
        if guide := self.guide:
            self.guide = None
            self._seen_during_guide.clear()
            discard(guide)
            self._show_guide(False)

    def _show_guide(self, shown: bool) -> None:
        self._conversation.setVisible(not shown)
        self._unfinished.setVisible(self.guide is not None)
        if self.guide:
            self.guide.setVisible(shown)
        self.guide_changed.emit()

    def _hide_guide_for(self, turns: Sequence[Turn]) -> None:
        """The guide steps aside for each new turn, once, and not for stored ones."""
        if self.guide:
            new = {
                turn.id for turn in turns if turn.outcome is Outcome.RUNNING or turn.time >= self._guide_since
            }
            if new - self._seen_during_guide:
                self._seen_during_guide |= new
                self._show_guide(False)
