"""The loop around the core. The window, `--headless` and `talk` all drive this."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import assert_never

from saywell.app.core import effects, events
from saywell.app.core.state import State
from saywell.app.core.status import status
from saywell.app.core.step import deadline, step
from saywell.app.journal.entries import Entry
from saywell.app.runtime.outlet import Outlet
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.recorder import Recorder
from saywell.app.runtime.sound import Engines, Sound
from saywell.app.runtime.staff import Staff, Team
from saywell.app.runtime.tasks import explain
from saywell.ui.view import Alert, Draft, Status, Update

# At a quit, what was just said may still be with the transcriber.
_LAST_WORDS = 5.0


class Assistant:
    """Made, run and closed on the asyncio thread. Only `post` may be called from others."""

    def __init__(
        self,
        state: State,
        recorder: Recorder,
        team: Team,
        engines: Engines,
        preferences: Preferences,
        outlet: Outlet,
    ) -> None:
        self.state = state
        self.outlet = outlet
        self.sound = Sound(engines, self.post, outlet.show, outlet.report)
        self._recorder = recorder
        self._preferences = preferences
        self._staff = Staff(team, recorder.past, self.post, outlet.report)
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[tuple[events.Event, float]] = asyncio.Queue()
        self._stepped = asyncio.Event()
        self._tick: asyncio.TimerHandle | None = None
        self._shown: Status | None = None

    async def __aenter__(self) -> "Assistant":
        past = self._recorder.past
        stored: list[Update] = [*past.turns.values(), *past.jobs.values()]
        for view in stored:
            self.outlet.show(view)
        await self._step(events.Opened(), time.monotonic())
        self._stepping = asyncio.create_task(self._run())
        self._staff.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.outlet.closing = True
        self.post(events.Closing())
        await self.settled()
        await asyncio.gather(self.sound.close(), self._staff.close())
        with suppress(TimeoutError):
            await asyncio.wait_for(self.settled(lambda state: not state.inbox.captures), _LAST_WORDS)
        self._stepping.cancel()
        self._recorder.close()

    def post(self, event: events.Event) -> None:
        self._loop.call_soon_threadsafe(self._events.put_nowait, (event, time.monotonic()))

    async def settled(self, condition: Callable[[State], object] = lambda state: True) -> None:
        """Wait until all that was posted has been acted on, and the condition holds."""
        await asyncio.sleep(0)  # lets what was just posted reach the queue
        while True:
            await self._events.join()
            if condition(self.state):
                return
            self._stepped.clear()
            await self._stepped.wait()

    async def _run(self) -> None:
        while True:
            event, now = await self._events.get()
            try:
                await self._step(event, now)
            except Exception as error:
                self.outlet.report("core", explain(error))
            self._events.task_done()
            self._stepped.set()

    async def _step(self, event: events.Event, now: float) -> None:
        state, outcome = step(self.state, event, now, self._recorder.past)
        if entries := [effect for effect in outcome if isinstance(effect, Entry)]:
            for view in await self._recorder.record(entries):
                self.outlet.show(view)
            self.outlet.report("journal", self._recorder.trouble)
        self.state = state
        for effect in outcome:
            if not isinstance(effect, Entry):
                self._perform(effect)
        if (current := status(state)) != self._shown:
            self._shown = current
            self.outlet.show(current)
        if self._tick:
            self._tick.cancel()
        if (due := deadline(state, now)) < math.inf:
            self._tick = self._loop.call_later(due - time.monotonic(), self.post, events.Tick())

    def _perform(self, effect: effects.Action) -> None:
        match effect:
            case effects.RunTurn():
                self._staff.run_turn(effect)
            case effects.RunJob():
                self._staff.run_job(effect)
            case effects.CancelWork():
                self._staff.cancel(effect.work)
            case effects.AnswerApproval():
                self._staff.answer(effect)
            case effects.Narrate():
                self._staff.narrate(effect)
            case effects.Prepare():
                self.sound.prepare(effect)
            case effects.Play():
                self.sound.play(effect)
            case effects.Silence():
                self.sound.silence()
            case effects.SetDevices():
                self.sound.set_devices(effect)
            case effects.AllowTool():
                self._preferences.allow(effect.name)
            case effects.Remember():
                self._preferences.remember(effect.switch, effect.on)
            case Draft() | Alert():
                self.outlet.show(effect)
            case _:
                assert_never(effect)
