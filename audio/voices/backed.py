"""What the descriptions of all engines but Piper have in common: Piper speaks whenever one of them fails."""

from abc import abstractmethod
from functools import partial
from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import ReportProblem, VoiceEngineSettings
from saywell.app.system.models.hub import MissingModel, OnProgress
from saywell.app.system.network.urls import remote_host
from saywell.audio.voices.piper.description import PiperSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Voice


class BackedByPiperSettings(VoiceEngineSettings):
    @abstractmethod
    def preferred_voice(self, name: str | None, progress: OnProgress) -> "Voice": ...

    def missing_models(self, name: str | None, language: str) -> list[MissingModel | None]:
        return PiperSettings().missing_models(None, language)

    def make(self, name: str | None, progress: OnProgress, report: ReportProblem) -> "Voice":
        from saywell.audio.voices.fallback import FallbackVoice

        piper = PiperSettings().make(None, progress, report)
        return FallbackVoice(self.preferred_voice(name, progress), piper, partial(report, "chosen voice"))


class OnlineVoiceSettings(BackedByPiperSettings):
    @abstractmethod
    def online_voice(self, name: str | None) -> "Voice": ...

    def preferred_voice(self, name: str | None, progress: OnProgress) -> "Voice":
        return self.online_voice(name)


class ServerVoiceSettings(OnlineVoiceSettings):
    """A voice at `voice.url`."""

    on_server = True

    def destination(self) -> str:
        return remote_host(self.url or "")

    def check(self, name: str) -> None:
        """Only the server knows its voices."""
