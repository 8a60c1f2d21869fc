"""The transcriber that `hearing.url` chooses: an OpenAI-compatible server."""

from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo, TranscriberSettings
from saywell.app.system.keys import key_hint, key_of
from saywell.app.system.models.hub import OnProgress
from saywell.app.system.network.urls import is_openai, remote_host

if TYPE_CHECKING:
    from saywell.app.ports.audio import Transcriber


class TranscriptionServerSettings(TranscriberSettings):
    info = EngineInfo("server", "An OpenAI-compatible server")
    models = ()

    def destination(self) -> str:
        return remote_host(self.url or "")

    def check(self) -> None:
        """Only the server knows its models."""

    def missing_model(self) -> None:
        return None

    def load(self, progress: OnProgress) -> "Transcriber":
        from saywell.audio.transcribers.server.transcriber import RemoteTranscriber

        # OpenAI ends whisper-1 on 2027-02-26, and compatible servers still answer to that name.
        url, hint = self.url or "", key_hint(self, "Hearing")
        model = self.model or ("gpt-transcribe" if is_openai(url) else "whisper-1")
        return RemoteTranscriber(url, model, key_of(self), self.spoken_language, hint)

    def live_loader(self, progress: OnProgress) -> None:
        return None
