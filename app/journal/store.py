"""The journal on disk: SQLite in WAL mode, versioned and append-only."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from saywell.agent.errors import SaywellError
from saywell.app.journal.entries import ENTRY_TYPES, Entry, Record

FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent TEXT NOT NULL,
    resumable INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS entries (
    conversation INTEGER NOT NULL REFERENCES conversations,
    offset INTEGER NOT NULL,
    time REAL NOT NULL,
    kind TEXT NOT NULL,
    fields TEXT NOT NULL,
    UNIQUE (conversation, offset)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Journal:
    """For one thread at a time. Several processes may share the file, each with its own conversation."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._errors():
            path.touch(mode=0o600)
            self._db = sqlite3.connect(path, check_same_thread=False)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                self._db.close()
                raise SaywellError(f"The journal {path} was written by a newer Saywell. Upgrade to open it.")
            self._db.execute("PRAGMA journal_mode = WAL")
            # A commit survives the process without waiting for the disk, which would delay every answer.
            self._db.execute("PRAGMA synchronous = NORMAL")
            if version < FORMAT_VERSION:
                self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def begin(self, agent: str, *, resumable: bool) -> int:
        with self._errors(), self._db:
            query = "INSERT INTO conversations (agent, resumable) VALUES (?, ?) RETURNING id"
            return int(self._db.execute(query, (agent, resumable)).fetchone()[0])

    def resumable(self, agent: str) -> int | None:
        """The agent's own latest conversation: what was said to one is never sent to another."""
        with self._errors():
            query = "SELECT max(id) FROM conversations WHERE agent = ? AND resumable"
            (latest,) = self._db.execute(query, (agent,)).fetchone()
        return int(latest) if latest else None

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
        query = "SELECT offset, time, kind, fields FROM entries WHERE conversation = ? ORDER BY offset"
        with self._errors():
            return [
                Record(offset, time, _reader(kind).validate_python(json.loads(fields)))
                for offset, time, kind, fields in self._db.execute(query, (conversation,))
            ]

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise SaywellError(
                f"The journal {self._path} cannot be used: {error}. Check the free space and permissions."
            ) from error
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
