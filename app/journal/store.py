"""The journal on disk: SQLite in WAL mode, versioned and append-only but for deleting a conversation."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from saywell.app.journal import repair, rows
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Entry, Record
from saywell.app.journal.formats import upgrade
from saywell.app.system.errors import SaywellError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# As many turns as a model is ever offered. The rest of a long conversation is read only when it is wanted.
_RECENT_TURNS = 400

# What is needed of a conversation's earlier part in order to go on with it.
_STANDING = """
offset < :cut AND (
    kind IN ('colleague', 'job', 'note', 'bookmark', 'draft')
    OR kind = 'queued' AND json_extract(fields, '$.turn') NOT IN (
        SELECT json_extract(fields, '$.turn') FROM entries
        WHERE conversation = :conversation AND kind IN ('heard', 'withdrawn', 'reopened')
    )
)
"""


@dataclass(frozen=True, slots=True)
class Stored:
    """What the journal knows of a conversation without reading it."""

    number: int
    identity: str  # of its agent
    resumable: bool
    title: str  # the user's, if they have given one
    first_text: str
    time: float  # of its latest entry


def _repairing(
    method: Callable[Concatenate["Journal", Arguments], Result],
) -> Callable[Concatenate["Journal", Arguments], Result]:
    """What fails on a damaged file is tried again after a repair. Any other failure is put in words."""

    @wraps(method)
    def call(journal: "Journal", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with _explained(journal.path):
            try:
                return method(journal, *arguments, **options)
            except repair.DAMAGE as error:
                if not repair.may_be_damage(error, journal.path):
                    raise
            if repair.is_damaged(journal.path):
                journal._repair()
            return method(journal, *arguments, **options)

    return call


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (*repair.DAMAGE, OSError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
            message = "This conversation has been deleted, so no more of it is stored."
        elif code == sqlite3.SQLITE_BUSY:
            message = f"The journal {path} cannot be used while another program keeps it locked."
        elif (
            isinstance(error, OSError)
            or code == sqlite3.SQLITE_READONLY
            or not repair.may_be_damage(error, path)
        ):
            message = f"The journal {path} cannot be used: {error}. Check the free space and permissions."
        else:
            message = (
                f"The journal {path} is damaged beyond repair. Move it aside, and Saywell starts a new one."
            )
        raise SaywellError(message) from error


class Journal:
    """For one thread at a time. Several processes may share the file, each with its own conversation."""

    def __init__(self, path: Path, report: Callable[[str, str], None] = lambda *_: None) -> None:
        """`report` is told of damage, by topic. An empty message says that it is over."""
        self.path = path
        self._report = report
        with _explained(path):
            path.touch(mode=0o600)
            self._db = self._connect()
        try:
            self._upgrade()
        except BaseException:
            self.close()
            raise

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, check_same_thread=False)
        db.text_factory = lambda stored: stored.decode(errors="replace")
        return db

    @_repairing
    def _upgrade(self) -> None:
        upgrade(self._db, self.path)

    def _repair(self) -> None:
        self._db.close()  # the last to close moves the write-ahead log into the file
        try:
            repair.rebuild(self.path)
        finally:
            self._db = self._connect()
        upgrade(self._db, self.path)
        self._tell_of_repairs()

    def _tell_of_repairs(self) -> None:
        if copies := repair.damaged_copies(self.path):
            self._report(
                "repaired journal",
                "The journal was damaged, and has been rebuilt from all that could be read. "
                f"The damaged file is kept as {', '.join(map(str, copies))}. "
                "Delete that when you no longer need it: it still holds what you delete here.",
            )

    @_repairing
    def check(self) -> None:
        """Look for the damage that hides rows and raises no error. It reads the whole file."""
        if repair.is_whole(self._db):
            self._tell_of_repairs()
        else:
            self._repair()

    def close(self) -> None:
        self._db.close()

    @_repairing
    def begin(self, agent: str, *, resumable: bool) -> int:
        with self._db:
            query = "INSERT INTO conversations (agent, resumable, opened) VALUES (?, ?, ?) RETURNING id"
            return int(self._db.execute(query, (agent, resumable, time.time())).fetchone()[0])

    @_repairing
    def resumable(self, agent: str) -> int | None:
        """The agent's own that was last opened: what was said to one is never sent to another."""
        query = "SELECT id FROM conversations WHERE agent = ? AND resumable ORDER BY opened DESC, id DESC"
        row = self._db.execute(query, (agent,)).fetchone()
        return int(row[0]) if row else None

    @_repairing
    def mark_opened(self, conversation: int) -> None:
        with self._db:
            self._db.execute("UPDATE conversations SET opened = ? WHERE id = ?", (time.time(), conversation))

    @_repairing
    def rename(self, conversation: int, title: str) -> None:
        with self._db:
            self._db.execute("UPDATE conversations SET title = ? WHERE id = ?", (title, conversation))

    @_repairing
    def delete(self, conversation: int) -> None:
        """Its words stay on disk until `scrub`."""
        with self._db:
            self._db.execute("DELETE FROM entries WHERE conversation = ?", (conversation,))
            self._db.execute("DELETE FROM conversations WHERE id = ?", (conversation,))
            self._db.execute("INSERT INTO unscrubbed VALUES (?)", (conversation,))
        self._report(f"damaged conversation {conversation}", "")

    @_repairing
    def needs_scrubbing(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM unscrubbed").fetchall())

    @_repairing
    def scrub(self) -> bool:
        """Leave no deleted word in the file or its write-ahead log. False when a reader is in the way."""
        self._db.execute("VACUUM")  # secure_delete misses the copies that splitting a page has left
        (busy, *_) = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if not busy:
            with self._db:
                self._db.execute("DELETE FROM unscrubbed")
        return not busy

    def find(self, conversation: int) -> Stored:
        if found := self.stored(conversation):
            return found[0]
        raise SaywellError("That conversation is no longer stored.")

    @_repairing
    def stored(self, only: int | None = None) -> list[Stored]:
        """Latest first, without those that hold nothing to read."""
        query = """
            SELECT id, CAST(agent AS TEXT), resumable, CAST(title AS TEXT),
                coalesce(
                    (SELECT fields FROM entries WHERE conversation = id AND kind IN ('queued', 'reply')
                        ORDER BY offset LIMIT 1),
                    (SELECT fields FROM entries WHERE conversation = id AND kind IN ('drafted', 'draft')
                        ORDER BY offset LIMIT 1)
                ) AS first,
                (SELECT time FROM entries WHERE conversation = id ORDER BY offset DESC LIMIT 1) AS latest
            FROM conversations WHERE id = coalesce(?, id) AND first NOT NULL ORDER BY latest DESC
        """
        return [
            Stored(
                number,
                identity,
                bool(resumable),
                title,
                _text(rows.as_entry("drafted", first)),  # whichever kind it is, only its text is read
                rows.as_time(latest),
            )
            for number, identity, resumable, title, first, latest in self._db.execute(query, (only,))
        ]

    @_repairing
    def texts(self, conversation: int) -> list[tuple[int | None, str]]:
        """Its utterances, responses, speeches and notes, latest first, each with its turn."""
        query = """
            SELECT kind, fields FROM entries WHERE conversation = ?
            AND kind IN ('queued', 'reply', 'speech', 'answer', 'note') ORDER BY offset DESC
        """
        entries = (rows.as_entry(*row) for row in self._db.execute(query, (conversation,)))
        return [(getattr(entry, "turn", None), _text(entry)) for entry in entries]

    @_repairing
    def latest(self) -> int | None:
        """The conversation that was last written to."""
        row = self._db.execute("SELECT conversation FROM entries ORDER BY rowid DESC LIMIT 1").fetchone()
        return int(row[0]) if row else None

    @_repairing
    def append(self, conversation: int, records: Sequence[Record]) -> None:
        new = [(conversation, r.offset, r.time, r.entry.kind, json.dumps(asdict(r.entry))) for r in records]
        with self._db:
            self._db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", new)

    @_repairing
    def read(self, conversation: int) -> list[Record]:
        records, damaged = self._select("true", conversation=conversation)
        whole = list(rows.with_beginnings(records))
        if damaged or len(whole) > len(records) or _has_gaps(records, first=0):
            self._report(
                f"damaged conversation {conversation}",
                f"Part of a conversation is damaged in the journal {self.path}, so a turn or a note may be "
                f"incomplete. `saywell transcript {conversation}` prints all that is left of it.",
            )
        return whole

    @_repairing
    def read_recent(self, conversation: int) -> Conversation:
        query = """
            SELECT offset FROM entries WHERE conversation = ? AND kind = 'heard'
            ORDER BY offset DESC LIMIT 2 OFFSET ?
        """
        starts = self._db.execute(query, (conversation, _RECENT_TURNS - 1)).fetchall()
        if len(starts) == 2:
            values = {"conversation": conversation, "cut": starts[0][0]}
            # Only a reading of all of it can make up for a damaged entry.
            with suppress(sqlite3.OperationalError, KeyError):
                standing, damaged_before = self._select(_STANDING, **values)
                tail, damaged = self._select("offset >= :cut", **values)
                if not (damaged_before or damaged or _has_gaps(tail, first=values["cut"])):
                    return Conversation.recent(standing, tail)
        return Conversation(self.read(conversation))

    def _select(self, condition: str, **values: Any) -> tuple[list[Record], int]:
        query = f"""
            SELECT offset, time, CAST(kind AS TEXT), CAST(fields AS TEXT) FROM entries
            WHERE conversation = :conversation AND {condition} ORDER BY offset
        """
        return rows.as_records(self._db.execute(query, values))


def _has_gaps(records: Sequence[Record], first: int) -> bool:
    return any(record.offset != offset for offset, record in enumerate(records, first))


def _text(entry: Entry | None) -> str:
    return getattr(entry, "text", None) or ""


def as_json(record: Record, **more: object) -> str:
    head = {"offset": record.offset, "kind": record.entry.kind, "time": round(record.time, 3)}
    fields = asdict(record.entry)
    if "turn" in fields and fields["turn"] is None:
        del fields["turn"]
    return json.dumps(head | fields | more)
