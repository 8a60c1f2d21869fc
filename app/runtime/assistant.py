"""Opens and closes the runtime in the right order, and hands each of the core's effects to its runner."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import assert_never

from saywell.app.conversation.intents import NewConversation, Tune
from saywell.app.conversation.updates import Alert, Copy, Draft, LiveWords, TrialWords
from saywell.app.core import effects, events
from saywell.app.runtime.agents import Agents
from saywell.app.runtime.asks import Asks
from saywell.app.runtime.history.journal_upkeep import JournalUpkeep
from saywell.app.runtime.history.journal_writer import JournalWriter
from saywell.app.runtime.live_parts import LiveParts
from saywell.app.runtime.names.vocabulary import ProjectVocabulary
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.runner.agent_runner import AgentEffect
from saywell.app.runtime.sound import SoundEffect, SoundRunner
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.tasks import Tasks, close_all
from saywell.app.runtime.view_updates import ViewUpdates

log = logging.getLogger(__name__)

# At a quit, what was just said may still be with the transcriber.
_ASR_WAIT = 5.0


@dataclass(frozen=True, slots=True)
class Assistant:
    """The core takes events for as long as this context is entered."""

    _stepper: Stepper
    _agents: Agents
    _sound: SoundRunner
    _parts: LiveParts
    _vocabulary: ProjectVocabulary
    _asks: Asks
    _journal: JournalWriter
    _upkeep: JournalUpkeep
    _preferences: Preferences
    _updates: ViewUpdates
    _tasks: Tasks = field(default_factory=Tasks)

    async def __aenter__(self) -> None:
        await self._agents.open()
        self._parts.tune_sound()
        await self._stepper.start(self._perform)
        self._vocabulary.follow(self._stepper, self._agents)

    async def __aexit__(self, *_: object) -> None:
        self._updates.closing = True
        self._stepper.post(events.Closing())
        await self._stepper.settled()
        await close_all([self._tasks, self._vocabulary, self._sound, self._agents])
        await self._parts.close()  # after the agents, which use them
        try:
            await asyncio.wait_for(self._stepper.settled(lambda state: not state.capturing), _ASR_WAIT)
        except TimeoutError:
            log.warning("The last utterance was not transcribed before the quit")
        await self._upkeep.catch_up()
        await self._preferences.saved()
        self._stepper.close()
        self._journal.close()

    def _perform(self, agent: str, effect: effects.Action) -> None:
        match effect:
            case _ if isinstance(effect, AgentEffect):
                self._agents.runner(agent).perform(effect)
            case _ if isinstance(effect, SoundEffect):
                self._sound.perform(agent, effect)
            case effects.Switched():
                self._agents.show_front()
                self._updates.report("agent", "")
                self._parts.front_switched()
            case effects.AnswerAsk():
                self._asks.answer(effect)
            case effects.Remember():
                self._preferences.remember(effect.switch, effect.on)
            case effects.CleanUp():
                self._tasks.spawn(self._clean_up(effect))
            case Tune():
                self._parts.tune(effect)
                self._preferences.tune(effect, agent_with_a_voice=None)
            case NewConversation():
                self._tasks.spawn(self._agents.begin_conversation(agent))
            case Draft() | Alert() | LiveWords() | TrialWords() | Copy():
                self._updates.show(effect)
            case _:
                assert_never(effect)

    async def _clean_up(self, effect: effects.CleanUp) -> None:
        text = effect.text
        try:
            text = await self._parts.clean(text)
        finally:
            self._stepper.post(events.Transcribed(effect.capture, text))
