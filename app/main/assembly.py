"""Builds the runtime's objects, and hands each the others that it uses."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from saywell.app.conversation.updates import Update
from saywell.app.core.state import AgentState, State
from saywell.app.journal.store import Journal
from saywell.app.main.config import Config, open_store
from saywell.app.main.wiring import Wiring
from saywell.app.ports.audio import AudioBackend
from saywell.app.runtime.agents import Agents
from saywell.app.runtime.asks import Asks
from saywell.app.runtime.assistant import Assistant
from saywell.app.runtime.history.journal_upkeep import JournalUpkeep
from saywell.app.runtime.history.journal_writer import JournalWriter, OnRecord
from saywell.app.runtime.lexicon import LEXICON
from saywell.app.runtime.live_parts import LiveParts
from saywell.app.runtime.names.vocabulary import ProjectVocabulary
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.sound import SoundEvents, SoundRunner
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system import folders
from saywell.audio.sound import DeviceSound


class Assembly:
    """What the service and `talk` have in common. They make it on the event loop, and hand it to no one."""

    def __init__(
        self, config: Config, backend: AudioBackend, show: Callable[[Update], None], on_record: OnRecord
    ) -> None:
        updates = self.updates = ViewUpdates(show)
        preferences = self.preferences = Preferences(lambda changes: open_store().write(changes), updates)
        preferences.allowed = set(config.settings.tools.allow)
        self.wiring = Wiring(updates, preferences)
        parts = self.wiring.parts(config)

        store = Journal(folders.journal_file(), updates.report)
        store.check()
        if former := _former_identity(config):
            store.reassign(former, config.front.identity)
        journal = self.journal = JournalWriter(store, on_record, resume=not config.scripted)
        states = {name: AgentState(name, agent.options) for name, agent in parts.agents.items()}
        vocabulary = self.vocabulary = ProjectVocabulary(scripted=config.scripted)
        lexicon = replace(LEXICON, with_names=vocabulary.mend)
        state = State(states, next(iter(states)), config.switches)
        stepper = self.stepper = Stepper(state, journal, updates, lexicon)
        upkeep = self.upkeep = JournalUpkeep(journal, stepper, updates)

        sound = self.sound = DeviceSound(
            backend, parts.models, SoundEvents(stepper.post, updates), vocabulary
        )
        agents = self.agents = Agents(parts.agents, stepper, journal, updates)
        self.parts = LiveParts(parts, stepper, agents, sound, updates)
        self.asks = Asks(stepper.post)
        sound_runner = SoundRunner(sound, agents.voice, stepper.post, updates)
        self.assistant = Assistant(
            stepper,
            agents,
            sound_runner,
            self.parts,
            vocabulary,
            self.asks,
            journal,
            upkeep,
            preferences,
            updates,
        )


def _former_identity(config: Config) -> str | None:
    """Up to version 0.2.0 it held the path of --folder as it was written, with its links and its ".."."""
    front, written = config.front, config.arguments.folder
    if not written or not front.is_coding or front.has_own_folder:
        return None
    former = front.working_in(Path(written)).identity
    return former if former != front.identity else None
