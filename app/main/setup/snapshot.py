"""The settings as the dialog shows them: plain values, and what each can be changed to."""

import itertools
import json
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

from saywell.app.main.agents import installed, named
from saywell.app.main.settings import BUILTIN, JUDGES, PROTOCOLS, TRANSCRIBERS, VOICES, Settings
from saywell.app.main.setup import downloads
from saywell.app.ports.settings_store import ANY_AGENT, NewAgent, Review, SettingValue, Snapshot
from saywell.app.settings.setting import Key, Option, Setting

_DESCRIBED: dict[tuple[str, ...], Mapping[str, Any]] = {
    ("hearing", "engine"): TRANSCRIBERS,
    ("hearing", "judge"): JUDGES,
    ("voice", "engine"): VOICES,
    ("agents", "protocol"): PROTOCOLS,
}


def declared() -> list[tuple[Key, Setting]]:
    """Every setting of every protocol and engine, once."""
    sections = [(place, type(section)) for place, section in Settings().sections.items()]
    for place, descriptions in ((("hearing",), TRANSCRIBERS), (("voice",), VOICES), (ANY_AGENT, PROTOCOLS)):
        sections += [(place, description) for description in descriptions.values()]
    found = [((*place, key), setting) for place, kind in sections for key, setting in kind.declared().items()]
    return [each for index, each in enumerate(found) if each not in found[:index]]


def snapshot(settings: Settings, review: Review) -> Snapshot:
    entries = list(settings.entries())
    return Snapshot(
        {key: setting for key, setting, _ in entries},
        {key: _plain(setting, value) for key, setting, value in entries},
        {key: tuple(_options(settings, key, setting)) for key, setting, _ in entries},
        tuple(settings.agents),
        tuple(_new_agents(settings)),
        downloads.needed(settings, named(settings, settings.first_agent)),
        review,
        settings.hearing.recommended(),
        {name: engine.in_guide for name, engine in VOICES.items() if engine.in_guide},
    )


def _plain(setting: Setting, value: Any) -> SettingValue:
    if value is None or isinstance(value, bool | float):
        return value
    if setting.control == "command":
        return shlex.join(value) or None
    if setting.control == "json":
        return json.dumps(value, ensure_ascii=False) if value else None
    return tuple(map(str, value)) if isinstance(value, tuple) else str(value) or None


def _options(settings: Settings, key: Key, setting: Setting) -> Iterator[Option]:
    yield from setting.options_in(settings.sections[key[:-1]])
    yield from ((name, each.info.label) for name, each in _DESCRIBED.get((key[0], key[-1]), {}).items())
    if key[-1] == "preset":
        kind = settings.agents[key[1]].info.kind
        same_kind = [protocol.info for protocol in PROTOCOLS.values() if protocol.info.kind == kind]
        yield from ((preset.name, preset.label) for info in same_kind for preset in info.presets)
    if role := setting.role:
        for name, agent in settings.agents.items():
            if key[:-1] != ("agents", name) and (agent.info.is_model or not role.model_work):
                yield name, name
        if not role.model_work:
            yield from ((preset.name, preset.label) for preset in installed(settings))
        yield BUILTIN, "The built-in model"


def _new_agents(settings: Settings) -> Iterator[NewAgent]:
    def new(
        stem: str, label: str, kind: Literal["program", "server", "other"], key: str, value: str
    ) -> NewAgent:
        # An agent answers to its name, and a sentence may well begin with a bare "server" or "agent".
        numbered = (f"{stem}-{number}" for number in itertools.count(2 if key == "preset" else 1))
        names = itertools.chain([stem] if key == "preset" else [], numbered)
        name = next(each for each in names if each not in settings.agents)
        return NewAgent(name, label, kind, (("agents", name, key), value))

    servers = [each.info for each in PROTOCOLS.values() if each.info.kind == "model server"]
    others = [each.info for each in PROTOCOLS.values() if each.info not in servers]
    for preset in (preset for protocol in PROTOCOLS.values() for preset in protocol.installed()):
        found = new(preset.name, preset.label, "program", "preset", preset.name)
        yield replace(found, lacks_adapter=preset.lacks_adapter)
    for preset in (preset for info in servers for preset in info.presets):
        yield new(preset.name, preset.label, "server", "preset", preset.name)
    for info in servers + others:
        yield new(
            info.new_name, info.new_label, "server" if info in servers else "other", "protocol", info.name
        )
