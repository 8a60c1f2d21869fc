"""The one place where the parts are put together."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from saywell.agent.model.chat import Chat
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.conversation.turns import Origin
from saywell.app.conversation.updates import AgentInfo
from saywell.app.core.state import AgentOptions
from saywell.app.main import agents, engines
from saywell.app.main.adapters import Adapter, Adapters, check_model
from saywell.app.main.config import Config
from saywell.app.main.desktop_settings import desktop_settings
from saywell.app.ports.rewriting import Narrator, TranscriptCleaner
from saywell.app.runtime.agent_runner import AgentFactories
from saywell.app.runtime.parts import AgentParts, Parts
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.runtime.worker import AgentFactory
from saywell.app.settings.agent import AgentSettings
from saywell.app.settings.schema import HearingSettings, VoiceSettings
from saywell.app.system import keys
from saywell.app.system.errors import BadInput

Part = TypeVar("Part")

# The keys of each section on which a loaded model or an open connection depends.
_TRANSCRIBER = {
    "model",
    "language",
    "live_words",
    "vocabulary",
    "judge",
    "engine",
    "url",
    "api_key_env",
    "keyring",
}
_VOICE = {"engine", "url", "model", "api_key_env", "keyring"}
_NOT_THE_AGENT = {"voice", "aliases"}


class Wiring:
    """Remembers what each part was made from, so that new settings make anew only what they touch."""

    def __init__(self, outlet: ViewUpdates, preferences: Preferences) -> None:
        self._outlet = outlet
        self._preferences = preferences
        self._made: dict[object, tuple[object, Any]] = {}
        self._wanted: set[object] = set()

    def parts(self, plan: Config) -> Parts:
        """It may block, on imports and on the keyring."""
        settings, outlet = plan.settings, self._outlet
        self._wanted.clear()
        toolbox = self._part("toolbox", plan.mcp_servers, partial(self._toolbox, plan))
        make_adapters = partial(Adapters, toolbox, outlet, settings.builtin.model)
        own_models = {agent.model for agent in settings.agents.values() if agent.protocol == "builtin"}
        adapters = self._part("adapters", (toolbox, settings.builtin, own_models), make_adapters)
        make_models = partial(engines.hearing, settings.hearing, outlet, live_words=plan.has_window)
        source = self._source(settings.hearing, include=_TRANSCRIBER)
        models, audio_goes_to = self._part("hearing", source, make_models)
        seats = {
            choice.name: self._seat(plan, choice, adapters, toolbox, audio_goes_to) for choice in plan.agents
        }
        clean_up = self._clean_up(plan, adapters)
        self._made = {name: made for name, made in self._made.items() if name in self._wanted}
        return Parts(seats, models, clean_up, settings.hearing.microphone, settings.voice.speaker)

    def _part(self, name: object, source: object, make: Callable[[], Part]) -> Part:
        self._wanted.add(name)
        if name not in self._made or self._made[name][0] != source:
            self._made[name] = source, make()
        part: Part = self._made[name][1]
        return part

    def _source(self, section: HearingSettings | VoiceSettings | AgentSettings, **fields: Any) -> object:
        return section.model_dump(**fields), section.keyring and keys.revision()

    def _toolbox(self, plan: Config) -> Toolbox:
        def report(server: str, message: str) -> None:
            self._outlet.report(f"tool {server}", message)

        return Toolbox(plan.mcp_servers, self._preferences.is_allowed, report, self._preferences.allow)

    def _seat(
        self,
        plan: Config,
        choice: agents.AgentConfig,
        adapters: Adapters,
        toolbox: Toolbox,
        audio_goes_to: str,
    ) -> AgentParts:
        settings, front = plan.settings, adapters.of(choice)
        colleague = _colleague(plan, choice, front)
        narrator, narrated = _narrator(plan, choice)
        members = [
            one and self._source(one.settings, exclude=_NOT_THE_AGENT)
            for one in (choice, colleague, narrator)
        ]
        make_team = partial(_team, choice, colleague, narrator, adapters, toolbox)
        team = self._part(("team", choice.name), (adapters, members), make_team)

        name = choice.settings.voice or settings.voice.name
        make_voice = partial(engines.voice, settings.voice, name, self._outlet)
        voice, text_goes_to = self._part(
            ("voice", name), self._source(settings.voice, include=_VOICE), make_voice
        )

        menu = tuple((other.name, adapters.of(other).label) for other in plan.agents)
        setup = AgentInfo(
            front.label, front.caveat, f"{audio_goes_to} {text_goes_to}".strip(), choice.name, menu
        )
        options = _options(plan, choice, front, narrated)
        if colleague:
            options = replace(
                options, colleague=adapters.of(colleague).label, colleague_folder=_folder(colleague)
            )
        return AgentParts(
            choice.identity,
            options,
            team,
            (toolbox, adapters),
            voice,
            setup,
            desktop_settings(settings, choice),
        )

    def _clean_up(self, plan: Config, adapters: Adapters) -> TranscriptCleaner | None:
        hearing = plan.settings.hearing
        if hearing.cleanup is None:
            return None
        from saywell.agent.cleanup import Cleanup

        choice = agents.named(plan.settings, hearing.cleanup)

        def make() -> TranscriptCleaner:
            chat = _model(choice, adapters, "hearing.cleanup")()
            return Cleanup(chat, hearing.vocabulary, partial(self._outlet.report, "clean-up"))

        return self._part("clean-up", (adapters, hearing.vocabulary, self._source(choice.settings)), make)


def _team(
    choice: agents.AgentConfig,
    colleague: agents.AgentConfig | None,
    narrator: agents.AgentConfig | None,
    adapters: Adapters,
    toolbox: Toolbox,
) -> AgentFactories:
    if narrator is choice:  # its own turns say so, if it has no model yet
        make_narrator = adapters.of(choice).make_chat
    else:
        make_narrator = _model(narrator, adapters, "narrator") if narrator else None
    return AgentFactories(
        AgentFactory("agent", adapters.of(choice).make),
        AgentFactory(f"colleague {colleague.identity}", adapters.of(colleague).make) if colleague else None,
        make_narrator and partial(_model_narrator, make_narrator),
        toolbox if adapters.of(choice).takes_tools else None,
    )


def _model_narrator(make_chat: Callable[[], Chat]) -> Narrator:
    from saywell.agent.narrator.narrator import ModelNarrator

    return ModelNarrator(make_chat())


def _options(
    plan: Config, choice: agents.AgentConfig, front: Adapter, narrated: frozenset[Origin]
) -> AgentOptions:
    settings = plan.settings
    # Only what the user has set up answers to its name; a program that was merely found does not.
    set_up = choice.name in settings.agents or (choice is plan.agents[0] and settings.agents)
    return AgentOptions(
        names=(choice.name, *choice.settings.aliases) if set_up else (),
        folder=_folder(choice),
        narrated=narrated,
        stream_ambient=settings.voice.stream_ambient,
        keeps_history=choice.settings.protocol in ("acp", "letta") or choice.settings.remembers,
        acts_unasked=front.make_chat is None
        or bool(front.takes_tools and plan.mcp_servers and settings.tools.allow),
        wake_word=settings.hearing.wake_word,
        cleans_up=settings.hearing.cleanup is not None,
        cues=settings.voice.cues and not plan.scripted,
        language=settings.hearing.language,
    )


def _folder(choice: agents.AgentConfig) -> str:
    return str(choice.folder) if choice.settings.protocol == "acp" else ""


def _colleague(plan: Config, choice: agents.AgentConfig, front: Adapter) -> agents.AgentConfig | None:
    name = choice.settings.colleague
    chosen = plan.colleague if plan.colleague and choice is plan.agents[0] else None
    chosen = chosen or (agents.named(plan.settings, name) if name else None)
    if chosen and not front.takes_tools:
        raise BadInput(
            f"{front.label} cannot be given tools, so it cannot hand work to a colleague. "
            f'Give the agent "{choice.name}" none.'
        )
    # With neither another agent nor tools, delegated work could only be invented.
    return chosen or (choice if front.make_chat and front.takes_tools and plan.mcp_servers else None)


def _narrator(
    plan: Config, choice: agents.AgentConfig
) -> tuple[agents.AgentConfig | None, frozenset[Origin]]:
    """The narrator, and the turns whose text may go to it."""
    name = plan.settings.narrator
    if name not in ("auto", "none"):
        return agents.named(plan.settings, name), frozenset(Origin)
    # The built-in model lets wrong summaries through (docs/narrator.md), so it narrates only when named.
    if name == "auto" and choice.settings.protocol in ("openai", "anthropic"):
        # Its own words go back to it. A notification would be text for a new party, which no one asked for.
        return choice, frozenset(Origin) - {Origin.NOTIFY}
    return None, frozenset()


def _model(choice: agents.AgentConfig, adapters: Adapters, setting: str) -> Callable[[], Chat]:
    check_model(choice)
    if (make_chat := adapters.of(choice).make_chat) is None:
        raise BadInput(f'The setting {setting} must name a model, and "{choice.name}" is not one.')
    return make_chat
