"""The colleague's jobs, newest first."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import CancelJob, Intent
from saywell.app.conversation.turns import Job, JobStatus
from saywell.ui import wording
from saywell.ui.widgets.boxes import ScrollColumn, column, discard, named, restyle, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.long_text import Fold
from saywell.ui.widgets.text import ElidedLabel, OptionalText, WrappedText

WIDTH = 290
NARROW_HEIGHT = 170  # under the conversation, where it must leave room for it
BATCH = 10  # ended jobs shown at first, and on each request for more
MOST_OPEN = 50  # the colleague takes them in order, so the oldest are the ones that matter
TASK_CHARACTERS = 160

_TONES = {
    JobStatus.PICKED_UP: "accent",
    JobStatus.WORKING: "accent",
    JobStatus.FAILED: "danger",
    JobStatus.INTERRUPTED: "warning",
}


class _JobView(QFrame):
    def __init__(self, job: Job, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        named(self, f"job-{job.id}", "Job", "panel")
        self._job: Job | None = None
        self._status = ElidedLabel(look="caption", name="jobStatus")
        self._detail = OptionalText("jobDetail", "Latest status")
        self._cancel = Button("cancelJob", "Cancel", lambda: emit(CancelJob(job.id)), tip="Cancel this job")
        self._notes, self._history = Fold("jobNotes"), Fold("jobHistory")
        task = WrappedText("jobTask", "Task", "note", wording.clipped(job.task, TASK_CHARACTERS))
        self._status.setMinimumHeight(self._cancel.sizeHint().height())
        body = column(
            task, self._detail, column(self._notes, self._history, gap=0), gap=4, margins=(0, 0, 8, 0)
        )
        self.setLayout(column(row(self._status, self._cancel), body, gap=0, margins=(12, 4, 4, 8)))

    def show_job(self, job: Job) -> None:
        if job is self._job:
            return
        self._job = job
        status, detail = job.statuses[-1]
        self._status.setText(_label(status))
        restyle(self._status, tone=_TONES.get(status, ""))
        self._detail.show_text(wording.clipped(detail, TASK_CHARACTERS))
        self._cancel.setVisible(status.open)
        self._notes.offer(
            wording.counted(len(job.notes), "note") if job.notes else "", lambda: "\n\n".join(job.notes)
        )
        self._history.offer("History", lambda: _history(job))


def _label(status: JobStatus) -> str:
    return status.replace("_", " ").capitalize()


def _history(job: Job) -> str:
    steps = (": ".join(filter(None, (_label(status), detail))) for status, detail in job.statuses)
    return "\n".join((f"Task: {job.task}", *steps))


class JobsPanel(QFrame):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._emit = emit
        self._jobs: dict[int, Job] = {}
        self._views: dict[int, _JobView] = {}
        self._ended_shown = BATCH
        named(self, "jobs", "Jobs")
        self._title = Button("jobsTitle", "Jobs", icon="unfolded", look="fold", tip="Show or hide the jobs")
        self._title.setCheckable(True)
        self._title.toggled.connect(self._unfold)
        self._scroller = ScrollColumn("Jobs", gap=8)
        self._more = Button("earlierJobs", "Show earlier jobs", self._show_more)
        self._scroller.items.addWidget(self._more)
        self._column = column(self._title, self._scroller, gap=6)
        self._column.addStretch()
        self.setLayout(self._column)
        self._narrow: bool | None = None
        self.hide()

    @property
    def open_count(self) -> int:
        return sum(job.status.open for job in self._jobs.values())

    @property
    def width_beside(self) -> int:
        """What it takes from the conversation's width."""
        return self.width() if self.isVisible() and not self._narrow else 0

    def show_jobs(self, jobs: Iterable[Job]) -> None:
        self._jobs.update((job.id, job) for job in jobs)
        active = [job.id for job in self._jobs.values() if job.status.open]
        ended = [job.id for job in self._jobs.values() if not job.status.open]
        shown = sorted(active[:MOST_OPEN] + ended[-self._ended_shown :], reverse=True)
        for gone in self._views.keys() - set(shown):
            discard(self._views.pop(gone), self._scroller.items)
        for place, job in enumerate(shown):
            if job not in self._views:
                self._views[job] = _JobView(self._jobs[job], self._emit)
                self._scroller.items.insertWidget(place, self._views[job])
            self._views[job].show_job(self._jobs[job])
        self._more.setVisible(len(ended) > self._ended_shown)
        self._title.relabel(f"Jobs · {len(active)} open" if active else "Jobs")
        self.setVisible(bool(self._jobs))

    def clear(self) -> None:
        self._jobs, self._ended_shown = {}, BATCH
        self.show_jobs(())

    def set_narrow(self, narrow: bool) -> None:
        """Narrow, it lies under the conversation and starts folded."""
        if narrow != self._narrow:
            self._narrow = narrow
            self._column.setContentsMargins(*((24, 4, 24, 0) if narrow else (4, 18, 16, 14)))
            self._title.setChecked(not narrow)
            self._unfold(not narrow)

    def _unfold(self, unfolded: bool) -> None:
        self._title.change_icon("unfolded" if unfolded else "right")
        self._scroller.setVisible(unfolded)
        self._scroller.setMaximumHeight(NARROW_HEIGHT if self._narrow else self.maximumHeight())
        self.setMinimumWidth(WIDTH if unfolded and not self._narrow else 0)
        self.setMaximumWidth(self._scroller.maximumWidth() if self._narrow else WIDTH)

    def _show_more(self) -> None:
        self._ended_shown += BATCH
        self.show_jobs(())
