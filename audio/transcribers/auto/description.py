"""The transcriber `auto`: Parakeet or Whisper, whichever `hearing.model` calls for."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo, TranscriberSettings
from saywell.app.ports.settings_store import RecommendedModel
from saywell.app.system.models.hub import MissingModel, OnProgress
from saywell.audio.transcribers.parakeet.description import ParakeetSettings
from saywell.audio.transcribers.whisper.description import WhisperSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Transcriber


class AutoTranscriberSettings(TranscriberSettings):
    info = EngineInfo("auto", "The one for the model")
    models = ("auto", *ParakeetSettings.models, *WhisperSettings.models)

    def in_use(self) -> TranscriberSettings:
        parakeet = self.read_by(ParakeetSettings)
        if self.named_model:
            return parakeet if parakeet.is_named else self.read_by(WhisperSettings)
        return (
            parakeet
            if parakeet.suits_user and not parakeet.missing_model()
            else self.read_by(WhisperSettings)
        )

    def stand_in(self) -> TranscriberSettings | None:
        return self.in_use().stand_in()

    def recommended(self) -> RecommendedModel:
        parakeet = self.read_by(ParakeetSettings, model=None)
        return RecommendedModel(
            parakeet.models[0],
            parakeet.info.label,
            parakeet.merit,
            parakeet.obstacle(),
            isinstance(self.in_use(), ParakeetSettings),
            parakeet.downloads(),
        )

    def destination(self) -> str:
        return ""

    def check(self) -> None:
        self.in_use().check()

    def missing_model(self) -> MissingModel | None:
        return self.in_use().missing_model()

    def load(self, progress: OnProgress) -> "Transcriber":
        return self.in_use().load(progress)

    def live_loader(self, progress: OnProgress) -> "Callable[[Transcriber], Transcriber] | None":
        return self.in_use().live_loader(progress)
