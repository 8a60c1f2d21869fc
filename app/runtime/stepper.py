"""The loop around the core: one event at a time, journalled before it is shown or acted on."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from saywell.app.conversation.updates import Status
from saywell.app.core import effects, events
from saywell.app.core.state import State
from saywell.app.core.status import status
from saywell.app.core.step import deadline, step
from saywell.app.journal.entries import Entry
from saywell.app.runtime.journal_writer import JournalWriter
from saywell.app.runtime.lexicon import LEXICON
from saywell.app.runtime.tasks import explain
from saywell.app.runtime.view_updates import ViewUpdates

AnyEvent = events.Event | events.At


@dataclass(frozen=True, slots=True)
class _Posted:
    event: AnyEvent
    time: float
    still_counts: Callable[[], bool]


class Stepper:
    """Made and run on the asyncio thread. Only `post` may be called from others."""

    def __init__(
        self,
        state: State,
        recorder: JournalWriter,
        outlet: ViewUpdates,
        perform: Callable[[str, effects.Action], None],
    ) -> None:
        self.state = state
        self.between_steps = asyncio.Lock()  # whoever holds it may call `step`, and nothing posted is taken
        self._recorder = recorder
        self._outlet = outlet
        self._perform = perform
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[_Posted] = asyncio.Queue()
        self._stepped = asyncio.Event()
        self._tick: asyncio.TimerHandle | None = None
        self._shown: Status | None = None

    def post(self, event: AnyEvent, still_counts: Callable[[], bool] = lambda: True) -> None:
        self._loop.call_soon_threadsafe(
            self._events.put_nowait, _Posted(event, time.monotonic(), still_counts)
        )

    async def settled(self, condition: Callable[[State], object] = lambda state: True) -> None:
        """Wait until all that was posted has been acted on, and the condition holds."""
        await asyncio.sleep(0)  # lets what was just posted reach the queue
        while True:
            await self._events.join()
            if condition(self.state):
                return
            self._stepped.clear()
            await self._stepped.wait()

    async def run(self) -> None:
        while True:
            posted = await self._events.get()
            try:
                async with self.between_steps:
                    if posted.still_counts():
                        await self.step(posted.event, posted.time)
            except Exception as error:
                self._outlet.report("core", explain(error))
            self._events.task_done()
            self._stepped.set()

    async def step(self, event: AnyEvent, now: float | None = None) -> None:
        now = now or time.monotonic()
        state, outcome = step(self.state, event, now, self._recorder.pasts, LEXICON)
        if entries := [(agent, effect) for agent, effect in outcome if isinstance(effect, Entry)]:
            for agent, view in await self._recorder.record(entries):
                if agent == self.state.active:
                    self._outlet.show(view)
            self._outlet.report("journal", self._recorder.trouble)
        self.state = state
        for agent, effect in outcome:
            if not isinstance(effect, Entry):
                self._perform(agent, effect)
        if (current := status(state)) != self._shown:
            self._shown = current
            self._outlet.show(current)
        if self._tick:
            self._tick.cancel()
        if (due := deadline(state, now)) < math.inf:
            self._tick = self._loop.call_later(due - time.monotonic(), self.post, events.Tick())
