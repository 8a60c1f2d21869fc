"""What the schema lets through but would not work: a model that does not exist, a hotkey used twice."""

import asyncio
import importlib.util
from collections.abc import Callable, Iterator
from pathlib import Path

from saywell.agent.builtin.catalogue import CatalogueModel, LocalModel, resolve
from saywell.agent.tools.files import read_mcp_json
from saywell.app.conversation.intents import Hotkey
from saywell.app.main.agents import AgentConfig, named
from saywell.app.main.desktop_settings import desktop_settings
from saywell.app.settings.chord import Chord, parse_chord
from saywell.app.settings.schema import Settings
from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.app.system.network.urls import origin_of
from saywell.app.system.paths import expanded
from saywell.audio.transcribers.whisper.store import SIZES
from saywell.audio.voices.piper.voice import hub_path
from saywell.ui.hotkeys.messages import PURPOSES

MODEL_SERVERS = ("openai", "anthropic")


def faults(settings: Settings, beside: Path) -> list[str]:
    """`beside` is the settings file's folder. No one is contacted."""
    return [
        *_hearing(settings),
        *_voices(settings),
        *_hotkeys(settings),
        *_roles(settings),
        *_builtin(settings.builtin.model),
        *(fault for name in settings.agents for fault in _agent(settings, named(settings, name))),
        *(
            fault
            for file in settings.tools.files
            for fault in _refusal(read_mcp_json, beside / expanded(file))
        ),
    ]


def bindings(settings: Settings) -> dict[Hotkey, Chord]:
    look = desktop_settings(settings, named(settings, settings.first_agent))
    return {hotkey: parse_chord(chord) for hotkey, chord in look.hotkeys}


def _hearing(settings: Settings) -> Iterator[str]:
    hearing, model = settings.hearing, settings.hearing.model
    if hearing.url:
        yield from _refusal(origin_of, hearing.url)
    elif model and not (model.lower() in SIZES or hub.is_repo(model) or expanded(model).is_dir()):
        yield f"There is no Whisper model “{model}”. Name a size, a hub model as owner/name, or a folder."
    for choice in {hearing.engine, hearing.judge} & {"pipecat", "smart-turn"}:
        if importlib.util.find_spec("pipecat") is None:
            yield f"“{choice}” needs Saywell to be installed from source with its extra “pipecat”."


def _voices(settings: Settings) -> Iterator[str]:
    voice = settings.voice
    if voice.url:
        yield from _refusal(origin_of, voice.url)
        return  # only the server knows its voices
    check = _check_piper if voice.engine == "piper" else _check_edge
    if voice.name:
        yield from _refusal(check, voice.name)
    for name, agent in settings.agents.items():
        if agent.voice:
            yield from (
                f"The agent “{name}” has its own voice. {why}" for why in _refusal(check, agent.voice)
            )


def _check_piper(name: str) -> None:
    if not name.endswith(".onnx"):
        hub_path(name)
    elif not (expanded(name).is_file() and expanded(f"{name}.json").is_file()):
        raise SaywellError(
            f"There is no voice at {name}. A Piper voice is an .onnx file with its .onnx.json."
        )


def _check_edge(name: str) -> None:
    from saywell.audio.voices.edge.voice import EdgeVoice

    asyncio.run(EdgeVoice(name).start())


def _hotkeys(settings: Settings) -> Iterator[str]:
    owners: dict[Chord, Hotkey] = {}
    for hotkey, chord in bindings(settings).items():
        if (first := owners.setdefault(chord, hotkey)) is not hotkey:
            yield f"{chord} cannot be the hotkey for both {PURPOSES[first]} and {PURPOSES[hotkey]}."


def _roles(settings: Settings) -> Iterator[str]:
    for work, name in (("narrate", settings.narrator), ("tidy transcripts", settings.hearing.cleanup)):
        if name and name not in ("auto", "none"):
            agent = named(settings, name).settings
            if agent.protocol != "builtin" and not agent.model:
                yield f"“{name}” cannot {work}: that takes a model server with its model chosen."


def _agent(settings: Settings, choice: AgentConfig) -> Iterator[str]:
    agent = choice.settings
    if agent.url:
        yield from _refusal(origin_of, agent.url)
    if agent.folder and not choice.folder.is_dir():
        yield f"There is no folder {choice.folder}."
    if agent.protocol == "builtin":
        yield from _builtin(agent.model) if agent.model else ()
        if agent.colleague and isinstance(resolve(agent.model or settings.builtin.model), CatalogueModel):
            yield "The SmolLM2 models cannot call tools, and so cannot have a colleague."


def _builtin(name: str) -> Iterator[str]:
    if isinstance(model := resolve(name), LocalModel):
        yield from _refusal(model.locate, lambda download: None)


def _refusal(check: Callable[..., object], subject: object) -> Iterator[str]:
    try:
        check(subject)
    except SaywellError as error:
        yield str(error)
    except (OSError, ValueError):  # no path can be so long, or hold such a character
        yield "That is not the name of a file."
