"""What some settings would have to download. Only the disk is looked at."""

from collections.abc import Iterable
from typing import Literal

from saywell.app.main.agents import AgentConfig, named
from saywell.app.main.settings import Settings
from saywell.app.ports.settings_store import Download
from saywell.app.system.models.hub import MissingModel


def needed(settings: Settings, front: AgentConfig) -> tuple[Download, ...]:
    """For a first voice turn with that agent."""
    helpers = [name for key, role, name in settings.roles() if role.model_work]
    helpers += filter(None, [front.settings.colleague])
    voice = front.settings.voice or settings.voice.name
    return (
        *_downloads("hearing", [settings.hearing.missing_model()]),
        *_downloads("voice", settings.voice.missing_models(voice, settings.hearing.language)),
        *of_agents(front, *(named(settings, name) for name in helpers)),
    )


def of_agents(*agents: AgentConfig) -> list[Download]:
    return _downloads("agent", (agent.settings.missing_model() for agent in agents))


def _downloads(
    purpose: Literal["hearing", "voice", "agent"], models: Iterable[MissingModel | None]
) -> list[Download]:
    return [Download(purpose, model.label, model.size) for model in dict.fromkeys(models) if model]
