"""The core with its agents, conversations and sound. The window, `--headless` and `talk` all drive this."""

import asyncio
import itertools
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import assert_never

from saywell.app.conversation.intents import Skip, Switch, SwitchAgent
from saywell.app.conversation.updates import Alert, Clear, Draft, LiveWords, Update
from saywell.app.core import effects, events
from saywell.app.core.state import AgentState, State
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.audio import AudioBackend, Voice
from saywell.app.runtime.agent_runner import AgentRunner
from saywell.app.runtime.journal_writer import JournalWriter
from saywell.app.runtime.parts import AgentParts, Closable, Parts
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.sound import Sound
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.tasks import Tasks
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.errors import SaywellError
from saywell.app.words.dictionary import distinct_words

# At a quit, what was just said may still be with the transcriber.
_LAST_WORDS = 5.0


class Assistant:
    """Made, run and closed on the asyncio thread. Only `post` may be called from others."""

    def __init__(
        self,
        parts: Parts,
        switches: frozenset[Switch],
        device: AudioBackend,
        recorder: JournalWriter,
        preferences: Preferences,
        outlet: ViewUpdates,
    ) -> None:
        """The first of the parts' seats is in front."""
        desks = {agent: AgentState(agent, seat.options) for agent, seat in parts.seats.items()}
        self._core = Stepper(State(desks, next(iter(desks)), switches), recorder, outlet, self._perform)
        self.post, self.settled = self._core.post, self._core.settled
        self.outlet = outlet
        self.preferences = preferences
        self.sound = Sound(device, parts.models, self.post, outlet)
        self._parts = parts
        self._recorder = recorder
        self._tasks = Tasks()
        self._staff: dict[str, AgentRunner] = {}
        self._warm = False
        self._tickets = itertools.count(1)
        self._queries: dict[int, asyncio.Future[str | None]] = {}

    async def __aenter__(self) -> "Assistant":
        for agent, seat in self._parts.seats.items():
            await self._recorder.resume(agent, seat.identity)
            self._hire(agent)
        self._show_front()
        self._tune_sound()
        await self._core.step(events.Opened())
        self._stepping = asyncio.create_task(self._core.run())
        return self

    async def __aexit__(self, *_: object) -> None:
        self.outlet.closing = True
        self.post(events.Closing())
        await self.settled()
        await asyncio.gather(
            self._tasks.close(), self.sound.close(), *(staff.close() for staff in self._staff.values())
        )
        await _close(self._parts.closable)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.settled(lambda state: not state.capturing), _LAST_WORDS)
        await self.tend_journal()
        await self.preferences.saved()
        self._stepping.cancel()
        self._recorder.close()

    @property
    def state(self) -> State:
        return self._core.state

    @property
    def seat(self) -> AgentParts:
        return self._parts.seats[self.state.active]

    @property
    def past(self) -> Conversation:
        return self._recorder.pasts[self.state.active]

    def conversation(self) -> int | None:
        return self._recorder.number(self.state.active)

    def _agent_with(self, identity: str) -> str | None:
        return next((agent for agent, seat in self._parts.seats.items() if seat.identity == identity), None)

    def start_agent(self) -> None:
        self._staff[self.state.active].start()

    def start_voice(self) -> None:
        self.sound.start_voice(self.seat.voice)

    def warm_up(self, *, agent: bool) -> None:
        """Fetch and load all that the first turn would wait for. Until then, each part waits to be used."""
        self._warm = True
        if agent:
            self.start_agent()
        self.sound.start_hearing()
        self.start_voice()
        self.start_words()

    def start_words(self) -> None:
        self._tasks.spawn(self._warm_up_words())

    async def ask(self, question: str) -> str | None:
        """The user's next utterance, or None if they dismiss the question. Cancelling takes it back."""
        ticket = next(self._tickets)
        answer = self._queries[ticket] = asyncio.Future[str | None]()
        self.post(events.AskReceived(ticket, question))
        try:
            return await answer
        finally:
            del self._queries[ticket]
            self.post(events.AskExpired(ticket))

    async def tend_journal(self) -> None:
        """Save what a full disk has kept out, and scrub what was deleted, which holds up all else."""
        recorder, closing = self._recorder, self.outlet.closing
        async with self._core.between_steps:
            if recorder.trouble:
                await recorder.save()
                self.outlet.report("journal", recorder.trouble)
            if recorder.scrub_due <= time.monotonic() and (closing or self.state.quiet):
                self.outlet.report("deleting", await recorder.scrub())

    def show_conversation(self, reveal: int | None = None) -> None:
        past = self.past
        updates: list[Update] = [Clear(past.has_earlier, reveal), *past.turns.values(), *past.jobs.values()]
        for update in updates:
            self.outlet.show(update)

    async def new_conversation(self) -> None:
        await self.settled()
        async with self._core.between_steps:
            if self.past.length:
                await self._reseat(self.state.active, None)

    async def open_conversation(self, number: int) -> bool:
        """Bring it to the front with its agent. False when no agent here may go on with it."""
        await self.settled()
        async with self._core.between_steps:
            stored = await self._recorder.find(number)
            agent = self._agent_with(stored.identity) if stored.resumable else None
            if agent is None:
                return False
            if number != self._recorder.number(agent):
                await self._reseat(agent, number)
            await self._core.step(SwitchAgent(agent))
        return True

    async def delete_conversation(self, number: int) -> None:
        """An agent that had it open gets a new one."""
        await self.settled()
        async with self._core.between_steps:
            for agent in self.state.agents:
                if self._recorder.number(agent) == number:
                    await self._reseat(agent, None)
            await self._recorder.delete(number)
        await self.tend_journal()

    async def use(self, wanted: Parts, front: str | None = None) -> bool:
        """Go on with other parts. An agent that is at work keeps its own, and then this is False."""
        async with self._core.between_steps:
            before, state = self._parts, self.state
            busy = [
                agent
                for agent in before.changed_teams(wanted)
                if state.agents[agent].at_work or state.capturing
            ]
            parts = wanted.keeping_teams(busy, of=before)
            await self._use(parts, front, before.changed_teams(parts))
        if parts.models is not before.models:
            self.sound.ears.use(parts.models)
        self._tune_sound(before)
        self._tasks.spawn(_close(before.closable - parts.closable))
        if self._warm:
            self.sound.start_hearing()
            self.start_voice()
            self.start_words()
        return not busy

    async def _use(self, parts: Parts, front: str | None, replaced: list[str]) -> None:
        before, active = self._parts.seats, self.state.active
        known = {agent for agent, seat in parts.seats.items() if self._agent_with(seat.identity) == agent}
        for agent in before.keys() - known:
            await self._core.step(events.At(agent, events.ConversationLeft()))
        self._parts = parts
        for agent, seat in parts.seats.items():
            if agent not in known:
                await self._recorder.resume(agent, seat.identity)
            if agent not in before or agent in replaced:
                self._hire(agent)
        front = front or (active if active in parts.seats else next(iter(parts.seats)))
        await self._core.step(
            events.Configured({agent: seat.options for agent, seat in parts.seats.items()}, front)
        )
        for agent in parts.seats.keys() - known:
            await self._core.step(events.At(agent, events.ConversationOpened()))
        for agent in before.keys() - parts.seats.keys():
            self._recorder.drop(agent)
            self._tasks.spawn(self._staff.pop(agent).close())
        if front == active and active not in known:
            self.show_conversation()
        self._show_seat()

    async def _reseat(self, agent: str, number: int | None) -> None:
        await self._core.step(events.At(agent, events.ConversationLeft()))
        try:
            await self._recorder.open(agent, number)
        finally:  # if it cannot be read, the desk goes on with the one that it had
            self._hire(agent)
            if agent == self.state.active:
                self.show_conversation()
            await self._core.step(events.At(agent, events.ConversationOpened()))

    def _hire(self, agent: str) -> None:
        def post(event: events.Event) -> None:
            # What a replaced agent has left to say may belong to a conversation that is over.
            self.post(events.At(agent, event), still_counts=lambda: self._staff.get(agent) is staff)

        async def take_over(old: AgentRunner) -> None:
            await old.close()
            if old.started and agent == self.state.active:
                self.outlet.report("agent", "")
                self.start_agent()

        if old := self._staff.get(agent):
            self._tasks.spawn(take_over(old))
        team, past = self._parts.seats[agent].team, self._recorder.pasts[agent]
        staff = self._staff[agent] = AgentRunner(team, past, post, self.outlet.report)

    def _show_front(self) -> None:
        self.show_conversation()
        self._show_seat()

    def _show_seat(self) -> None:
        self.outlet.show(self.seat.setup)
        self.outlet.show(self.seat.look)

    def _tune_sound(self, before: Parts | None = None) -> None:
        parts, look = self._parts, self.seat.look
        self.sound.tune(look.speed, look.volume)
        if before is None or (before.microphone, before.speaker) != (parts.microphone, parts.speaker):
            self.sound.choose_devices(parts.microphone, parts.speaker)
        old = before.seats.get(self.state.active) if before else None
        if old and (old.voice, old.look.speed) != (self.seat.voice, look.speed) and self.state.queues.playing:
            self.post(Skip(0))  # the sentence starts again, as it now should sound

    async def _warm_up_words(self) -> None:
        await asyncio.to_thread(distinct_words)  # the dictionary, for approvals and the wake word
        if clean_up := self._parts.clean_up:
            with suppress(SaywellError):  # the first clean-up says it
                await clean_up.chat.start()

    async def _clean_up(self, effect: effects.CleanUp) -> None:
        text = effect.text
        try:
            text = await self._parts.clean_up.clean(text) if self._parts.clean_up else text
        finally:
            self.post(events.Transcribed(effect.capture, text))

    def _voice(self, agent: str) -> Voice:
        return self._parts.seats[agent].voice

    def _perform(self, agent: str, effect: effects.Action) -> None:
        staff = self._staff[agent]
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
                self.sound.prepare(effect, self._voice(agent))
            case effects.Play():
                self.sound.play(effect, self._voice(agent))
            case effects.Silence():
                self.sound.silence()
            case effects.SetDevices():
                self.sound.set_devices(effect)
            case effects.Switched():
                self._show_front()
                self.outlet.report("agent", "")
                if self._warm:
                    self.start_agent()
                    self.start_voice()
            case effects.AnswerAsk():
                if (answer := self._queries.get(effect.ticket)) and not answer.done():
                    answer.set_result(effect.text)
            case effects.Remember():
                self.preferences.remember(effect.switch, effect.on)
            case effects.Cue():
                self.sound.cue(effect)
            case effects.CleanUp():
                self._tasks.spawn(self._clean_up(effect))
            case Draft() | Alert() | LiveWords():
                self.outlet.show(effect)
            case _:
                assert_never(effect)


async def _close(parts: Iterable[Closable]) -> None:
    await asyncio.gather(*(part.close() for part in parts), return_exceptions=True)
