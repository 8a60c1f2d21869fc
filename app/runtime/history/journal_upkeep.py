"""The journal's deferred work: saving what a full disk kept out, and scrubbing what was deleted."""

import asyncio
import math
import time

from saywell.app.runtime.history.journal_writer import JournalWriter
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.errors import SaywellError

# No system tells of a disk that has room again, so what has failed is retried on a timer.
_SAVE_RETRY = 1.0
_SCRUB_RETRY = 30.0  # each try copies the whole journal


class JournalUpkeep:
    def __init__(self, journal: JournalWriter, stepper: Stepper, updates: ViewUpdates) -> None:
        self._journal = journal
        self._stepper = stepper
        self._updates = updates
        self._scrub_due = math.inf

    async def run(self) -> None:
        """Until it is cancelled. It sleeps while nothing is pending."""
        self._scrub_due = -math.inf  # a crash may have come before the last scrub
        while True:
            await self._stepper.settled(
                lambda state: self._journal.trouble or (self._scrub_due < math.inf and state.quiet)
            )
            await asyncio.sleep(_SAVE_RETRY)
            await self.catch_up()

    async def scrub_soon(self) -> None:
        self._scrub_due = -math.inf
        await self.catch_up()

    async def catch_up(self) -> None:
        """A scrub holds up all else, so it waits until the conversation is quiet or the app closes."""
        async with self._stepper.between_steps():
            if self._journal.trouble:
                await self._journal.save()
                self._updates.report("journal", self._journal.trouble)
            if self._scrub_due <= time.monotonic() and (self._updates.closing or self._stepper.state.quiet):
                await self._scrub()

    async def _scrub(self) -> None:
        try:
            await self._journal.scrub()
            self._scrub_due, problem = math.inf, ""
        except SaywellError as error:
            self._scrub_due = time.monotonic() + _SCRUB_RETRY
            problem = f"A deleted conversation's words are still on disk. {error} Saywell will try again."
        self._updates.report("deleting", problem)
