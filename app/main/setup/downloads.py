"""What some settings would have to download. Only the disk is looked at."""

import tomllib
from functools import cache
from pathlib import Path

from saywell.agent.builtin.catalogue import Listed, OnHub, resolve
from saywell.app.main.agents import AgentConfig, named
from saywell.app.ports.audio import AudioError
from saywell.app.ports.settings_store import Download
from saywell.app.settings.schema import HearingSettings, Settings
from saywell.app.system.models import hub
from saywell.app.system.paths import expanded
from saywell.audio.transcribers.whisper.store import SIZES
from saywell.audio.voices.piper import voice as piper
from saywell.resources import read_text

DEFAULT_WHISPER = "base"


def needed(settings: Settings, front: AgentConfig) -> tuple[Download, ...]:
    """For a first voice turn with that agent."""
    found = [
        *for_hearing(settings.hearing),
        *for_voice(settings, front.settings.voice or settings.voice.name),
    ]
    helpers = (front.settings.colleague, settings.hearing.cleanup, settings.narrator)
    for choice in (front, *(named(settings, name) for name in helpers if name not in (None, "auto", "none"))):
        if choice.settings.protocol == "builtin":
            found += for_builtin(choice.settings.model or settings.builtin.model)
    return tuple(dict.fromkeys(found))


def possible(settings: Settings) -> tuple[Download, ...]:
    """Also what switching to another configured agent would need."""
    names = (settings.first_agent, *settings.agents)
    return tuple(dict.fromkeys(each for name in names for each in needed(settings, named(settings, name))))


def for_hearing(hearing: HearingSettings) -> list[Download]:
    model = hearing.model or DEFAULT_WHISPER
    repo = SIZES.get(model.lower(), model)
    if hearing.url or not hub.is_repo(repo) or (repo == model and expanded(model).is_dir()):
        return []
    label = f"Whisper {model.lower()}" if repo != model else model
    converted = hub.converted_path(f"whisper/{repo.lower()}")
    return [] if converted.exists() else [Download("hearing", label, _left(repo, _sources(converted)))]


def for_voice(settings: Settings, name: str | None) -> list[Download]:
    """The other engines need Piper too, to fall back on."""
    by_language = (piper.DEFAULT_VOICE, piper.CATALOGUE.get(settings.hearing.language, piper.DEFAULT_VOICE))
    names = [name] if name and settings.voice.engine == "piper" else dict.fromkeys(by_language)
    return [download for each in names for download in _for_piper(each)]


def for_builtin(name: str) -> list[Download]:
    match model := resolve(name):
        case Listed() if not (converted := hub.converted_path(f"{model.name}-q8_0.gguf")).exists():
            return [Download("agent", model.label, _left(model.repo, _sources(converted)))]
        case OnHub() if not _is_fetched(model):
            return [Download("agent", model.label, None)]
        case _:
            return []


def _for_piper(name: str) -> list[Download]:
    try:
        file = hub.repo_folder(piper.REPO) / piper.hub_path(name)
    except AudioError:  # a file of the user's own, or a mistake
        return []
    size = _left(f"piper {name.rpartition('-')[2]}", file.parent)
    return [] if file.is_file() else [Download("voice", f"Piper voice {name}", size)]


def _is_fetched(model: OnHub) -> bool:
    folder = hub.repo_folder(model.repo)
    return (folder / (model.filename or f".choice-{model.quant.upper()}")).is_file()


def _sources(converted: Path) -> Path:
    return converted.with_name(f"{converted.name}.work") / "sources"


def _left(name: str, begun: Path) -> int | None:
    """A download that was cut resumes, so what it left in `begun` does not count."""
    if name not in _sizes():
        return None
    try:
        return max(0, _sizes()[name] - sum(file.stat().st_size for file in begun.glob("*")))
    except OSError:  # it is being renamed into place just now
        return _sizes()[name]


@cache
def _sizes() -> dict[str, int]:
    return tomllib.loads(read_text("downloads.toml"))
