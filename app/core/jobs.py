"""The colleague's line of jobs, the notes that wait for a wake turn, and the agent's own subagents."""

from dataclasses import dataclass, replace

from saywell.app.speech.marks import Marks


@dataclass(frozen=True, slots=True)
class OpenJob:
    id: int
    turn: int  # that delegated it
    marks: Marks = Marks()  # noqa: RUF009 (it is frozen)
    calls: frozenset[str] = frozenset()
    cancelled: bool = False  # and not acknowledged yet


@dataclass(frozen=True, slots=True)
class SubagentJob:
    id: int
    subagent: str  # the agent's name for it
    turn: int | None  # that started it


@dataclass(frozen=True, slots=True)
class Jobs:
    queued: tuple[OpenJob, ...] = ()
    running: OpenJob | None = None
    notes: tuple[int, ...] = ()
    subagents: tuple[SubagentJob, ...] = ()

    @property
    def at_work(self) -> tuple[int, ...]:
        return tuple(job.id for job in (self.running, *self.subagents) if job)

    def of_subagent(self, subagent: str) -> SubagentJob | None:
        return next((job for job in self.subagents if job.subagent == subagent), None)

    def add(self, job: OpenJob) -> "Jobs":
        return replace(self, queued=(*self.queued, job))

    def without(self, number: int) -> "Jobs":
        return replace(self, queued=tuple(job for job in self.queued if job.id != number))

    def noting(self, *notes: int) -> "Jobs":
        return replace(self, notes=(*self.notes, *notes))

    def live(self, number: int) -> OpenJob | None:
        job = self.running
        return job if job and job.id == number and not job.cancelled else None
