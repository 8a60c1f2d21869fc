"""Turns stored rows into records, so that a damaged row costs none of the others."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter

from saywell.app.conversation.turns import JobStatus, Origin
from saywell.app.journal import entries as e

_DAMAGED_BYTE = "\N{REPLACEMENT CHARACTER}"  # what is stored is ASCII, with even this one escaped
_LATEST_TIME = 30_000_000_000  # seconds; the year 2920, which every system can still format
_LOST_TASK = "(The journal's record of this task is damaged.)"


def as_records(rows: Iterable[tuple[int, object, str, str]]) -> tuple[list[e.Record], bool]:
    """And whether any is damaged. What is left of one becomes a notice, for `transcript`."""
    records: list[e.Record] = []
    damaged, time = False, 0.0
    for offset, at, kind, fields in rows:
        entry, time = as_entry(kind, fields), as_time(at) or time
        damaged |= entry is None or _DAMAGED_BYTE in fields
        records.append(e.Record(offset, time, entry or e.Noticed(f"A damaged entry: {kind} {fields}")))
    return records, damaged


def as_entry(kind: str, fields: str) -> e.Entry | None:
    try:
        return _reader(kind).validate_python(json.loads(fields, strict=False))
    except (KeyError, TypeError, ValueError):
        return None


def as_time(stored: object) -> float:
    return stored if isinstance(stored, int | float) and 0 <= stored < _LATEST_TIME else 0.0


@cache
def _reader(kind: str) -> TypeAdapter[e.Entry]:
    return TypeAdapter(e.ENTRY_TYPES[kind])


def with_beginnings(records: Iterable[e.Record]) -> Iterator[e.Record]:
    """Adds a stand-in to a whole conversation wherever the entry that began a turn or a job is lost."""
    queued: dict[int, e.Queued] = {}
    turns: set[int] = set()
    jobs: set[int] = set()
    notes: set[int] = set()
    for record in records:
        entry = record.entry
        match entry:
            case e.Queued():
                queued[entry.turn] = entry
            case e.Heard():
                turns.add(entry.turn)
            case e.Began():
                turns.add(entry.turn)
                record = replace(
                    record, entry=replace(entry, notes=tuple(n for n in entry.notes if n in notes))
                )
            case e.Wrote() | e.ToolCalled() | e.Replied() | e.Failed() | e.Stopped() if (
                entry.turn not in turns
            ):
                turns.add(entry.turn)
                said = queued.get(entry.turn)
                beginning = (
                    e.Heard(said.turn, said.text, said.origin) if said else e.Began(entry.turn, Origin.AGENT)
                )
                yield replace(record, entry=beginning)
            case e.JobReported(status=JobStatus.QUEUED):
                jobs.add(entry.job)
            case e.JobReported() | e.Noted() if entry.job not in jobs:
                jobs.add(entry.job)
                yield replace(record, entry=e.JobReported(entry.job, JobStatus.QUEUED, _LOST_TASK))
        if isinstance(entry, e.Noted):
            notes.add(entry.note)
        yield record
