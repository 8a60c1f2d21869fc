"""Folds a conversation's records into its turns, jobs and waiting utterances. That has no effects."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace

from saywell.app.conversation.questions import AskedForm
from saywell.app.conversation.tools import Decision, ToolCall, ToolResult
from saywell.app.conversation.turns import Card, Delivery, Job, JobStatus, Origin, Outcome, ToolUse, Turn
from saywell.app.journal import entries as e
from saywell.app.system.text import MAX_RESULT_CHARS


class Conversation:
    def __init__(self, records: Iterable[e.Record] = ()) -> None:
        self.length = 0
        self.has_earlier = False  # older turns were left on disk
        self.only_shown: set[int] = set()  # those fetched since, for the window and not for a model
        self.last_id = 0  # turns, jobs, notes and approvals are numbered from one counter
        self.turns: dict[int, Turn] = {}
        self.waiting: dict[int, e.Queued] = {}
        self.withdrawn: set[int] = set()  # taken back, or replaced by a reopened or retried turn
        self.draft = e.DraftKept("")
        self.colleague: str | None = None
        self.bookmarks: dict[str, str] = {}
        self.jobs: dict[int, Job] = {}
        self.notes: dict[int, e.Noted] = {}
        self.wake_notes: dict[int, tuple[int, ...]] = {}
        self.untold_notes: set[int] = set()  # those that wait for a wake turn
        self._heard_whole: set[int] = set()
        self._call_places: dict[tuple[int, str], int] = {}  # among the tools of its turn
        self._open_requests: dict[int, e.ApprovalRequested] = {}
        for record in records:
            self.apply(record)

    @classmethod
    def recent(cls, earlier: Sequence[e.Record], tail: Sequence[e.Record]) -> "Conversation":
        """From the latest records, and those of the earlier ones that still hold."""
        conversation = cls(earlier)
        conversation.untold_notes.clear()  # their wake turns are among what was left out
        for record in tail:
            conversation.apply(record)
        conversation.has_earlier = bool(tail and tail[0].offset)
        return conversation

    def add_earlier(self, whole: "Conversation") -> None:
        """Take the turns that were left on disk from a reading of all of it, which may be a moment old."""
        self.only_shown |= whole.turns.keys() - self.turns.keys()
        self.turns = whole.turns | self.turns
        self.withdrawn |= whole.withdrawn
        self.wake_notes = whole.wake_notes | self.wake_notes
        self._heard_whole |= whole._heard_whole
        self.has_earlier = False

    def latest(self, wanted: Callable[[Turn], object]) -> Turn | None:
        return next(filter(wanted, reversed(self.turns.values())), None)

    @property
    def latest_user_turn(self) -> Turn | None:
        return self.latest(lambda turn: turn.origin.is_the_users)

    def retryable(self, turn: int | None) -> Turn | None:
        """That turn, if it can be retried. With none named, the user's latest turn or a wake turn."""
        said = self.latest(lambda other: not other.origin.ambient and other.outcome is not Outcome.WITHDRAWN)
        return self.latest(
            lambda other: (
                other.can_retry
                and (other.id == turn if turn is not None else other is said or other.origin is Origin.WAKE)
            )
        )

    def apply(self, record: e.Record) -> Turn | Job | None:
        """Take in the next record, and return what it changed on screen."""
        self.length = record.offset + 1
        entry = record.entry
        numbers = (getattr(entry, name, None) or 0 for name in ("turn", "job", "note", "approval", "form"))
        self.last_id = max(self.last_id, *numbers)
        if isinstance(entry, e.JobReported | e.Noted):
            job = self.jobs[entry.job] = self._changed_job(entry)
            return job
        if turn := self._changed_turn(entry, record.time):
            self.turns[turn.id] = turn
        return turn

    def _changed_job(self, entry: e.JobReported | e.Noted) -> Job:
        if isinstance(entry, e.Noted):
            self.notes[entry.note] = entry
            self.untold_notes.add(entry.note)
            job = self.jobs[entry.job]
            return replace(job, notes=(*job.notes, entry.text))
        if entry.status is JobStatus.QUEUED:
            return Job(entry.job, entry.detail, ((entry.status, ""),))
        job = self.jobs[entry.job]
        return replace(job, statuses=(*job.statuses, (entry.status, entry.detail)))

    def _changed_turn(self, entry: e.Entry, time: float) -> Turn | None:
        match entry:
            case e.Queued():
                self.waiting[entry.turn] = entry
                if entry.from_text_box:
                    self.draft = e.DraftKept("")
            case e.Drafted():
                self.draft = e.DraftKept(f"{self.draft.text} {entry.text}".lstrip(), spoken=True)
            case e.DraftKept():
                self.draft = entry
            case e.ColleagueJoined():
                self.colleague = entry.name
            case e.Bookmarked():
                self.bookmarks[entry.keeper] = entry.token
            case e.Withdrawn():
                self.withdrawn.add(entry.turn)
                if unsent := self.waiting.pop(entry.turn, None):
                    return Turn(entry.turn, unsent.origin, unsent.text, time, Outcome.WITHDRAWN)
                if sent := self.turns.get(entry.turn):
                    return replace(sent, can_retry=False)
            case e.Heard():
                self.waiting.pop(entry.turn, None)
                return Turn(
                    entry.turn,
                    entry.origin,
                    entry.text,
                    time,
                    raw=entry.raw,
                    project=entry.project,
                    images=entry.images,
                )
            case e.Reopened():
                self.withdrawn.add(entry.turn)
                if not self.waiting.pop(entry.turn, None) and (turn := self.turns.get(entry.turn)):
                    outcome = turn.outcome if turn.tools else Outcome.WITHDRAWN  # what ran stays in view
                    return replace(turn, can_retry=False, outcome=outcome)
            case e.Began():
                if entry.origin is Origin.WAKE:
                    self.wake_notes[entry.turn] = entry.notes
                    self.untold_notes -= set(entry.notes)
                words = "\n\n".join(self.notes[note].text for note in entry.notes)
                return Turn(entry.turn, entry.origin, words, time, project=entry.project)
            case e.Decided():
                asked = self._open_requests.pop(entry.approval, None)
                if asked and (turn := self.turns.get(asked.turn or 0)):
                    decision = Decision(entry.verdict, entry.reason)
                    return self._with_use(
                        turn, asked.call, lambda use: replace(use, asking=False, decision=decision)
                    )
            case _ if turn := self.turns.get(getattr(entry, "turn", 0)):  # or it was left on disk
                return self._continued(turn, entry)
        return None

    def _continued(self, turn: Turn, entry: e.Entry) -> Turn | None:
        match entry:
            case e.Answered():
                return replace(turn, words=entry.text or "")
            case e.TypedInTerminal():
                return replace(turn, words="\n\n".join(filter(None, (turn.words, entry.text))))
            case e.Planned():
                return replace(turn, plan=entry.plan)
            case e.Wrote():
                return replace(turn, response=turn.response[: entry.keep] + entry.text)
            case e.Thought():
                return replace(turn, reasoning=turn.reasoning + entry.text)
            case e.ToolCalled():
                return self._with_call(turn, entry)
            case e.ApprovalRequested():
                self._open_requests[entry.approval] = entry
                return self._with_use(turn, entry.call, lambda use: replace(use, asking=True))
            case e.ToolPrinted():
                return self._with_use(
                    turn,
                    entry.call,
                    lambda use: replace(use, printed=(use.printed + entry.text)[-MAX_RESULT_CHARS:]),
                )
            case e.ToolReturned():
                result = ToolResult(entry.call, entry.ok, entry.output, entry.denied, entry.in_background)
                return self._with_use(
                    turn,
                    entry.call,
                    lambda use: replace(use, result=result, printed="" if result.output else use.printed),
                )
            case e.QuestionAsked() | e.FormEnded():
                return _with_form(turn, entry)
            case e.Retried():
                self.withdrawn.add(turn.id)
                self.untold_notes.update(self.wake_notes.get(turn.id, ()))
                return replace(turn, can_retry=False)
            case e.Replied() | e.Failed() | e.Stopped() | e.Timed():
                return _with_ending(turn, entry)
            case e.Spoke():
                return replace(turn, card=Card(entry.text, entry.source, Delivery.WAITING, entry.remark))
            case e.Played():
                return self._with_delivery(turn, entry.delivery)
        return None

    def _with_call(self, turn: Turn, entry: e.ToolCalled) -> Turn | None:
        call = ToolCall(entry.call, entry.name, entry.arguments, entry.diff, entry.action, entry.paths)
        if self._call_places.setdefault((turn.id, call.id), len(turn.tools)) == len(turn.tools):
            return replace(turn, tools=(*turn.tools, ToolUse(call, position=len(turn.response))))
        return self._with_use(turn, call.id, lambda use: replace(use, call=call))

    def _with_use(self, turn: Turn, call: str, changed: Callable[[ToolUse], ToolUse]) -> Turn | None:
        if (place := self._call_places.get((turn.id, call))) is None:
            return None
        tools = list(turn.tools)
        tools[place] = changed(tools[place])
        return replace(turn, tools=tuple(tools))

    def _with_delivery(self, turn: Turn, delivery: Delivery) -> Turn:
        if delivery is Delivery.HEARD:
            self._heard_whole.add(turn.id)
        elif turn.id in self._heard_whole and delivery is not Delivery.PLAYING:
            delivery = Delivery.HEARD  # cutting a replay short does not undo having heard it
        return replace(turn, card=turn.card and replace(turn.card, delivery=delivery))


def _with_form(turn: Turn, entry: e.QuestionAsked | e.FormEnded) -> Turn:
    forms = {form.id: form for form in turn.forms}
    form = forms.get(entry.form, AskedForm(entry.form, len(turn.tools), ()))
    if isinstance(entry, e.QuestionAsked):
        forms[form.id] = replace(form, questions=(*form.questions[: entry.index], entry.question))
    else:
        forms[form.id] = replace(form, outcome=entry.outcome, answers=entry.answers)
    return replace(turn, forms=tuple(forms.values()))


def _with_ending(turn: Turn, entry: e.Replied | e.Failed | e.Stopped | e.Timed) -> Turn:
    can_retry = turn.origin in (Origin.VOICE, Origin.TYPED, Origin.WAKE)
    match entry:
        case e.Replied():
            return replace(turn, outcome=Outcome.ENDED_WELL, response=entry.text, question=entry.question)
        case e.Failed():
            outcome = Outcome.POSSIBLY_CUT if entry.possibly_cut else Outcome.FAILED
            return replace(turn, outcome=outcome, failure=entry.reason, can_retry=can_retry)
        case e.Stopped(corrected=True):
            return replace(turn, outcome=Outcome.CORRECTED)
        case e.Stopped():
            return replace(turn, outcome=Outcome.STOPPED, can_retry=can_retry)
        case e.Timed():
            stages = (
                (stage, ms) for stage, ms in asdict(entry).items() if stage != "turn" and ms is not None
            )
            return replace(turn, timing=tuple(stages))
