"""Rebuilds a journal whose structure is damaged, from the rows that its pages still hold."""

import math
import os
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from saywell.app.journal import pages
from saywell.app.journal.formats import upgrade
from saywell.app.system.atomic import write_atomically
from saywell.app.system.errors import SaywellError

# The message of a damaged schema quotes it, and so may not be UTF-8.
DAMAGE = (sqlite3.DatabaseError, UnicodeDecodeError)

_CONSTANT_HEADER = b"SQLite format 3\0" + pages.PAGE_BYTES.to_bytes(2) + bytes([2, 2, 0, 64, 32, 32])
_HEADER_BYTES = 100
_UNKNOWN_AGENT = "unknown 0"  # no agent has this identity, so its conversations can only be read


class _EntryRow(NamedTuple):
    conversation: int
    offset: int
    time: float
    kind: str
    fields: str


def may_be_damage(error: Exception, path: Path) -> bool:
    """False for a full disk, a lock or a missing permission."""
    if isinstance(error, OSError):
        return False
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
    if code == sqlite3.SQLITE_READONLY:  # one byte of the header can say so too
        return os.access(path, os.W_OK)
    return code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT_UNIQUE) or code & 0xFF in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_TOOBIG,
    )


def is_whole(db: sqlite3.Connection) -> bool:
    """Whether SQLite finds its structure sound. The text of its entries is judged as they are read."""
    return db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)] and not (
        db.execute("PRAGMA foreign_key_check").fetchall()
    )


def damaged_copies(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.stem}.damaged-*{path.suffix}"))


def is_damaged(path: Path) -> bool:
    """Also compares its header and schema with a new journal's, which SQLite's own check does not."""
    with suppress(*DAMAGE), closing(sqlite3.connect(path)) as db, _empty_journal(path) as fresh:
        whole = _schema(db) >= _schema(fresh) and is_whole(db)
        return not (whole and db.serialize().startswith(_CONSTANT_HEADER))
    return True


def rebuild(path: Path) -> None:
    """In place, so that those who have it open can go on. A copy is kept of how it was."""
    with _empty_journal(path) as fresh:
        image = _read_image(path)
        if image.startswith(_CONSTANT_HEADER) and len(image) >= path.stat().st_size:
            _keep_copy(path, image)
        else:  # with zeros for the number of pages, SQLite goes by the file's size
            _replace_header(path, _CONSTANT_HEADER + bytes(8) + fresh.serialize()[32:_HEADER_BYTES])
        with closing(_connect_leniently(path)) as db:
            db.execute("BEGIN IMMEDIATE")  # what is written from here on would be lost
            _fill(fresh, db.serialize(), _deleted_conversations(db))
            db.rollback()
            fresh.backup(db)


@contextmanager
def _empty_journal(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(":memory:")) as db:
        upgrade(db, path)
        yield db


def _schema(db: sqlite3.Connection) -> set[object]:
    tables = db.execute("SELECT CAST(sql AS BLOB) FROM sqlite_schema WHERE sql NOT NULL").fetchall()
    return {db.execute("PRAGMA user_version").fetchone(), *(b"".join(sql.split()) for (sql,) in tables)}


def _connect_leniently(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.execute("PRAGMA writable_schema = ON")  # which lets a damaged schema and a short file pass
    return db


def _read_image(path: Path) -> bytes:
    """With what is in its write-ahead log. Empty when SQLite refuses its header."""
    try:
        with closing(_connect_leniently(path)) as db:
            return db.serialize()
    except DAMAGE:
        return b""


def _replace_header(path: Path, header: bytes) -> None:
    image = path.read_bytes()
    if not any(_as_entry_row(values) for _, values in pages.rows(image)):
        raise SaywellError(
            f"The journal {path} is damaged, and no conversation can be found in it. "
            "Move it aside, and Saywell starts a new one."
        )
    _keep_copy(path, image)
    with path.open("r+b") as file:
        file.write(header)


def _keep_copy(path: Path, image: bytes) -> None:
    write_atomically(path.with_stem(f"{path.stem}.damaged-{secrets.token_hex(4)}"), image)


def _deleted_conversations(db: sqlite3.Connection) -> set[int]:
    """The conversations of which a page may still hold stray copies."""
    with suppress(*DAMAGE):
        return {number for (number,) in db.execute("SELECT conversation FROM unscrubbed")}
    return set()


def _as_entry_row(values: tuple[pages.ColumnValue, ...]) -> _EntryRow | None:
    match values:
        case (int(conversation), int(offset), int(time) | float(time), str(kind), str(fields)):
            # SQLite would store NaN as NULL, which the table refuses.
            return _EntryRow(conversation, offset, 0 if math.isnan(time) else time, kind, fields)
    return None


def _fill(fresh: sqlite3.Connection, image: bytes, deleted: set[int]) -> None:
    """Copies the rows that the image holds, telling each one's table by its columns."""
    found: dict[int, list[tuple[int, _EntryRow]]] = defaultdict(list)
    add = "INSERT OR IGNORE INTO conversations VALUES (?, ?, ?, ?, ?)"
    with fresh:
        for rowid, values in pages.rows(image):
            match values:
                case (None, str(), 0 | 1):  # as format 1 wrote it
                    fresh.execute(add, (rowid, *values[1:], "", 0))
                case (None, str(), 0 | 1, str(), int() | float()):
                    fresh.execute(add, (rowid, *values[1:]))
                case _ if (entry := _as_entry_row(values)) and entry.conversation not in deleted:
                    found[entry.conversation].append((rowid, entry))
        for number, written in found.items():
            fresh.execute(add, (number, _UNKNOWN_AGENT, False, "", 0))
            entries = _with_offsets_mended([entry for _, entry in sorted(set(written))])
            fresh.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?)", entries)


def _with_offsets_mended(entries: list[_EntryRow]) -> Iterator[_EntryRow]:
    """Offsets count up in the order of writing. An entry that is out of step yields to those that are not."""
    offsets, strays = [-1, *(entry.offset for entry in entries), None], []
    for before, entry, after in zip(offsets, entries, offsets[2:], strict=False):
        if before is not None and after == before + 2:
            yield entry._replace(offset=before + 1)
        elif entry.offset - 1 == before or entry.offset + 1 == after:
            yield entry
        else:
            strays.append(entry)
    yield from strays
