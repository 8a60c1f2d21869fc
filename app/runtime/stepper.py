"""The loop around the core: one event at a time, journalled before it is shown or acted on."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from saywell.app.conversation.updates import Status
from saywell.app.core import effects, events
from saywell.app.core.state import Lexicon, State
from saywell.app.core.status import status
from saywell.app.core.step import deadline, step
from saywell.app.journal.entries import Entry
from saywell.app.runtime.history.journal_writer import JournalWriter
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.logs import explain

AnyEvent = events.Event | events.At
Post = Callable[[events.Event], None]


class Stepper:
    """Made and run on the asyncio thread. Only `post` may be called from others."""

    def __init__(self, state: State, journal: JournalWriter, updates: ViewUpdates, lexicon: Lexicon) -> None:
        self.state = state
        self._lexicon = lexicon
        self._journal = journal
        self._updates = updates
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[tuple[AnyEvent, float, Callable[[], bool]]] = asyncio.Queue()
        self._stepping = asyncio.Lock()
        self._changed = asyncio.Event()
        self._tick: asyncio.TimerHandle | None = None
        self._shown: Status | None = None

    async def start(self, perform: Callable[[str, effects.Action], None]) -> None:
        """`perform` carries out each effect that is not a journal entry, and is told whose it is."""
        self._perform = perform
        await self.step(events.Opened())
        self._running = asyncio.create_task(self._run())

    def close(self) -> None:
        self._running.cancel()

    def post(self, event: AnyEvent, still_counts: Callable[[], bool] = lambda: True) -> None:
        self._loop.call_soon_threadsafe(self._events.put_nowait, (event, time.monotonic(), still_counts))

    async def settled(self, condition: Callable[[State], object] = lambda state: True) -> None:
        """Wait until all that was posted has been acted on, and the condition holds.

        It is tested again after each step, and after whatever is done between steps.
        """
        await asyncio.sleep(0)  # lets what was just posted reach the queue
        while True:
            await self._events.join()
            if condition(self.state):
                return
            self._changed.clear()
            await self._changed.wait()

    @asynccontextmanager
    async def between_steps(self) -> AsyncIterator[None]:
        """Inside it no posted event is taken, so the block may call `step` and use the journal."""
        try:
            async with self._stepping:
                yield
        finally:
            self._changed.set()

    async def _run(self) -> None:
        while True:
            event, posted_at, still_counts = await self._events.get()
            try:
                async with self.between_steps():
                    if still_counts():
                        await self.step(event, posted_at)
            except Exception as error:
                self._updates.report("core", explain(error))
            self._events.task_done()

    async def step(self, event: AnyEvent, now: float | None = None) -> None:
        now = now or time.monotonic()
        state, outcome = step(self.state, event, now, self._journal.pasts, self._lexicon)
        if entries := [(agent, effect) for agent, effect in outcome if isinstance(effect, Entry)]:
            for agent, view in await self._journal.record(entries):
                if agent == self.state.active:
                    self._updates.show(view)
            self._updates.report("journal", self._journal.trouble)
        self.state = state
        for agent, effect in outcome:
            if not isinstance(effect, Entry):
                self._perform(agent, effect)
        if (current := status(state)) != self._shown:
            self._shown = current
            self._updates.show(current)
        if self._tick:
            self._tick.cancel()
        if (due := deadline(state, now)) < math.inf:
            self._tick = self._loop.call_later(due - time.monotonic(), self.post, events.Tick())
