"""Makes the agents, the hearing models and the voices that the settings call for."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from saywell.agent.model.chat import Chat
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.conversation.turns import Origin
from saywell.app.conversation.updates import AgentInfo
from saywell.app.core.state import AgentOptions
from saywell.app.main.agents import AgentConfig, named
from saywell.app.main.config import Config
from saywell.app.main.desktop_settings import desktop_settings
from saywell.app.main.settings import JUDGES, PRESETS, Settings
from saywell.app.ports.agent_description import Adapter, AgentContext
from saywell.app.ports.engine_descriptions import TranscriberSettings
from saywell.app.ports.rewriting import Narrator, TranscriptCleaner
from saywell.app.ports.sound import HearingModels
from saywell.app.runtime.parts import AgentParts, Parts
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.runner.agent_runner import AgentFactories
from saywell.app.runtime.runner.worker import AgentFactory
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.settings.section import Section
from saywell.app.system import keys
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.models.hub import DownloadProgress
from saywell.app.words.vocabulary import Vocabulary

Part = TypeVar("Part")


class Wiring:
    """Remembers what each part was made from, so that new settings make anew only what they touch."""

    def __init__(self, updates: ViewUpdates, preferences: Preferences) -> None:
        self._updates = updates
        self._preferences = preferences
        self._made: dict[object, tuple[object, Any]] = {}
        self._wanted: set[object] = set()
        self._shared: dict[str, Any] = {}

    def parts(self, config: Config) -> Parts:
        """It may block, on imports and on the keyring."""
        settings, hearing = config.settings, config.settings.hearing
        self._wanted, self._shared = set(), {}
        toolbox = self._part("toolbox", config.mcp_servers, partial(self._toolbox, config))
        make_models = partial(
            _hearing_models, hearing, self._updates, live_words=config.has_window, waits=config.scripted
        )
        models = self._part("hearing", (_source(hearing), hearing.in_use().info), make_models)
        cleaner = self._cleaner(settings, toolbox)
        menu = self._menu(config, toolbox)
        agents = {agent.key: self._agent_parts(config, agent, toolbox, menu) for agent in config.agents}
        self._made = {name: made for name, made in self._made.items() if name in self._wanted}
        return Parts(
            agents, models, cleaner, hearing.microphone, settings.voice.speaker, hearing.ignored_programs
        )

    def _menu(self, config: Config, toolbox: Toolbox) -> tuple[tuple[str, str], ...]:
        """Each one's key and label: the projects by name, and then the other agents."""
        agents = config.roster.agents.values()
        coding = (
            (agent.key, config.headings.label(agent)) for agent in agents if agent.is_coding or agent.terminal
        )
        others = (
            (agent.key, self._adapter(agent, toolbox).label)
            for agent in agents
            if not (agent.is_coding or agent.terminal)
        )
        return (*sorted(coding, key=lambda each: each[1].casefold()), *others)

    def _part(self, name: object, source: object, make: Callable[[], Part]) -> Part:
        self._wanted.add(name)
        if name not in self._made or self._made[name][0] != source:
            self._made[name] = source, make()
        part: Part = self._made[name][1]
        return part

    def _toolbox(self, config: Config) -> Toolbox:
        def report(server: str, message: str) -> None:
            self._updates.report(f"tool {server}", message)

        return Toolbox(config.mcp_servers, self._preferences.is_allowed, report, self._preferences.allow)

    def _adapter(self, agent: AgentConfig, toolbox: Toolbox) -> Adapter:
        def share(key: str, make: Callable[[], object]) -> object:
            return self._shared.setdefault(key, self._part(("shared", key), toolbox, make))

        report = partial(self._updates.report, f"conversation {agent.key}")
        return agent.settings.adapter(
            AgentContext(agent.name, agent.identity, toolbox, report, self._updates.progress, share)
        )

    def _agent_parts(
        self, config: Config, agent: AgentConfig, toolbox: Toolbox, menu: tuple[tuple[str, str], ...]
    ) -> AgentParts:
        settings, adapter = config.settings, self._adapter(agent, toolbox)
        factories = AgentFactories(
            AgentFactory("agent", adapter.make), tools=toolbox if adapter.takes_tools else None
        )
        narrator, narrated = _narrator(settings, agent)
        options = _options(config, agent, adapter, narrated)
        if colleague := _colleague(config, agent, adapter):
            other = self._adapter(colleague, toolbox)
            factories = replace(
                factories, colleague=AgentFactory(f"colleague {colleague.identity}", other.make)
            )
            options = replace(options, colleague=other.label, colleague_folder=other.folder)
        if narrator:
            # If it is its own narrator and has no model yet, its turns say so.
            own = adapter.make_chat if narrator is agent else None
            make_chat = own or _model(narrator, self._adapter(narrator, toolbox), "narrator")
            factories = replace(factories, narrator=partial(_model_narrator, make_chat))
        sources = [each and _source(each.settings) for each in (agent, colleague, narrator)]

        voice = agent.settings.voice or settings.voice.name
        make_voice = partial(settings.voice.make, voice, self._updates.progress, self._updates.report)
        return AgentParts(
            agent.identity,
            options,
            self._part(("factories", agent.key), (toolbox, sources), lambda: factories),
            (toolbox, *self._shared.values()),
            self._part(("voice", voice), _source(settings.voice), make_voice),
            AgentInfo(dict(menu)[agent.key], adapter.caveat, destinations(settings), agent.key, menu),
            desktop_settings(settings, agent),
            agent.folder,
        )

    def _cleaner(self, settings: Settings, toolbox: Toolbox) -> TranscriptCleaner | None:
        if settings.hearing.cleanup is None:
            return None
        from saywell.agent.cleanup import Cleanup

        agent, vocabulary = named(settings, settings.hearing.cleanup), settings.hearing.vocabulary
        make_chat = _model(agent, self._adapter(agent, toolbox), "hearing.cleanup")
        report = partial(self._updates.report, "clean-up")
        source = (toolbox, vocabulary, _source(agent.settings))
        return self._part("clean-up", source, lambda: Cleanup(make_chat(), vocabulary, report))


def destinations(settings: Settings) -> str:
    """What the window says of the sound and the speech that leave this computer."""
    sent = {
        "The sound of what you say": settings.hearing.destination(),
        "The text that is spoken": settings.voice.destination(),
    }
    return " ".join(f"{what} is sent to {receiver}." for what, receiver in sent.items() if receiver)


def _source(section: Section) -> object:
    """What a part depends on. The file does not show that a stored key has changed."""
    values = section.reloading_values()
    return values, values.get("keyring") and keys.revision()


def _hearing_models(
    hearing: TranscriberSettings, updates: ViewUpdates, *, live_words: bool, waits: bool
) -> HearingModels:
    """Unless it `waits` for a large download, another model stands in meanwhile."""
    vocabulary, judge = Vocabulary(hearing.vocabulary), JUDGES[hearing.judge].load
    replaced = threading.Event()

    def progress(download: DownloadProgress) -> None:
        updates.progress(replace(download, finished=download.finished or replaced.is_set()))
        if replaced.is_set():
            raise SaywellError("Another model was chosen.")  # which ends the download

    if hearing.on_server:  # there is nothing to wait for, so a bad address or key is refused now
        try:
            remote = hearing.load(progress)
        except SaywellError as error:
            raise BadInput(str(error)) from error
        return HearingModels(lambda: remote, judge, vocabulary)

    def local(engine: TranscriberSettings) -> HearingModels:
        live = engine.live_loader(progress) if live_words and hearing.live_words else None
        return HearingModels(partial(engine.load, progress), judge, vocabulary, live, replaced.set)

    def stand_in() -> HearingModels | None:
        engine = None if waits else hearing.stand_in()
        return local(engine) if engine else None

    return replace(local(hearing), stand_in=stand_in)


def _options(
    config: Config, agent: AgentConfig, adapter: Adapter, narrated: frozenset[Origin]
) -> AgentOptions:
    settings = config.settings
    title, project_names = config.headings.spoken(agent)
    return AgentOptions(
        names=(agent.name, *agent.settings.aliases) if _answers_to_its_name(config, agent) else (),
        project_names=project_names,
        title=title,
        program=agent.name if agent.is_coding or agent.terminal else "",
        in_terminal=agent.terminal is not None,
        folder=adapter.folder,
        narrated=narrated,
        narrator_is_named=settings.narrator not in ("auto", "none"),
        stream_ambient=settings.voice.stream_ambient,
        keeps_history=adapter.keeps_history,
        acts_unasked=adapter.make_chat is None
        or bool(adapter.takes_tools and config.mcp_servers and settings.tools.allow),
        asks_early=settings.hearing.ask_early,
        wake_word=settings.hearing.wake_word,
        cleans_up=settings.hearing.cleanup is not None,
        cues=settings.voice.cues and not config.scripted,
        language=settings.hearing.language,
        speed=settings.voice.speed,
        volume=settings.voice.volume,
        has_window=config.has_window,
    )


def _answers_to_its_name(config: Config, agent: AgentConfig) -> bool:
    """Only what the user has set up does; a program that was merely found does not."""
    if agent.terminal:
        return False
    as_set_up = config.roster.offered[agent.name]
    if as_set_up.has_own_folder and not agent.has_own_folder and agent.name not in PRESETS:
        return False  # [agents.shop] is not "shop" in another project
    sections = config.settings.agents
    return agent.name in sections or (as_set_up is config.roster.chosen and bool(sections))


def _colleague(config: Config, agent: AgentConfig, adapter: Adapter) -> AgentConfig | None:
    name = agent.settings.colleague
    chosen = config.colleague if agent.name == config.roster.chosen.name and not agent.terminal else None
    chosen = chosen or (named(config.settings, name) if name else None)
    if chosen and not adapter.takes_tools:
        raise BadInput(
            f"{adapter.label} cannot be given tools, so it cannot hand work to a colleague. "
            f'Give the agent "{agent.name}" none.'
        )
    # With neither another agent nor tools, delegated work could only be invented.
    return chosen or (agent if adapter.make_chat and adapter.takes_tools and config.mcp_servers else None)


def _narrator(settings: Settings, agent: AgentConfig) -> tuple[AgentConfig | None, frozenset[Origin]]:
    """The narrator, and the turns whose text may go to it."""
    if settings.narrator not in ("auto", "none"):
        return named(settings, settings.narrator), frozenset(Origin)
    # The built-in model lets wrong summaries through (docs/narrator.md), so it narrates only when named.
    if settings.narrator == "auto" and agent.settings.info.kind == "model server":
        # Its own words go back to it. A notification would be text for a new party, which no one asked for.
        return agent, frozenset(Origin) - {Origin.NOTIFY}
    return None, frozenset()


def _model(agent: AgentConfig, adapter: Adapter, setting: str) -> Callable[[], Chat]:
    agent.settings.require_model(agent.name)
    if adapter.make_chat is None:
        raise BadInput(f'The setting {setting} must name a model, and "{agent.name}" is not one.')
    return adapter.make_chat


def _model_narrator(make_chat: Callable[[], Chat]) -> Narrator:
    from saywell.agent.narrator.narrator import ModelNarrator

    return ModelNarrator(make_chat())
