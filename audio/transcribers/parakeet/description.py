"""The transcriber `parakeet`: Parakeet on this computer."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from saywell.app.ports.engine_descriptions import EngineInfo, TranscriberSettings
from saywell.app.system.desktop.language import system_language
from saywell.app.system.errors import SaywellError
from saywell.app.system.models.hub import MissingModel, OnProgress
from saywell.audio.transcribers.parakeet import store
from saywell.audio.transcribers.parakeet.languages import LANGUAGES
from saywell.audio.transcribers.whisper.description import WhisperSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Transcriber

_LEAST_MEMORY = 3_500_000_000  # bytes; what a computer of 4 GB reports


class ParakeetSettings(TranscriberSettings):
    info = EngineInfo("parakeet", "Parakeet")
    models = ("parakeet",)
    merit: ClassVar[str] = (
        "Recommended: it mishears fewer words than Whisper, though on an old processor it is slower. It "
        "takes 0.7 GB of disk and of memory. By NVIDIA, under CC BY 4.0."
    )

    @property
    def is_named(self) -> bool:
        return (self.named_model or "").lower() in (*self.models, store.REPO, store.REPO.partition("/")[2])

    @property
    def suits_user(self) -> bool:
        """Someone who has named no language is taken to speak the system's."""
        return set(self.spoken_languages or [system_language()]) <= LANGUAGES

    def obstacle(self) -> str:
        """Why it is not to be offered."""
        import psutil

        if not self.suits_user:
            return "Parakeet knows only 25 European languages, so Whisper will hear you."
        if psutil.virtual_memory().total < _LEAST_MEMORY:
            return "This computer has little memory for Parakeet, so Whisper will hear you."
        return ""

    def destination(self) -> str:
        return ""

    def check(self) -> None:
        if self.named_model and not self.is_named:
            raise SaywellError(f'Parakeet cannot run the model “{self.model}”. Set hearing.engine to "auto".')
        if unknown := [code for code in self.spoken_languages if code not in LANGUAGES]:
            raise SaywellError(
                f'Parakeet does not know the language "{unknown[0]}". Set hearing.model to "auto", '
                "which then takes Whisper."
            )

    def missing_model(self) -> MissingModel | None:
        return store.missing()

    def stand_in(self) -> TranscriberSettings | None:
        return self.read_by(WhisperSettings, model=None) if store.missing() else None

    def load(self, progress: OnProgress) -> "Transcriber":
        from saywell.audio.transcribers.parakeet.transcriber import ParakeetTranscriber

        self.check()
        if store.discard_if_damaged():
            raise SaywellError(
                "Parakeet's files were damaged, and have been deleted. Run `saywell download parakeet`."
            )
        return ParakeetTranscriber(store.locate(progress), self.spoken_languages)

    def live_loader(self, progress: OnProgress) -> "Callable[[Transcriber], Transcriber]":
        return lambda real: real
