"""The voice engine `kokoro`, which runs on this computer."""

from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo
from saywell.app.system.models.hub import MissingModel, OnProgress
from saywell.audio.voices.backed import BackedByPiperSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Voice


class KokoroSettings(BackedByPiperSettings):
    info = EngineInfo("kokoro", "Kokoro, on this computer")
    in_guide = "Sounds more natural, and takes about half a second to begin. 326 MB to download."
    voices = (  # the best of each kind, by its makers' grades
        ("af_heart", "Heart, American"),
        ("af_bella", "Bella, American"),
        ("am_michael", "Michael, American"),
        ("am_fenrir", "Fenrir, American"),
        ("bf_emma", "Emma, British"),
        ("bm_george", "George, British"),
    )

    def destination(self) -> str:
        return ""

    def check(self, name: str) -> None:
        from saywell.audio.voices.kokoro import store

        store.check(name)

    def missing_models(self, name: str | None, language: str) -> list[MissingModel | None]:
        from saywell.audio.voices.kokoro import store

        return [*store.missing(name or store.DEFAULT_VOICE), *super().missing_models(name, language)]

    def preferred_voice(self, name: str | None, progress: OnProgress) -> "Voice":
        from saywell.audio.voices.kokoro.voice import KokoroVoice

        return KokoroVoice(name, progress)
