"""The settings as plain values, with what each can be changed to."""

import itertools
import json
import shlex
from collections.abc import Iterator
from typing import Any, Literal

from saywell.agent.acp import presets as programs
from saywell.agent.builtin.catalogue import AUTO, catalogue, resolve
from saywell.agent.model.presets import PRESETS as SERVERS
from saywell.app.main.agents import named
from saywell.app.main.setup import downloads
from saywell.app.main.setup.edits import agent_fields, table_at
from saywell.app.main.setup.faults import MODEL_SERVERS
from saywell.app.main.setup.review import settings_in
from saywell.app.ports.settings_store import Key, Option, Snapshot, Template, Value
from saywell.app.settings.agent import AgentSettings, needed_by, taken_by
from saywell.app.settings.schema import BUILTIN, Settings
from saywell.app.settings.section import Section

_WHISPER_SIZES = ("tiny", "base", "small", "medium", "turbo", "large-v3")
_OTHER_AGENTS: tuple[tuple[str, str, str, Literal["server", "other"]], ...] = (
    ("server", "An OpenAI-compatible server", "openai", "server"),
    ("server", "An Anthropic-compatible server", "anthropic", "server"),
    ("program", "A program that speaks ACP", "acp", "other"),
    ("letta", "A Letta server", "letta", "other"),
    ("agent", "An AG-UI agent", "ag-ui", "other"),
    ("agent", "An AI SDK agent", "ai-sdk", "other"),
    ("local", "A GGUF model on this computer", "builtin", "other"),
)


def snapshot(text: str) -> Snapshot:
    settings = settings_in(text)
    return Snapshot(
        dict(_values(settings, text)),
        dict(_options(settings)),
        tuple(settings.agents),
        tuple(_templates(settings)),
        downloads.needed(settings, named(settings, settings.first_agent)),
    )


def _values(settings: Settings, text: str) -> Iterator[tuple[Key, Value]]:
    yield ("agent",), settings.first_agent
    yield ("narrator",), settings.narrator
    for section, table in settings:
        if isinstance(table, Section):
            yield from (((section, key), _plain(key, value)) for key, value in table)
    yield ("window", "guided"), settings.window.guided or "guided" not in settings.window.model_fields_set
    if not table_at(text, ("voice",)).get("url"):
        yield ("voice", "url"), None  # in place of its stand-in
    for name, agent in settings.agents.items():
        needed = needed_by(agent.protocol)
        given = agent_fields(text, name).get(needed)
        for key in filter(taken_by(agent.protocol).__contains__, AgentSettings.model_fields):
            yield ("agents", name, key), _plain(key, getattr(agent, key)) if given or key != needed else None


def _plain(key: str, value: Any) -> Value:
    if key == "command":
        return shlex.join(value)
    if key == "extra_body":
        return json.dumps(value, ensure_ascii=False) if value else None
    if isinstance(value, tuple):
        return tuple(map(str, value))
    return value if value is None or isinstance(value, bool | float) else str(value)


def _options(settings: Settings) -> Iterator[tuple[Key, tuple[Option, ...]]]:
    used = {*settings.agents, *(agent.preset for agent in settings.agents.values())}
    found = [(preset.name, preset.label) for preset in programs.found() if preset.name not in used]
    builtin = (BUILTIN, "The built-in model")
    everyone = (*((name, name) for name in settings.agents), *found, builtin)
    models = [
        (name, name) for name, agent in settings.agents.items() if agent.protocol in (*MODEL_SERVERS, BUILTIN)
    ]
    yield ("agent",), everyone
    yield (
        ("narrator",),
        (("auto", "The agent's own model, if it is one"), ("none", "No one"), *models, builtin),
    )
    yield ("hearing", "cleanup"), (("", "No one"), *models, builtin)
    yield ("hearing", "model"), () if settings.hearing.url else tuple((size, size) for size in _WHISPER_SIZES)
    listed = tuple((model.name, model.label) for model in catalogue())
    yield ("builtin", "model"), ((AUTO, f"Automatic ({resolve(AUTO).label})"), *listed)
    for name, agent in settings.agents.items():
        presets = programs.PRESETS if agent.protocol == "acp" else SERVERS
        yield ("agents", name, "preset"), (("", "None"), *((preset.name, preset.label) for preset in presets))
        yield ("agents", name, "colleague"), (("", "None"), *(each for each in everyone if each[0] != name))
        if agent.protocol == BUILTIN:
            yield ("agents", name, "model"), listed


def _templates(settings: Settings) -> Iterator[Template]:
    def numbered(name: str, first: int) -> str:
        names = (f"{name}-{number}" for number in itertools.count(first))
        return next(each for each in names if each not in settings.agents)

    def free(name: str) -> str:
        return numbered(name, 2) if name in settings.agents else name

    for program in programs.found():
        yield Template(free(program.name), program.label, (("preset", program.name),), "program")
    for server in SERVERS:
        yield Template(free(server.name), server.label, (("preset", server.name),), "server")
    for name, label, protocol, kind in _OTHER_AGENTS:
        # An agent answers to its name, and a sentence may well begin with one of these words.
        yield Template(numbered(name, 1), label, (("protocol", protocol),), kind)
