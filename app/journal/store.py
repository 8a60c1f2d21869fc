"""The journal on disk: SQLite in WAL mode, versioned and append-only but for deleting a conversation."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from saywell.app.journal import repair, rows
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Bookmarked, Entry, Record
from saywell.app.journal.formats import upgrade
from saywell.app.system.errors import SaywellError

Result = TypeVar("Result")

# As many turns as a model is ever offered. The rest of a long conversation is read only when it is wanted.
RECENT_TURNS = 400

# What is needed of a conversation's earlier part in order to go on with it.
_STILL_NEEDED = """
offset < :cut AND (
    kind IN ('colleague', 'job', 'note', 'bookmark', 'draft')
    OR kind = 'queued' AND json_extract(fields, '$.turn') NOT IN (
        SELECT json_extract(fields, '$.turn') FROM entries
        WHERE conversation = :conversation AND kind IN ('heard', 'withdrawn', 'reopened')
    )
)
"""


@dataclass(frozen=True, slots=True)
class StoredConversation:
    """A conversation's row in the list, found without reading its entries."""

    number: int
    identity: str  # of its agent
    resumable: bool
    title: str  # the user's, if they have given one
    first_text: str
    is_markdown: bool  # that text is a response, and not the user's words
    time: float  # of its latest entry


class Journal:
    """For one thread at a time. Several processes may share the file, each with its own conversation.

    A damaged file is repaired when it is met. Every other failure is raised as a SaywellError.
    """

    def __init__(self, path: Path, report: Callable[[str, str], None] = lambda *_: None) -> None:
        """`report` is told of damage, by topic. An empty message says that it is over."""
        self.path = path
        self._report = report
        with _explaining(path):
            path.touch(mode=0o600)
            self._db = self._connect()
        try:
            self._repairing(lambda: upgrade(self._db, path))
        except BaseException:
            self.close()
            raise

    def check(self) -> None:
        """Look for the damage that hides rows and raises no error. It reads the whole file."""
        self._repairing(lambda: self._report_repairs() if repair.is_whole(self._db) else self._repair())

    def close(self) -> None:
        self._db.close()

    def begin(self, agent: str, *, resumable: bool) -> int:
        query = "INSERT INTO conversations (agent, resumable, opened) VALUES (?, ?, ?) RETURNING id"
        return int(self._execute(query, agent, resumable, time.time())[0][0])

    def resumable(self, agent: str) -> int | None:
        """The agent's own that was last opened: what was said to one is never sent to another."""
        query = "SELECT id FROM conversations WHERE agent = ? AND resumable ORDER BY opened DESC, id DESC"
        return next((int(number) for (number,) in self._execute(query, agent)), None)

    def bookmarked(self, agent: str, bookmark: Bookmarked) -> int | None:
        """The agent's conversation whose latest bookmark this is."""
        query = """
            SELECT conversation, fields FROM entries JOIN conversations ON id = conversation
            WHERE agent = ? AND resumable AND kind = 'bookmark' ORDER BY conversation, offset
        """
        marks = (
            (number, rows.as_entry("bookmark", fields)) for number, fields in self._execute(query, agent)
        )
        latest = {
            n: mark for n, mark in marks if isinstance(mark, Bookmarked) and mark.keeper == bookmark.keeper
        }
        return next((int(number) for number, mark in reversed(latest.items()) if mark == bookmark), None)

    def latest(self) -> int | None:
        """The conversation that was last written to."""
        query = "SELECT conversation FROM entries ORDER BY rowid DESC LIMIT 1"
        return next((int(number) for (number,) in self._execute(query)), None)

    def mark_opened(self, conversation: int) -> None:
        self._execute("UPDATE conversations SET opened = ? WHERE id = ?", time.time(), conversation)

    def reassign(self, old: str, new: str) -> None:
        """Give the conversations of one identity to another, which is the same party."""
        self._execute("UPDATE conversations SET agent = ? WHERE agent = ?", new, old)

    def rename(self, conversation: int, title: str) -> None:
        self._execute("UPDATE conversations SET title = ? WHERE id = ?", title, conversation)

    def append(self, conversation: int, records: Sequence[Record]) -> None:
        new = [(conversation, r.offset, r.time, r.entry.kind, json.dumps(asdict(r.entry))) for r in records]
        self._transaction([("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", row) for row in new])

    def delete(self, conversation: int) -> None:
        """Its words stay on disk until `scrub`."""
        statements = (
            "DELETE FROM entries WHERE conversation = ?",
            "DELETE FROM conversations WHERE id = ?",
            "INSERT INTO unscrubbed VALUES (?)",
        )
        self._transaction([(statement, [conversation]) for statement in statements])
        self._report(f"damaged conversation {conversation}", "")

    def needs_scrubbing(self) -> bool:
        return bool(self._execute("SELECT 1 FROM unscrubbed"))

    def scrub(self) -> bool:
        """Leave no deleted word in the file or its write-ahead log. False when a reader is in the way."""
        self._execute("VACUUM")  # secure_delete misses the copies that splitting a page has left
        busy = self._execute("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]
        if not busy:
            self._execute("DELETE FROM unscrubbed")
        return not busy

    def find(self, conversation: int) -> StoredConversation:
        if found := self.stored(conversation):
            return found[0]
        raise SaywellError("That conversation is no longer stored.")

    def stored(self, only: int | None = None) -> list[StoredConversation]:
        """Latest first, without those that hold nothing to read."""
        query = """
            SELECT id, CAST(agent AS TEXT), resumable, CAST(title AS TEXT),
                coalesce(
                    (SELECT fields FROM entries WHERE conversation = id
                        AND kind IN ('queued', 'prompt', 'reply') ORDER BY offset LIMIT 1),
                    (SELECT fields FROM entries WHERE conversation = id AND kind IN ('drafted', 'draft')
                        ORDER BY offset LIMIT 1)
                ) AS first,
                (SELECT time FROM entries WHERE conversation = id ORDER BY offset DESC LIMIT 1) AS latest,
                (SELECT kind FROM entries WHERE conversation = id AND kind IN ('queued', 'prompt', 'reply')
                    ORDER BY offset LIMIT 1)
            FROM conversations WHERE id = coalesce(?, id) AND first NOT NULL ORDER BY latest DESC
        """
        return [
            StoredConversation(
                number,
                identity,
                bool(resumable),
                title,
                _text(rows.as_entry("drafted", first)),  # whichever kind it is, only its text is read
                kind == "reply",
                rows.as_time(latest),
            )
            for number, identity, resumable, title, first, latest, kind in self._execute(query, only)
        ]

    def texts(self, conversation: int) -> list[tuple[int | None, str]]:
        """Its utterances, responses, speeches and notes, latest first, each with its turn."""
        query = """
            SELECT kind, fields FROM entries WHERE conversation = ?
            AND kind IN ('queued', 'prompt', 'reply', 'speech', 'answer', 'note') ORDER BY offset DESC
        """
        entries = (rows.as_entry(*row) for row in self._execute(query, conversation))
        return [(getattr(entry, "turn", None), _text(entry)) for entry in entries]

    def read(self, conversation: int) -> list[Record]:
        records, damaged = self._select(conversation, "true")
        whole = list(rows.with_beginnings(records))
        if damaged or len(whole) > len(records) or _has_gaps(records, first=0):
            self._report(
                f"damaged conversation {conversation}",
                f"Part of a conversation is damaged in the journal {self.path}, so a turn or a note may be "
                f"incomplete. `saywell transcript {conversation}` prints all that is left of it.",
            )
        return whole

    def read_recent(self, conversation: int, turns: int = RECENT_TURNS) -> Conversation:
        """Its last turns, with what still holds from before them."""
        query = """
            SELECT offset FROM entries WHERE conversation = ? AND kind = 'heard'
            ORDER BY offset DESC LIMIT 2 OFFSET ?
        """
        starts = self._execute(query, conversation, turns - 1)
        if len(starts) == 2:
            cut = starts[0][0]
            # A damaged entry fails the query or the reading. Only a reading of all of it makes up for that.
            with suppress(SaywellError, KeyError):
                earlier, damaged_before = self._select(conversation, _STILL_NEEDED, cut)
                tail, damaged = self._select(conversation, "offset >= :cut", cut)
                if not (damaged_before or damaged or _has_gaps(tail, first=cut)):
                    return Conversation.recent(earlier, tail)
        return Conversation(self.read(conversation))

    def _select(self, conversation: int, condition: str, cut: int = 0) -> tuple[list[Record], bool]:
        query = f"""
            SELECT offset, time, CAST(kind AS TEXT), CAST(fields AS TEXT) FROM entries
            WHERE conversation = :conversation AND {condition} ORDER BY offset
        """
        values = {"conversation": conversation, "cut": cut}
        return self._repairing(lambda: rows.as_records(self._db.execute(query, values)))

    def _execute(self, statement: str, *values: object) -> list[Any]:
        return self._transaction([(statement, values)])

    def _transaction(self, statements: list[tuple[str, Sequence[object]]]) -> list[Any]:
        """All of them or none. Returns their rows."""

        def run() -> list[Any]:
            with self._db:
                return [row for statement in statements for row in self._db.execute(*statement)]

        return self._repairing(run)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, check_same_thread=False)
        db.text_factory = lambda stored: stored.decode(errors="replace")
        return db

    def _repairing(self, work: Callable[[], Result]) -> Result:
        """What fails on a damaged file is tried again after a repair."""
        with _explaining(self.path):
            try:
                return work()
            except repair.DAMAGE as error:
                if not repair.may_be_damage(error, self.path):
                    raise
            if repair.is_damaged(self.path):
                self._repair()
            return work()

    def _repair(self) -> None:
        self._db.close()  # the last to close moves the write-ahead log into the file
        try:
            repair.rebuild(self.path)
        finally:
            self._db = self._connect()
        upgrade(self._db, self.path)
        self._report_repairs()

    def _report_repairs(self) -> None:
        if copies := repair.damaged_copies(self.path):
            self._report(
                "repaired journal",
                "The journal was damaged, and has been rebuilt from all that could be read. "
                f"The damaged file is kept as {', '.join(map(str, copies))}. "
                "Delete that when you no longer need it: it still holds what you delete here.",
            )


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (*repair.DAMAGE, OSError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
            raise SaywellError("This conversation has been deleted, so no more of it is stored.") from error
        if code == sqlite3.SQLITE_BUSY:
            trouble = "cannot be used while another program keeps it locked."
        elif code != sqlite3.SQLITE_READONLY and repair.may_be_damage(error, path):
            trouble = "is damaged beyond repair. Move it aside, and Saywell starts a new one."
        else:
            trouble = f"cannot be used: {error}. Check the free space and permissions."
        raise SaywellError(f"The journal {path} {trouble}") from error


def _has_gaps(records: Sequence[Record], first: int) -> bool:
    return any(record.offset != offset for offset, record in enumerate(records, first))


def _text(entry: Entry | None) -> str:
    return getattr(entry, "text", None) or ""
