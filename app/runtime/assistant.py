"""The loop around the core. The window, `--headless` and `talk` all drive this."""

import asyncio
import itertools
import math
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import assert_never

from saywell.agent.errors import SaywellError
from saywell.agent.model.chat import Chat
from saywell.app.core import effects, events
from saywell.app.core.state import State
from saywell.app.core.status import status
from saywell.app.core.step import deadline, step
from saywell.app.journal.entries import Entry
from saywell.app.runtime.outlet import Outlet
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.recorder import Recorder
from saywell.app.runtime.sound import Sound
from saywell.app.runtime.staff import Staff, Team
from saywell.app.runtime.tasks import Tasks, explain
from saywell.audio.hearing.ears import Models
from saywell.audio.ports import AudioDevice, Voice
from saywell.audio.words.english import ordinary_words
from saywell.ui.view import Alert, Clear, Draft, LiveWords, Setup, Status, Update

# At a quit, what was just said may still be with the transcriber.
_LAST_WORDS = 5.0


@dataclass(frozen=True, slots=True)
class Seat:
    """What stands behind one of the core's desks."""

    team: Team
    voice: Voice
    setup: Setup


@dataclass(frozen=True, slots=True)
class Hearing:
    device: AudioDevice
    models: Models
    clean_up: Callable[[str], Awaitable[str]] | None = None
    clean_up_chat: Chat | None = None
    has_wake_word: bool = False


class Assistant:
    """Made, run and closed on the asyncio thread. Only `post` may be called from others."""

    def __init__(
        self,
        state: State,
        seats: Mapping[str, Seat],
        recorder: Recorder,
        hearing: Hearing,
        preferences: Preferences,
        outlet: Outlet,
    ) -> None:
        self.state = state
        self.outlet = outlet
        self.sound = Sound(hearing.device, hearing.models, self.post, outlet)
        self._hearing = hearing
        self._tasks = Tasks()
        self._seats = seats
        self._recorder = recorder
        self._preferences = preferences
        self._staff = {
            agent: Staff(seat.team, recorder.pasts[agent], partial(self._post_at, agent), outlet.report)
            for agent, seat in seats.items()
        }
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[tuple[events.Event | events.At, float]] = asyncio.Queue()
        self._stepped = asyncio.Event()
        self._tick: asyncio.TimerHandle | None = None
        self._shown: Status | None = None
        self._tickets = itertools.count(1)
        self._queries: dict[int, asyncio.Future[str | None]] = {}

    async def __aenter__(self) -> "Assistant":
        self._bring_to_front(self.state.active)
        await self._step(events.Opened(), time.monotonic())
        self._stepping = asyncio.create_task(self._run())
        self._tasks.spawn(self._warm_up())
        return self

    async def __aexit__(self, *_: object) -> None:
        self.outlet.closing = True
        self.post(events.Closing())
        await self.settled()
        await asyncio.gather(
            self._tasks.close(), self.sound.close(), *(staff.close() for staff in self._staff.values())
        )
        parts = (*(seat.voice for seat in self._seats.values()), self._hearing.clean_up_chat)
        await asyncio.gather(*(part.close() for part in parts if part), return_exceptions=True)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.settled(lambda state: not state.capturing), _LAST_WORDS)
        self._stepping.cancel()
        self._recorder.close()

    def start_voice(self) -> None:
        self.sound.start_voice(self._seats[self.state.active].voice)

    def post(self, event: events.Event | events.At) -> None:
        self._loop.call_soon_threadsafe(self._events.put_nowait, (event, time.monotonic()))

    def _post_at(self, agent: str, event: events.Event) -> None:
        self.post(events.At(agent, event))

    async def ask(self, question: str) -> str | None:
        """The user's next utterance, or None if they dismiss the question. Cancelling takes it back."""
        ticket = next(self._tickets)
        answer = self._queries[ticket] = asyncio.Future[str | None]()
        self.post(events.Queried(ticket, question))
        try:
            return await answer
        finally:
            del self._queries[ticket]
            self.post(events.QueryExpired(ticket))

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

    async def _step(self, event: events.Event | events.At, now: float) -> None:
        state, outcome = step(self.state, event, now, self._recorder.pasts)
        if entries := [(agent, effect) for agent, effect in outcome if isinstance(effect, Entry)]:
            for agent, view in await self._recorder.record(entries):
                if agent == self.state.active:
                    self.outlet.show(view)
            self.outlet.report("journal", self._recorder.trouble)
        self.state = state
        for agent, effect in outcome:
            if not isinstance(effect, Entry):
                self._perform(agent, effect)
        if (current := status(state)) != self._shown:
            self._shown = current
            self.outlet.show(current)
        if self._tick:
            self._tick.cancel()
        if (due := deadline(state, now)) < math.inf:
            self._tick = self._loop.call_later(due - time.monotonic(), self.post, events.Tick())

    async def _warm_up(self) -> None:
        """What the first utterance would otherwise wait for."""
        if self._hearing.has_wake_word:
            await asyncio.to_thread(ordinary_words)
        if self._hearing.clean_up_chat:
            with suppress(SaywellError):  # the first clean-up says it
                await self._hearing.clean_up_chat.start()

    async def _clean_up(self, effect: effects.CleanUp) -> None:
        text = effect.text
        try:
            text = await self._hearing.clean_up(text) if self._hearing.clean_up else text
        finally:
            self.post(events.Transcribed(effect.capture, text))

    def _bring_to_front(self, agent: str) -> None:
        past = self._recorder.pasts[agent]
        updates: list[Update] = [Clear(), self._seats[agent].setup, *past.turns.values(), *past.jobs.values()]
        for update in updates:
            self.outlet.show(update)
        self.outlet.report("agent", "")
        self._staff[agent].start()

    def _perform(self, agent: str, effect: effects.Action) -> None:
        staff, voice = self._staff[agent], self._seats[agent].voice
        match effect:
            case effects.RunTurn():
                staff.run_turn(effect)
            case effects.RunJob():
                staff.run_job(effect)
            case effects.CancelWork():
                staff.cancel(effect.work)
            case effects.AnswerApproval():
                staff.answer(effect)
            case effects.Narrate():
                staff.narrate(effect)
            case effects.Prepare():
                self.sound.prepare(effect, voice)
            case effects.Play():
                self.sound.play(effect, voice)
            case effects.Silence():
                self.sound.silence()
            case effects.SetDevices():
                self.sound.set_devices(effect)
            case effects.Switched():
                self._bring_to_front(agent)
                self.start_voice()
            case effects.AnswerQuery():
                if (answer := self._queries.get(effect.ticket)) and not answer.done():
                    answer.set_result(effect.text)
            case effects.Remember():
                self._preferences.remember(effect.switch, effect.on)
            case effects.Cue():
                self.sound.cue(effect)
            case effects.CleanUp():
                self._tasks.spawn(self._clean_up(effect))
            case Draft() | Alert() | LiveWords():
                self.outlet.show(effect)
            case _:
                assert_never(effect)
