"""The whole settings file. A section that names a protocol or an engine is read by that one's description."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from saywell.agent.builtin.description import BuiltinDefaults
from saywell.app.conversation import projects
from saywell.app.conversation.intents import Hotkey
from saywell.app.main import catalogue
from saywell.app.ports.agent_description import AgentSettings, ServerAgentSettings
from saywell.app.ports.engine_descriptions import TranscriberSettings, VoiceEngineSettings
from saywell.app.settings import file
from saywell.app.settings.schema import GeneralSettings
from saywell.app.settings.section import Name, Section, lower, with_plain_keys
from saywell.app.settings.setting import AgentRole, Key, Setting
from saywell.app.system.keys import ServerSection

BUILTIN = projects.BUILTIN
UNFINISHED = "unfinished"  # as pydantic's context, it lets a section lack what it requires

PROTOCOLS: dict[str, type[AgentSettings]] = {each.info.name: each for each in catalogue.PROTOCOLS}
TRANSCRIBERS: dict[str, type[TranscriberSettings]] = {each.info.name: each for each in catalogue.TRANSCRIBERS}
VOICES: dict[str, type[VoiceEngineSettings]] = {each.info.name: each for each in catalogue.VOICES}
JUDGES = {each.info.name: each for each in catalogue.JUDGES}
PRESETS = {
    preset.name: {"protocol": name, **preset.values}
    for name, protocol in PROTOCOLS.items()
    for preset in protocol.info.presets
}

_Described = TypeVar("_Described")
_Section = TypeVar("_Section", bound=Section)


def filled_in(table: Mapping[str, Any]) -> dict[str, Any]:
    """An agent's section with its preset's values, and with its protocol."""
    preset = {}
    if "preset" in table:
        if (name := lower(str(table["preset"]))) not in PRESETS:
            raise ValueError(f'there is no preset "{name}"; there are {", ".join(PRESETS)}')
        preset = dict(PRESETS[name])
    if "url" in table:  # a preset's key is for its own address alone
        preset.pop("api_key_env", None)
    return {"protocol": _implied_protocol(table), **preset, **table}


def _implied_protocol(table: Mapping[str, Any]) -> str:
    for name, protocol in PROTOCOLS.items():
        if any(setting.required and key in table for key, setting in protocol.declared().items()):
            return name
    return next(iter(PROTOCOLS))


def _agent(table: object, info: ValidationInfo) -> object:
    if not isinstance(table, dict):
        return table
    return _described(PROTOCOLS, "protocol", filled_in(with_plain_keys(table)), info)


def _voice(table: object, info: ValidationInfo) -> object:
    return _described(VOICES, "engine", with_plain_keys(table), info) if isinstance(table, dict) else table


def _transcriber(table: object, info: ValidationInfo) -> object:
    if not isinstance(table, dict):
        return table
    table = with_plain_keys(table)
    server = catalogue.TRANSCRIPTION_SERVER if "url" in table else None
    hearing = _described(TRANSCRIBERS, "engine", table, info, instead=server)
    _named(JUDGES, "judge", hearing.judge)
    return hearing


def _named(known: Mapping[str, _Described], key: str, name: Any) -> _Described:
    """Or pydantic's own error, which says where in the file the name stands."""
    if isinstance(name, str) and name in known:
        return known[name]
    expected = {"expected": " or ".join(", ".join(map(repr, known)).rsplit(", ", 1))}
    raise ValidationError.from_exception_data(
        key, [{"type": "literal_error", "loc": (key,), "input": name, "ctx": expected}]
    )


def _described(
    descriptions: Mapping[str, type[_Section]],
    chosen_by: str,
    table: dict[str, Any],
    info: ValidationInfo,
    instead: type[_Section] | None = None,
) -> _Section:
    """The table, read by the description that its setting `chosen_by` names."""
    name = lower(table.get(chosen_by, next(iter(descriptions.values())).model_fields[chosen_by].default))
    named = _named(descriptions, chosen_by, name)
    description = instead or named
    of_any = {key for each in descriptions.values() for key in each.declared()}
    of_others = of_any - description.declared().keys()
    section = description.model_validate({key: table[key] for key in table if key not in of_others})
    if info.context != UNFINISHED:
        strict = {key for key, setting in section.declared().items() if setting.strict}
        if lacking := section.lacking():
            raise ValueError(f'"{next(iter(lacking))}" is missing')
        if unfit := table.keys() & (of_others | (strict - section.applicable().keys())):
            raise ValueError(f'"{min(unfit)}" does not go with the {chosen_by} "{name}"')
    return section


_AnyAgent = Annotated[AgentSettings, BeforeValidator(_agent)]
_AGENT = TypeAdapter[AgentSettings](_AnyAgent)


class Settings(GeneralSettings):
    hearing: Annotated[TranscriberSettings, BeforeValidator(_transcriber)] = Field(
        default={}, validate_default=True
    )
    voice: Annotated[VoiceEngineSettings, BeforeValidator(_voice)] = Field(default={}, validate_default=True)
    builtin: BuiltinDefaults = Field(default_factory=BuiltinDefaults)
    agents: dict[Name, _AnyAgent] = Field(default_factory=dict)

    @property
    def first_agent(self) -> str:
        """Who answers at the start."""
        return self.agent or next(iter(self.agents), BUILTIN)

    @property
    def sections(self) -> dict[Key, Section]:
        """By their places in the file."""
        fixed: dict[Key, Section] = {
            (name,): section for name, section in self if isinstance(section, Section)
        }
        return {(): self, **fixed, **{("agents", name): agent for name, agent in self.agents.items()}}

    @property
    def servers(self) -> dict[Key, ServerSection]:
        """The sections that have a server, even while its address is empty."""
        kinds = (TranscriberSettings, VoiceEngineSettings, ServerAgentSettings)
        return {
            place: each for place, each in self.sections.items() if isinstance(each, kinds) and each.on_server
        }

    @property
    def hotkeys(self) -> dict[Hotkey, str]:
        """The chords of those that are not turned off."""
        return {setting.hotkey: chord for _, setting, chord in self.entries() if setting.hotkey and chord}

    def entries(self) -> Iterator[tuple[Key, Setting, Any]]:
        """Each setting that has an effect, with its place and the value in force."""
        for place, section in self.sections.items():
            for key, setting in section.applicable().items():
                is_first_agent = (*place, key) == ("agent",)
                yield (*place, key), setting, self.first_agent if is_first_agent else getattr(section, key)

    def roles(self) -> Iterator[tuple[Key, AgentRole, str]]:
        """Each setting that names an agent, with that name."""
        for key, setting, name in self.entries():
            if setting.role and name and name not in dict(setting.options_in(self)):
                yield key, setting.role, name

    @field_validator("agents", mode="before")
    @classmethod
    def _names_differ(cls, agents: object) -> object:
        first: dict[str, str] = {}
        for name in agents if isinstance(agents, dict) else ():
            if (other := first.setdefault(lower(name), name)) != name:
                raise ValueError(f'"{other}" and "{name}" are the same name, in any letter case; rename one')
        return agents

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for key, _, name in self.roles():
            if name not in (BUILTIN, *self.agents, *PRESETS):
                raise ValueError(f'{".".join(key)} is "{name}", but there is no [agents.{name}] section')
        return self


def load_settings(path: Path) -> Settings:
    return file.load(path, Settings)


def agent_settings(**fields: object) -> AgentSettings:
    """As from a section with these values. Raises pydantic's ValidationError."""
    return _AGENT.validate_python(fields)
