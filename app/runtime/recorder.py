"""Writes the core's entries to the journal, and only then lets anyone see them."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from saywell.agent.errors import SaywellError
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Entry, Record
from saywell.app.journal.store import Journal
from saywell.ui.view import Job, Turn


class Recorder:
    def __init__(self, journal: Journal, conversation: int, on_record: Callable[[Record], None]) -> None:
        self._journal = journal
        self._conversation = conversation
        self._writer = ThreadPoolExecutor(1, "journal")  # its own, so a write never waits behind a download
        self._unsaved: list[Record] = []
        self.past = Conversation(journal.read(conversation))
        self._on_record = on_record
        self.trouble = ""

    async def record(self, entries: Sequence[Entry]) -> list[Turn | Job]:
        """Returns what the entries changed on screen. What cannot be saved is kept, and goes with the next."""
        now = time.time()
        records = [Record(self.past.length + index, now, entry) for index, entry in enumerate(entries)]
        self._unsaved += records
        try:
            loop = asyncio.get_running_loop()
            await loop.run_in_executor(self._writer, self._journal.append, self._conversation, self._unsaved)
            self._unsaved, self.trouble = [], ""
        except SaywellError as error:
            self.trouble = f"{error} Until then, what is said is kept only while Saywell runs."
        changed: dict[int, Turn | Job] = {}
        for record in records:
            if view := self.past.apply(record):
                changed[view.id] = view
            self._on_record(record)
        return list(changed.values())

    def close(self) -> None:
        self._writer.shutdown()
        self._journal.close()
