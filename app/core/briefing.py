"""What an agent is told of the conversation: its history, the jobs, and the notes that wake it."""

import json

from saywell.app.conversation.tools import ToolResult
from saywell.app.conversation.turns import Job, JobStatus, Origin, Outcome, Source, Turn
from saywell.app.core.effects import RunJob, RunTurn
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import Exchange, Request
from saywell.app.speech.phrases import phrase

_LONGEST_NOTE_BYTES = 256_000
_PREVIEW_CHARACTERS = 500
# Once its wake turn has told of a note, a long one is not worth the context that it would take.
_REMEMBERED_NOTE_BYTES = 8_000
# A long history loses its oldest turns this many at a time, which keeps a server's prompt cache valid.
_HISTORY_STEP = 200
_FINISHED_JOBS_TOLD = 3
_ENDINGS = {Outcome.STOPPED: "stopped_reply", Outcome.POSSIBLY_CUT: "possibly_cut_reply"}


def turn_request(past: Conversation, run: RunTurn) -> Request:
    turn = past.turns[run.work]
    if turn.origin is not Origin.WAKE:
        return user_request(past, run, turn.words, voice=turn.origin is Origin.VOICE)
    notes = past.wake_notes[turn.id]
    report, preview = (_wake_report(past, notes, longest) for longest in (_LONGEST_NOTE_BYTES, 0))
    return Request(report, True, run.context + _job_context(past), _history(past), preview=preview)


def user_request(past: Conversation, run: RunTurn, words: str, *, voice: bool) -> Request:
    """The turn need not be in the journal yet."""
    context = run.context + _job_context(past)
    return Request(words, voice, context, _history(past), steers=run.corrects is not None, images=run.images)


def job_request(past: Conversation, run: RunJob) -> Request:
    """The colleague sees its own tasks and their results, and nothing that the user said."""
    done = [job for job in past.jobs.values() if job.status is JobStatus.DONE]
    history = tuple(Exchange(job.task, "".join(job.notes[-1:])) for job in done[_first_offered(len(done)) :])
    return Request(past.jobs[run.work].task, history=history)


def _first_offered(count: int) -> int:
    return max(0, count // _HISTORY_STEP - 1) * _HISTORY_STEP


def _history(past: Conversation) -> tuple[Exchange, ...]:
    turns = [turn for turn in past.turns.values() if _is_history(past, turn)]
    return tuple(_exchange(past, turn) for turn in turns[_first_offered(len(turns)) :])


def _is_history(past: Conversation, turn: Turn) -> bool:
    if turn.origin not in (Origin.VOICE, Origin.TYPED, Origin.WAKE) or turn.id in past.only_shown:
        return False
    if turn.tools:
        return True  # what a tool did cannot be taken back, so the agent must know of it
    if turn.id in past.withdrawn:
        return False
    answered = turn.outcome in (Outcome.ENDED_WELL, Outcome.POSSIBLY_CUT)
    return answered or (turn.outcome is Outcome.STOPPED and turn.can_retry)


def _exchange(past: Conversation, turn: Turn) -> Exchange:
    words = turn.words
    if turn.origin is Origin.WAKE:
        words = _wake_report(past, past.wake_notes[turn.id], _REMEMBERED_NOTE_BYTES)
    response = turn.response
    if turn.outcome is not Outcome.ENDED_WELL:
        ending = phrase(_ENDINGS.get(turn.outcome, "failed_reply"))
        response = f"{response}\n\n{ending}".strip()
    spoken = turn.card.text if turn.card and turn.card.source is Source.AUTHORED else None
    tools = tuple(
        (use.call, use.result or ToolResult(use.call.id, False, phrase("unknown_result")))
        for use in turn.tools
    )
    if turn.id in past.withdrawn:
        return Exchange(phrase("withdrawn_message"), phrase("withdrawn_reply"), tools=tools)
    return Exchange(words, response, spoken, tools)


def _job_context(past: Conversation) -> tuple[str, ...]:
    finished = [job for job in past.jobs.values() if not job.status.open][-_FINISHED_JOBS_TOLD:]
    jobs = finished + [job for job in past.jobs.values() if job.status.open]
    return (phrase("jobs", jobs="\n".join(map(_job_line, jobs))),) if jobs and past.colleague else ()


def _job_line(job: Job) -> str:
    status, detail = job.statuses[-1]
    facts = {"task": job.task, "status": status, "detail": detail, "latest_note": "".join(job.notes[-1:])}
    return json.dumps(
        {key: text[:_PREVIEW_CHARACTERS] for key, text in facts.items() if text}, ensure_ascii=False
    )


def _wake_report(past: Conversation, notes: tuple[int, ...], longest_bytes: int) -> str:
    parts = []
    for note in (past.notes[number] for number in notes):
        task = json.dumps(past.jobs[note.job].task[:_PREVIEW_CHARACTERS], ensure_ascii=False)
        if len(note.text) <= _PREVIEW_CHARACTERS or len(note.text.encode()) <= longest_bytes:
            parts.append(phrase("note", task=task, text=note.text))
        else:
            parts.append(phrase("note_preview", task=task, text=note.text[:_PREVIEW_CHARACTERS]))
    return phrase("wake", notes="\n\n".join(parts))
