"""What some settings would have to download. Only the disk is looked at."""

from typing import Literal

from saywell.agent.builtin.catalogue import resolve
from saywell.app.main.agents import AgentConfig, named
from saywell.app.ports.settings_store import Download
from saywell.app.settings.schema import HearingSettings, Settings
from saywell.app.system.models import hub
from saywell.audio.transcribers.whisper import store as whisper
from saywell.audio.voices.piper import voice as piper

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
    return [] if hearing.url else _downloads("hearing", whisper.missing(hearing.model or DEFAULT_WHISPER))


def for_voice(settings: Settings, name: str | None) -> list[Download]:
    """The other engines need Piper too, to fall back on."""
    by_language = (piper.DEFAULT_VOICE, piper.CATALOGUE.get(settings.hearing.language, piper.DEFAULT_VOICE))
    names = [name] if name and settings.voice.engine == "piper" else dict.fromkeys(by_language)
    return _downloads("voice", *map(piper.missing, names))


def for_builtin(name: str) -> list[Download]:
    return _downloads("agent", resolve(name).missing())


def _downloads(
    purpose: Literal["hearing", "voice", "agent"], *models: hub.MissingModel | None
) -> list[Download]:
    return [Download(purpose, model.label, model.size) for model in models if model]
