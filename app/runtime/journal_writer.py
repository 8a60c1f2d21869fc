"""Writes the core's entries to the journal, and only then lets anyone see them."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice
from operator import itemgetter
from typing import TypeVar

from saywell.app.conversation.turns import Job, Turn
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Entry, Record
from saywell.app.journal.store import Journal, Stored
from saywell.app.system.errors import SaywellError

OnRecord = Callable[[str, Record], None]
"""Told of each record once it is written, with the agent whose conversation it is in."""


Result = TypeVar("Result")

_BATCH = 1000  # records: all that a try costs on a full disk, however many wait


@dataclass(slots=True, eq=False)
class _Book:
    """Where one agent's records go."""

    identity: str
    number: int | None  # None until there is something to store


class JournalWriter:
    """Its calls are awaited one at a time."""

    def __init__(self, journal: Journal, on_record: OnRecord, *, resume: bool) -> None:
        self._journal = journal
        self._on_record = on_record
        self._resume = resume
        self._writer = ThreadPoolExecutor(1, "journal")  # its own, so a write never waits behind a download
        self._books: dict[str, _Book] = {}
        self._unsaved: list[tuple[_Book, Record]] = []
        self.pasts: dict[str, Conversation] = {}
        self.trouble = ""

    def number(self, agent: str) -> int | None:
        return self._books[agent].number

    async def resume(self, agent: str, identity: str) -> None:
        """From now on, record in the conversation that this agent last had, or in a new one."""
        number = await self._write(self._journal.resumable, identity) if self._resume else None
        await self._turn_to(agent, _Book(identity, number))

    async def open(self, agent: str, number: int | None) -> None:
        """Or in another of its conversations; None is a new one."""
        identity = self._books[agent].identity
        with suppress(SaywellError):  # on a full disk, only which one is resumed at the next start is lost
            await self._write(self._save)
            if number is None:
                number = await self._write(partial(self._journal.begin, resumable=True), identity)
            else:
                await self._write(self._journal.mark_opened, number)
        await self._turn_to(agent, _Book(identity, number))

    async def _turn_to(self, agent: str, book: _Book) -> None:
        past = await self._write(self._journal.read_recent, book.number) if book.number else Conversation()
        for record in (
            record for other, record in self._unsaved if book.number and other.number == book.number
        ):
            past.apply(record)
        self._books[agent], self.pasts[agent] = book, past

    def drop(self, agent: str) -> None:
        del self._books[agent], self.pasts[agent]

    async def find(self, number: int) -> Stored:
        return await self._write(self._journal.find, number)

    async def delete(self, number: int) -> None:
        self._unsaved[:] = [(book, record) for book, record in self._unsaved if book.number != number]
        await self._write(self._journal.delete, number)

    async def scrub(self) -> None:
        """Rid the disk of what was deleted, or raise SaywellError."""
        if await self._write(self._journal.needs_scrubbing) and not await self._write(self._journal.scrub):
            raise SaywellError("Something is reading the journal.")

    async def save(self) -> None:
        """What cannot be saved waits until this is called again."""
        try:
            await self._write(self._save)
            self.trouble = ""
        except SaywellError as error:
            self.trouble = f"{error} Until then, what is said is kept only while Saywell runs."

    async def record(self, entries: Sequence[tuple[str, Entry]]) -> list[tuple[str, Turn | Job]]:
        """Returns what the entries changed on screen."""
        now, lengths = time.time(), {agent: past.length for agent, past in self.pasts.items()}
        records = []
        for agent, entry in entries:
            records.append((agent, Record(lengths[agent], now, entry)))
            self._unsaved.append((self._books[agent], records[-1][1]))
            lengths[agent] += 1
        if not self.trouble:
            await self.save()
        changed: dict[tuple[str, int], Turn | Job] = {}
        for agent, record in records:
            if view := self.pasts[agent].apply(record):
                changed[agent, view.id] = view
            self._on_record(agent, record)
        return [(agent, view) for (agent, _), view in changed.items()]

    async def _write(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._writer, work, *arguments)

    def _save(self) -> None:
        while self._unsaved:
            book, pairs = next(groupby(self._unsaved, key=itemgetter(0)))
            records = [record for _, record in islice(pairs, _BATCH)]
            book.number = book.number or self._journal.begin(book.identity, resumable=self._resume)
            self._journal.append(book.number, records)
            del self._unsaved[: len(records)]

    def close(self) -> None:
        self._writer.shutdown()
        self._journal.close()
