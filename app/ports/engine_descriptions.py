"""How a transcriber, a voice or a turn judge describes itself, in `description.py` in its folder.

The first paint waits for every description, so each imports its engine only inside its methods.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from saywell.app.ports.settings_store import Download, RecommendedModel
from saywell.app.settings.schema import HearingSettings, VoiceSettings
from saywell.app.settings.setting import Option
from saywell.app.system.models.hub import MissingModel, OnProgress

if TYPE_CHECKING:  # it loads NumPy
    from saywell.app.ports.audio import Transcriber, TurnJudge, Voice

_Engine = TypeVar("_Engine", bound="TranscriberSettings")

ReportProblem = Callable[[str, str], None]  # a topic and a message, which is empty once the problem is over


@dataclass(frozen=True, slots=True)
class EngineInfo:
    name: str  # in the settings file
    label: str
    extra: str = ""  # the optional extra that it needs, which is also the name of the library


class TranscriberSettings(HearingSettings):
    info: ClassVar[EngineInfo]
    models: ClassVar[Sequence[str]]  # those that the dialog offers

    @abstractmethod
    def destination(self) -> str:
        """Who gets the audio, to end "It will be sent to". Empty if it stays on this computer."""

    @abstractmethod
    def check(self) -> None:
        """Raise SaywellError for a value that would not work. No one is contacted."""

    @abstractmethod
    def missing_model(self) -> MissingModel | None:
        """What `load` would download."""

    @abstractmethod
    def load(self, progress: OnProgress) -> "Transcriber":
        """It blocks."""

    @abstractmethod
    def live_loader(self, progress: OnProgress) -> "Callable[[Transcriber], Transcriber] | None":
        """Makes from the real one a transcriber of live words, which must never keep that one waiting."""

    def in_use(self) -> "TranscriberSettings":
        """The engine that does the work, for one that only chooses among others. It may look at the disk."""
        return self

    def stand_in(self) -> "TranscriberSettings | None":
        """What hears until a large model has arrived. None once it has."""
        return None

    def recommended(self) -> RecommendedModel | None:
        return None

    def downloads(self) -> tuple[Download, ...]:
        missing = (each.missing_model() for each in (self.stand_in(), self) if each)
        return tuple(Download("hearing", model.label, model.size) for model in missing if model)

    def read_by(self, engine: type[_Engine], **changes: Any) -> _Engine:
        return engine.model_construct(**dict(self) | changes)

    @property
    def named_model(self) -> str | None:
        return None if self.model is None or self.model.lower() == "auto" else self.model

    @property
    def spoken_languages(self) -> tuple[str, ...]:
        """Empty when the user has not said."""
        return self.languages if self.language == "auto" else (self.language,)

    @property
    def spoken_language(self) -> str | None:
        """The user's only one."""
        return self.spoken_languages[0] if len(set(self.spoken_languages)) == 1 else None


class VoiceEngineSettings(VoiceSettings):
    """Each method's `name` is a voice's, since an agent may have its own. None is the engine's default."""

    info: ClassVar[EngineInfo]
    voices: ClassVar[Sequence[Option]]  # those that the window offers
    in_guide: ClassVar[str] = ""  # what the first-run guide says of it; empty if it is not offered there

    @abstractmethod
    def destination(self) -> str:
        """Who gets the text, to end "It will be sent to". Empty if it stays on this computer."""

    @abstractmethod
    def check(self, name: str) -> None:
        """Raise SaywellError if there can be no such voice. No one is contacted."""

    @abstractmethod
    def missing_models(self, name: str | None, language: str) -> Sequence[MissingModel | None]:
        """What speaking to someone of that language would download."""

    @abstractmethod
    def make(self, name: str | None, progress: OnProgress, report: ReportProblem) -> "Voice": ...


@dataclass(frozen=True, slots=True)
class JudgeDescription:
    info: EngineInfo
    load: "Callable[[], TurnJudge]"
