"""What some settings would have to download. Only the disk is looked at."""

from collections.abc import Iterable

from saywell.app.main.agents import AgentConfig, named
from saywell.app.main.settings import Settings
from saywell.app.ports.settings_store import Download, Purpose
from saywell.app.system.models.hub import MissingModel

_Wanted = tuple[Purpose, MissingModel | None]


def needed(settings: Settings, front: AgentConfig) -> tuple[Download, ...]:
    """For a first voice turn with that agent."""
    return (*settings.hearing.downloads(), *_downloads(to_answer(settings, front)))


def to_answer(settings: Settings, front: AgentConfig) -> list[_Wanted]:
    helpers = [name for key, role, name in settings.roles() if role.model_work]
    helpers += filter(None, [front.settings.colleague])
    voice = front.settings.voice or settings.voice.name
    voices = settings.voice.missing_models(voice, settings.hearing.language)
    wanted: list[_Wanted] = [("voice", model) for model in voices]
    wanted += [
        ("agent", each.settings.missing_model()) for each in (front, *(named(settings, n) for n in helpers))
    ]
    return list(dict.fromkeys(wanted))


def of_agent(agent: AgentConfig) -> list[Download]:
    return _downloads([("agent", agent.settings.missing_model())])


def _downloads(wanted: Iterable[_Wanted]) -> list[Download]:
    return [Download(purpose, model.label, model.size) for purpose, model in wanted if model]
