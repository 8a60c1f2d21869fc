"""The colleague's line of jobs, and the notes that wait for a wake turn."""

from dataclasses import dataclass, replace

from saywell.app.speech.marks import Marks


@dataclass(frozen=True, slots=True)
class Task:
    id: int
    text: str
    marks: Marks = Marks()  # noqa: RUF009 (it is frozen)
    calls: frozenset[str] = frozenset()
    cancelled: bool = False  # and not acknowledged yet


@dataclass(frozen=True, slots=True)
class Jobs:
    queued: tuple[Task, ...] = ()
    running: Task | None = None
    notes: tuple[int, ...] = ()

    def add(self, task: Task) -> "Jobs":
        return replace(self, queued=(*self.queued, task))

    def without(self, job: int) -> "Jobs":
        return replace(self, queued=tuple(task for task in self.queued if task.id != job))

    def noting(self, *notes: int) -> "Jobs":
        return replace(self, notes=(*self.notes, *notes))

    def live(self, job: int) -> Task | None:
        task = self.running
        return task if task and task.id == job and not task.cancelled else None
