"""The journal on disk: SQLite in WAL mode, versioned and append-only but for deleting a conversation."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from saywell.agent.errors import SaywellError
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import ENTRY_TYPES, Entry, Record
from saywell.app.journal.formats import upgrade

# As many turns as a model is ever offered. The rest of a long conversation is read only when it is wanted.
_RECENT_TURNS = 400

# What is needed of a conversation's earlier part in order to go on with it.
_STANDING = """
offset < :cut AND (
    kind IN ('colleague', 'job', 'note', 'bookmark')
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


class Journal:
    """For one thread at a time. Several processes may share the file, each with its own conversation."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._errors():
            path.touch(mode=0o600)
            self._db = sqlite3.connect(path, check_same_thread=False)
            try:
                upgrade(self._db, path)
            except BaseException:
                self._db.close()
                raise

    def close(self) -> None:
        self._db.close()

    def begin(self, agent: str, *, resumable: bool) -> int:
        with self._errors(), self._db:
            query = "INSERT INTO conversations (agent, resumable, opened) VALUES (?, ?, ?) RETURNING id"
            return int(self._db.execute(query, (agent, resumable, time.time())).fetchone()[0])

    def resumable(self, agent: str) -> int | None:
        """The agent's own that was last opened: what was said to one is never sent to another."""
        with self._errors():
            query = "SELECT id FROM conversations WHERE agent = ? AND resumable ORDER BY opened DESC, id DESC"
            row = self._db.execute(query, (agent,)).fetchone()
        return int(row[0]) if row else None

    def mark_opened(self, conversation: int) -> None:
        with self._errors(), self._db:
            self._db.execute("UPDATE conversations SET opened = ? WHERE id = ?", (time.time(), conversation))

    def rename(self, conversation: int, title: str) -> None:
        with self._errors(), self._db:
            self._db.execute("UPDATE conversations SET title = ? WHERE id = ?", (title, conversation))

    def delete(self, conversation: int) -> None:
        """Its words stay on disk until `scrub`."""
        with self._errors(), self._db:
            self._db.execute("DELETE FROM entries WHERE conversation = ?", (conversation,))
            self._db.execute("DELETE FROM conversations WHERE id = ?", (conversation,))
            self._db.execute("INSERT INTO unscrubbed VALUES (?)", (conversation,))

    def needs_scrubbing(self) -> bool:
        with self._errors():
            return bool(self._db.execute("SELECT 1 FROM unscrubbed").fetchall())

    def scrub(self) -> bool:
        """Leave no deleted word in the file or its write-ahead log. False when a reader is in the way."""
        with self._errors():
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

    def stored(self, only: int | None = None) -> list[Stored]:
        """Latest first, without those that hold nothing to read."""
        query = """
            SELECT id, agent, resumable, title,
                (SELECT fields FROM entries WHERE conversation = id AND kind IN ('queued', 'reply')
                    ORDER BY offset LIMIT 1) AS first,
                (SELECT time FROM entries WHERE conversation = id ORDER BY offset DESC LIMIT 1) AS latest
            FROM conversations WHERE id = coalesce(?, id) AND first NOT NULL ORDER BY latest DESC
        """
        with self._errors():
            return [
                Stored(number, identity, bool(resumable), title, json.loads(first)["text"], latest)
                for number, identity, resumable, title, first, latest in self._db.execute(query, (only,))
            ]

    def texts(self, conversation: int) -> Iterator[tuple[int | None, str]]:
        """Its utterances, responses, speeches and notes, latest first, each with its turn."""
        query = """
            SELECT fields FROM entries WHERE conversation = ?
            AND kind IN ('queued', 'reply', 'speech', 'answer', 'note') ORDER BY offset DESC
        """
        with self._errors(), closing(self._db.execute(query, (conversation,))) as rows:
            for fields in (json.loads(row[0]) for row in rows):
                yield fields.get("turn"), fields["text"] or ""

    def latest(self) -> int | None:
        """The conversation that was last written to."""
        with self._errors():
            row = self._db.execute("SELECT conversation FROM entries ORDER BY rowid DESC LIMIT 1").fetchone()
        return int(row[0]) if row else None

    def append(self, conversation: int, records: Sequence[Record]) -> None:
        rows = [(conversation, r.offset, r.time, r.entry.kind, json.dumps(asdict(r.entry))) for r in records]
        with self._errors(), self._db:
            self._db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)

    def read(self, conversation: int) -> list[Record]:
        return self._select("true", conversation=conversation)

    def read_recent(self, conversation: int) -> Conversation:
        query = """
            SELECT offset FROM entries WHERE conversation = ? AND kind = 'heard'
            ORDER BY offset DESC LIMIT 2 OFFSET ?
        """
        with self._errors():
            starts = self._db.execute(query, (conversation, _RECENT_TURNS - 1)).fetchall()
        if len(starts) < 2:
            return Conversation(self.read(conversation))
        values = {"conversation": conversation, "cut": starts[0][0]}
        return Conversation.recent(
            self._select(_STANDING, **values), self._select("offset >= :cut", **values)
        )

    def _select(self, condition: str, **values: Any) -> list[Record]:
        query = f"""
            SELECT offset, time, kind, fields FROM entries
            WHERE conversation = :conversation AND {condition} ORDER BY offset
        """
        with self._errors():
            return [
                Record(offset, at, _reader(kind).validate_python(json.loads(fields)))
                for offset, at, kind, fields in self._db.execute(query, values)
            ]

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise SaywellError(
                f"The journal {self._path} cannot be used: {error}. Check the free space and permissions."
            ) from error
        except sqlite3.IntegrityError as error:
            raise SaywellError("This conversation has been deleted, so no more of it is stored.") from error
        except (sqlite3.Error, ValidationError, json.JSONDecodeError, KeyError) as error:
            raise SaywellError(
                f"The journal {self._path} is damaged. Move it aside, and Saywell starts a new one."
            ) from error


@cache
def _reader(kind: str) -> TypeAdapter[Entry]:
    return TypeAdapter(ENTRY_TYPES[kind])


def as_json(record: Record, **more: object) -> str:
    head = {"offset": record.offset, "kind": record.entry.kind, "time": round(record.time, 3)}
    fields = asdict(record.entry)
    if "turn" in fields and fields["turn"] is None:
        del fields["turn"]
    return json.dumps(head | fields | more)
