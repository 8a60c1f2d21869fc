"""The journal's formats. Each is a step from the one before, and none changes once it is released."""

import sqlite3
from pathlib import Path

from saywell.app.system.errors import SaywellError

_STEPS = (
    (
        """CREATE TABLE conversations (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            agent TEXT NOT NULL,
            resumable INTEGER NOT NULL
        )""",
        """CREATE TABLE entries (
            conversation INTEGER NOT NULL REFERENCES conversations,
            offset INTEGER NOT NULL,
            time REAL NOT NULL,
            kind TEXT NOT NULL,
            fields TEXT NOT NULL,
            UNIQUE (conversation, offset)
        )""",
    ),
    (
        "ALTER TABLE conversations ADD COLUMN title TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE conversations ADD COLUMN opened REAL NOT NULL DEFAULT 0",
        "CREATE TABLE unscrubbed (conversation INTEGER NOT NULL)",
    ),
)
FORMAT_VERSION = len(_STEPS)
_NO_SUCH_VERSION = 100  # from here on, the number is damaged


def upgrade(db: sqlite3.Connection, path: Path) -> None:
    """Make a connection ready for use, and bring its file to the present format, all or nothing."""
    check_version(db, path)
    db.execute("PRAGMA journal_mode = WAL")
    # A commit survives the process without waiting for the disk, which would delay every answer.
    db.execute("PRAGMA synchronous = NORMAL")
    db.execute("PRAGMA secure_delete = ON")
    db.execute("PRAGMA foreign_keys = ON")
    if _version(db) < FORMAT_VERSION:
        with db:
            db.execute("BEGIN IMMEDIATE")
            for step in _STEPS[_version(db) :]:  # read again, since another process may have been quicker
                for statement in step:
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def check_version(db: sqlite3.Connection, path: Path) -> None:
    if not 0 <= _version(db) < _NO_SUCH_VERSION:
        raise sqlite3.DatabaseError("the format's number is damaged")
    if _version(db) > FORMAT_VERSION:
        raise SaywellError(f"The journal {path} was written by a newer Saywell. Upgrade to open it.")


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
