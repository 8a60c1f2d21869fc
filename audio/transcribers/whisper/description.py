"""The transcriber `whisper`: Whisper on this computer."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo, TranscriberSettings
from saywell.app.system.errors import SaywellError
from saywell.app.system.models.hub import MissingModel, OnProgress, is_repo
from saywell.app.system.paths import expanded

if TYPE_CHECKING:
    from saywell.app.ports.audio import Transcriber
    from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber

_DEFAULT_MODEL = "base"


class WhisperSettings(TranscriberSettings):
    info = EngineInfo("whisper", "Whisper")
    models = ("tiny", "base", "small", "medium", "turbo", "large-v3")

    def destination(self) -> str:
        return ""

    def check(self) -> None:
        from saywell.audio.transcribers.whisper.store import SIZES

        model = self.named_model
        if model and not (model.lower() in SIZES or is_repo(model) or expanded(model).is_dir()):
            raise SaywellError(
                f"There is no Whisper model “{model}”. Name a size, a hub model as owner/name, or a folder."
            )

    def missing_model(self) -> MissingModel | None:
        from saywell.audio.transcribers.whisper.store import missing

        return missing(self.named_model or _DEFAULT_MODEL)

    def load(self, progress: OnProgress) -> "Transcriber":
        from saywell.audio.transcribers.whisper.cuda import on_cuda

        return on_cuda(self._folder(progress), self.spoken_languages) or self._on_cpu(progress)

    def live_loader(self, progress: OnProgress) -> "Callable[[Transcriber], Transcriber]":
        def load(real: "Transcriber") -> "Transcriber":
            from saywell.audio.transcribers.whisper.cuda import StockTranscriber
            from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber

            if isinstance(real, StockTranscriber):
                return real
            return (real if isinstance(real, WhisperTranscriber) else self._on_cpu(progress)).rough()

        return load

    def _on_cpu(self, progress: OnProgress) -> "WhisperTranscriber":
        from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber

        return WhisperTranscriber(self._folder(progress), self.spoken_languages, progress)

    def _folder(self, progress: OnProgress) -> Path:
        from saywell.audio.transcribers.whisper.store import locate

        return locate(self.named_model or _DEFAULT_MODEL, progress)
