"""Finds what the schema lets through but would not work: a model that does not exist, a hotkey used twice."""

import importlib.util
from collections.abc import Callable, Iterator
from pathlib import Path

from saywell.agent.tools.config_files.servers import read_mcp_json
from saywell.app.main.agents import named
from saywell.app.main.settings import BUILTIN, JUDGES, Settings
from saywell.app.settings.chord import Chord, parse_chord
from saywell.app.system.errors import SaywellError
from saywell.app.system.network.urls import origin_of
from saywell.app.system.paths import expanded


def faults(settings: Settings, folder: Path) -> list[str]:
    """`folder` holds the settings file. No one is contacted."""
    return list(dict.fromkeys(filter(None, _faults(settings, folder))))


def _faults(settings: Settings, folder: Path) -> Iterator[str]:
    hearing, voice = settings.hearing, settings.voice
    yield from (_error_of(origin_of, server.url) for server in settings.servers.values() if server.url)
    yield _error_of(hearing.check)
    for engine in (hearing.info, JUDGES[hearing.judge].info, voice.info):
        if (extra := engine.extra) and importlib.util.find_spec(extra) is None:
            yield f"“{engine.name}” needs Saywell to be installed from source with its extra “{extra}”."
    if voice.name:
        yield _error_of(voice.check, voice.name)

    owners: dict[Chord, str] = {}
    for _, setting, written in settings.entries():
        if setting.hotkey and written:
            chord = parse_chord(written)
            if (first := owners.setdefault(chord, setting.label)) != setting.label:
                yield f"{chord} cannot be the hotkey for both {first} and {setting.label}."

    for _, role, name in settings.roles():
        agent = named(settings, name).settings
        if role.model_work and (agent.lacks_model or not agent.info.is_model):
            yield f"“{name}” cannot {role.model_work}: that takes a model server with its model chosen."
    for name in (BUILTIN, *settings.agents):
        agent = named(settings, name).settings
        yield _error_of(agent.check)
        if agent.voice and (why := _error_of(voice.check, agent.voice)):
            yield f"The agent “{name}” has its own voice. {why}"
    yield from (_error_of(read_mcp_json, folder / expanded(file)) for file in settings.tools.files)


def _error_of(check: Callable[..., object], *arguments: object) -> str:
    try:
        check(*arguments)
    except SaywellError as error:
        return str(error)
    except (OSError, ValueError):  # no path can be so long, or hold such a character
        return "That is not the name of a file."
    return ""
