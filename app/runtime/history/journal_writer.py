"""Writes the core's entries to the journal, and only then lets anyone see them."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from typing import TypeVar

from saywell.app.conversation.turns import Job, Turn
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Entry, Record
from saywell.app.journal.store import RECENT_TURNS, Journal, StoredConversation
from saywell.app.system.errors import SaywellError

OnRecord = Callable[[str, Record], None]
"""Told of each record once it is written, with the agent whose conversation it is in."""

log = logging.getLogger(__name__)
Result = TypeVar("Result")

_BATCH = 1000  # records: all that a try costs on a full disk, however many wait


@dataclass(slots=True, eq=False)
class _Target:
    """The conversation to which one agent's records go."""

    identity: str
    number: int | None  # None until there is something to store


class JournalWriter:
    """Its calls are awaited one at a time."""

    def __init__(self, journal: Journal, on_record: OnRecord, *, resume: bool) -> None:
        self._journal = journal
        self._on_record = on_record
        self._resume = resume
        self._thread = ThreadPoolExecutor(1, "journal")  # its own, so a write never waits behind a download
        self._targets: dict[str, _Target] = {}
        self._unsaved: list[tuple[_Target, Record]] = []
        self.pasts: dict[str, Conversation] = {}
        self.trouble = ""

    def number(self, agent: str) -> int | None:
        return self._targets[agent].number

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(target.number for target in self._targets.values() if target.number)

    async def resume(self, agent: str, identity: str, turns: int = RECENT_TURNS) -> None:
        """From now on, record in the conversation that this agent last had, or in a new one."""
        number = await self._in_thread(self._journal.resumable, identity) if self._resume else None
        await self._switch_to(agent, _Target(identity, number), turns)

    async def open(self, agent: str, number: int | None) -> None:
        """From now on, record in another of its conversations. None is a new one."""
        identity = self._targets[agent].identity
        try:
            await self._in_thread(self._save)
            if number is None:
                number = await self._in_thread(self._begin, identity)
            else:
                await self._in_thread(self._journal.mark_opened, number)
        except SaywellError as error:  # on a full disk, only which one is resumed at the next start is lost
            log.warning("The journal could not note which conversation is open", exc_info=error)
        await self._switch_to(agent, _Target(identity, number))

    async def _switch_to(self, agent: str, target: _Target, turns: int = RECENT_TURNS) -> None:
        past = (
            await self._in_thread(self._journal.read_recent, target.number, turns)
            if target.number
            else Conversation()
        )
        for other, record in self._unsaved:
            if target.number and other.number == target.number:
                past.apply(record)
        self._targets[agent], self.pasts[agent] = target, past

    def drop(self, agent: str) -> None:
        del self._targets[agent], self.pasts[agent]

    async def find(self, number: int) -> StoredConversation:
        return await self._in_thread(self._journal.find, number)

    async def delete(self, number: int) -> None:
        self._unsaved[:] = [(target, record) for target, record in self._unsaved if target.number != number]
        await self._in_thread(self._journal.delete, number)

    async def scrub(self) -> None:
        """Rid the disk of what was deleted, or raise SaywellError."""
        if await self._in_thread(lambda: self._journal.needs_scrubbing() and not self._journal.scrub()):
            raise SaywellError("Something is reading the journal.")

    async def save(self) -> None:
        """What cannot be saved waits until this is called again, and `trouble` says why."""
        try:
            await self._in_thread(self._save)
            self.trouble = ""
        except SaywellError as error:
            self.trouble = f"{error} Until then, what is said is kept only while Saywell runs."

    async def record(self, entries: Sequence[tuple[str, Entry]]) -> list[tuple[str, Turn | Job]]:
        """Returns what the entries changed on screen."""
        now, lengths = time.time(), {agent: past.length for agent, past in self.pasts.items()}
        records = []
        for agent, entry in entries:
            records.append((agent, Record(lengths[agent], now, entry)))
            self._unsaved.append((self._targets[agent], records[-1][1]))
            lengths[agent] += 1
        if not self.trouble:
            await self.save()
        changed: dict[tuple[str, int], Turn | Job] = {}
        for agent, record in records:
            if view := self.pasts[agent].apply(record):
                changed[agent, view.id] = view
            self._on_record(agent, record)
        return [(agent, view) for (agent, _), view in changed.items()]

    async def _in_thread(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def _begin(self, identity: str) -> int:
        return self._journal.begin(identity, resumable=self._resume)

    def _save(self) -> None:
        while self._unsaved:
            target, pairs = next(groupby(self._unsaved, key=itemgetter(0)))
            records = [record for _, record in islice(pairs, _BATCH)]
            target.number = target.number or self._begin(target.identity)
            self._journal.append(target.number, records)
            del self._unsaved[: len(records)]

    def close(self) -> None:
        self._thread.shutdown()
        self._journal.close()
