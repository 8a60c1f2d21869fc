"""The voice engine `piper`, which runs on this computer."""

from functools import partial
from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo, ReportProblem, VoiceEngineSettings
from saywell.app.system.errors import SaywellError
from saywell.app.system.models.hub import MissingModel, OnProgress
from saywell.app.system.paths import expanded

if TYPE_CHECKING:
    from saywell.app.ports.audio import Voice


class PiperSettings(VoiceEngineSettings):
    info = EngineInfo("piper", "Piper, on this computer")
    in_guide = "The quickest to answer, and has the most languages."
    voices = (
        ("en_US-ljspeech-medium", "LJ, American (64 MB)"),
        ("en_US-john-medium", "John, American (64 MB)"),
        ("en_GB-cori-high", "Cori, British and slower to start (114 MB)"),
    )

    def destination(self) -> str:
        return ""

    def check(self, name: str) -> None:
        from saywell.audio.voices.piper.voice import hub_path

        if not name.endswith(".onnx"):
            hub_path(name)
        elif not (expanded(name).is_file() and expanded(f"{name}.json").is_file()):
            raise SaywellError(
                f"There is no voice at {name}. A Piper voice is an .onnx file with its .onnx.json."
            )

    def missing_models(self, name: str | None, language: str) -> list[MissingModel | None]:
        from saywell.audio.voices.piper.voice import CATALOGUE, DEFAULT_VOICE, missing

        names = [name] if name else [DEFAULT_VOICE, CATALOGUE.get(language, DEFAULT_VOICE)]
        return [missing(each) for each in names]

    def make(self, name: str | None, progress: OnProgress, report: ReportProblem) -> "Voice":
        from saywell.audio.voices.piper.voice import PiperVoice

        return PiperVoice(name, progress, partial(report, "language"))
