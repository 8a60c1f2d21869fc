"""The transcriber `pipecat`: the same Whisper models, run by Pipecat's service."""

from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo
from saywell.app.system.models.hub import OnProgress
from saywell.audio.transcribers.whisper.description import WhisperSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Transcriber


class PipecatSettings(WhisperSettings):
    info = EngineInfo("pipecat", "Pipecat's (needs Pipecat)", extra="pipecat")

    def load(self, progress: OnProgress) -> "Transcriber":
        from saywell.audio.transcribers.pipecat.transcriber import PipecatTranscriber

        return PipecatTranscriber(self._folder(progress), self.spoken_language)
