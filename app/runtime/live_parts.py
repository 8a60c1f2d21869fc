"""Loads the parts ahead of their first use, swaps them when the settings change, and closes them."""

import asyncio
import logging
from collections.abc import Awaitable

from saywell.app.conversation.intents import Skip, TryVoice, Tune
from saywell.app.core.state import State
from saywell.app.ports.sound import Sound
from saywell.app.runtime.agents import Agents
from saywell.app.runtime.parts import Parts
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.tasks import Tasks, close_all
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.speech.speakable.language import detector
from saywell.app.system.errors import SaywellError
from saywell.app.system.logs import explain
from saywell.app.words.commands.phrasings import phrasings_for
from saywell.app.words.dictionary import distinct_words

log = logging.getLogger(__name__)

_SETTINGS_DEFERRED = "An agent's changed settings take effect when it has finished its work."


class LiveParts:
    def __init__(
        self, parts: Parts, stepper: Stepper, agents: Agents, sound: Sound, updates: ViewUpdates
    ) -> None:
        self._parts = self._wanted = parts
        self._busy: list[str] = []  # the agents that keep their old parts until they have finished
        self._speed = 1.0
        self._stepper = stepper
        self._agents = agents
        self._sound = sound
        self._updates = updates
        self._tasks = Tasks()
        self._warm = False

    async def clean(self, transcript: str) -> str:
        return await self._parts.cleaner.clean(transcript) if self._parts.cleaner else transcript

    def warm_up(self) -> None:
        """Load the models now and after each change. Until then, each part waits for its first use."""
        self._warm = True
        self.load()

    def load(self, *, hearing: bool = True, voice: bool = True) -> None:
        if hearing:
            self._tasks.spawn(self._load_hearing())
        if voice:
            self._load_voice()
        self._tasks.spawn(self._load_words())

    def front_switched(self) -> None:
        if self._warm:
            self._agents.follow_front()
            self._load_voice()

    def try_voice(self) -> None:
        """The sample waits for its download, however long: a stand-in's would mislead."""

        async def once_ready() -> None:
            await self._agents.voice(self._stepper.state.active).start()
            self._stepper.post(TryVoice())

        self._tasks.spawn(self._reported("speaker", once_ready()))

    async def _load_hearing(self) -> None:
        await self._reported("transcriber", self._sound.load_models())
        await self._reported("awaited transcriber", self._sound.replace_stand_in())

    def _load_voice(self) -> None:
        self._tasks.spawn(self._reported("speaker", self._agents.voice(self._stepper.state.active).start()))
        self._tasks.spawn(asyncio.to_thread(detector))  # or the first answer would wait for it

    async def _load_words(self) -> None:
        await asyncio.to_thread(phrasings_for, self._stepper.state.language)  # or the first turn would wait
        await asyncio.to_thread(distinct_words)  # the dictionary, for approvals and the wake word
        try:
            if self._parts.cleaner:
                await self._parts.cleaner.start()
        except SaywellError as error:  # the first clean-up tells the user
            log.info("The clean-up model did not start", exc_info=error)

    async def _reported(self, topic: str, loading: Awaitable[None]) -> None:
        with self._updates.reporting(topic):
            await loading

    async def use(self, wanted: Parts, front: str | None = None) -> None:
        """Go on with other parts. An agent that is at work keeps its own, for `use_when_free` to replace."""
        self._wanted = wanted
        async with self._stepper.between_steps():
            self._busy = []  # so that what fails below is not tried again and again
            before, state = self._parts, self._stepper.state
            self._busy = [name for name in before.agents_replaced_in(self._wanted) if _is_busy(state, name)]
            parts = self._parts = self._wanted.keeping(self._busy, of=before)
            await self._agents.replace(parts.agents, front)
        if parts.models is not before.models:
            self._sound.use_models(parts.models)
        self.tune_sound(before)
        self._tasks.spawn(close_all(before.closable - parts.closable))
        if self._warm:
            self.load()
        waits = any(not before.agents[name].options.in_terminal for name in self._busy)
        self._updates.report("waiting settings", _SETTINGS_DEFERRED if waits else "")

    async def use_when_free(self) -> None:
        """Runs until it is cancelled."""
        while True:
            await self._stepper.settled(lambda state: not all(_is_busy(state, name) for name in self._busy))
            try:
                await self.use(self._wanted)
            except Exception as error:
                self._updates.report("settings", f"{explain(error)} The last good settings stay in force.")

    def tune(self, tune: Tune) -> None:
        """At once, ahead of the settings file."""
        self._speed = tune.speed or self._speed
        self._sound.tune(tune.speed, tune.volume)

    def tune_sound(self, before: Parts | None = None) -> None:
        parts, state = self._parts, self._stepper.state
        new, old = parts.agents[state.active], before.agents.get(state.active) if before else None
        changed = old and (old.voice, self._speed) != (new.voice, new.desktop.speed)
        self.tune(Tune(new.desktop.speed, new.desktop.volume))
        if before is None or (before.microphone, before.speaker) != (parts.microphone, parts.speaker):
            self._sound.choose_devices(parts.microphone, parts.speaker)
        if before is None or before.ignored_recorders != parts.ignored_recorders:
            self._sound.ignore_recorders(parts.ignored_recorders)
        if changed and state.queues.playing:
            self._stepper.post(Skip(0))  # the sentence starts again, as it now should sound

    async def close(self) -> None:
        await self._tasks.close()
        await close_all(self._parts.closable)


def _is_busy(state: State, agent: str) -> bool:
    return state.agents[agent].at_work or state.capturing
