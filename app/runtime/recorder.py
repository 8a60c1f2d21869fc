"""Writes the core's entries to the journal, and only then lets anyone see them."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from saywell.agent.errors import SaywellError
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Entry, Record
from saywell.app.journal.store import Journal
from saywell.ui.view import Job, Turn

OnRecord = Callable[[str, Record], None]
"""Told of each record once it is written, with the agent whose conversation it is in."""


class Recorder:
    def __init__(
        self, journal: Journal, identities: Mapping[str, str], on_record: OnRecord, *, resume: bool
    ) -> None:
        self._journal = journal
        self._identities = identities
        self._on_record = on_record
        self._resume = resume
        self._writer = ThreadPoolExecutor(1, "journal")  # its own, so a write never waits behind a download
        self._numbers = {
            agent: journal.resumable(identities[agent]) if resume else None for agent in identities
        }
        self._unsaved: dict[str, list[Record]] = {agent: [] for agent in identities}
        self.pasts = {agent: Conversation(journal.read(n) if n else ()) for agent, n in self._numbers.items()}
        self.trouble = ""

    async def record(self, entries: Sequence[tuple[str, Entry]]) -> list[tuple[str, Turn | Job]]:
        """Returns what the entries changed on screen. What cannot be saved now goes with the next."""
        now, lengths = time.time(), {agent: past.length for agent, past in self.pasts.items()}
        records = []
        for agent, entry in entries:
            records.append((agent, Record(lengths[agent], now, entry)))
            self._unsaved[agent].append(records[-1][1])
            lengths[agent] += 1
        try:
            await asyncio.get_running_loop().run_in_executor(self._writer, self._save)
            self.trouble = ""
        except SaywellError as error:
            self.trouble = f"{error} Until then, what is said is kept only while Saywell runs."
        changed: dict[tuple[str, int], Turn | Job] = {}
        for agent, record in records:
            if view := self.pasts[agent].apply(record):
                changed[agent, view.id] = view
            self._on_record(agent, record)
        return [(agent, view) for (agent, _), view in changed.items()]

    def _save(self) -> None:
        for agent, records in self._unsaved.items():
            if records:
                number = self._numbers[agent] or self._journal.begin(
                    self._identities[agent], resumable=self._resume
                )
                self._numbers[agent] = number
                self._journal.append(number, records)
                records.clear()

    def close(self) -> None:
        self._writer.shutdown()
        self._journal.close()
