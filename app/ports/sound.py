"""The Sound port: the microphone and the speaker as the conversation uses them, and what they report."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Protocol

from saywell.app.ports.audio import Transcriber, TurnJudge, Voice
from saywell.app.words.hints import Hints
from saywell.app.words.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class HearingModels:
    """How to load what hearing needs. Each call blocks."""

    transcriber: Callable[[], Transcriber]
    judge: Callable[[], TurnJudge]
    vocabulary: Vocabulary
    live_transcriber: Callable[[Transcriber], Transcriber] | None = None  # from the real one
    give_up: Callable[[], None] = lambda: None  # ends their download
    stand_in: "Callable[[], HearingModels | None]" = lambda: None  # for as long as that takes


@dataclass(frozen=True, slots=True)
class CaptureMode:
    listening: bool = False
    key_down: bool = False
    latched: bool = False
    patient: bool = False  # a send cannot be taken back, so every hands-free one waits for PATIENT_SILENCE


class ExpectedNames(Protocol):
    """Those of the project in front. Called from the transcriber's thread."""

    def hints(self) -> Hints: ...

    def were_said(self, unhinted: str, hinted: str) -> bool:
        """Whether what the hints changed in a transcript is one of them, and not plain speech."""


class HearingListener(Protocol):
    """Called from the hearing threads. An empty message says that the trouble is over."""

    def began(self, capture: int, hands_free: bool) -> None: ...

    def heard_so_far(self, capture: int, words: str) -> None: ...

    def paused(self, capture: int, words: str, raw: str, language: str) -> None:
        """During the wait for the end of a turn. These are its words, unless it is `resumed`."""

    def resumed(self, capture: int) -> None: ...

    def ended(self, capture: int, silence: float, overran: bool) -> None: ...

    def transcribed(self, capture: int, words: str, raw: str, language: str) -> None: ...

    def overheard(self, words: str) -> None: ...

    def transcriber_trouble(self, message: str) -> None: ...


class DeviceListener(Protocol):
    """Called from any thread. A message is empty once its trouble is over."""

    def microphone_trouble(self, message: str, *, unopened: bool) -> None:
        """`unopened` says that there is no stream. It is tried again while hearing is wanted."""

    def microphone_shared(self, programs: frozenset[str]) -> None:
        """The others that now record from the microphone that Saywell uses, or would use."""

    def microphone_is_bluetooth(self, on: bool) -> None: ...

    def speaker_trouble(self, message: str) -> None:
        """The chosen speaker is absent, and another stands in."""

    def speaker_lost(self) -> None:
        """The device that was playing has gone."""


class SoundListener(HearingListener, DeviceListener, Protocol):
    def level_changed(self, level: float) -> None:
        """The microphone's, from 0 to 1."""


OnPhrase = Callable[[int, str, float, str], None]
"""Called as a phrase begins to sound, with its sentence's index, its words, its length in seconds, and the
whole sentence as it stands on screen."""


class Sound(Protocol):
    """Used from the event loop, which no method blocks."""

    async def load_models(self) -> None:
        """Fetch and load the hearing models now, or raise SaywellError. Otherwise the first words do it."""

    async def replace_stand_in(self) -> None:
        """If one hears, fetch and load the real models, or raise SaywellError. They take over in a pause."""

    def use_models(self, models: HearingModels) -> None: ...

    def choose_devices(self, microphone: str | None, speaker: str | None) -> None:
        """None is the system's default."""

    def ignore_recorders(self, programs: Collection[str]) -> None:
        """These are never reported as sharing the microphone."""

    def set_devices(self, *, speaker: bool, capture: CaptureMode | None) -> None:
        """Open or close the speaker, and the microphone, which None closes."""

    def reopen_devices(self) -> None:
        """After the machine has slept, no stream can be trusted."""

    def tune(self, speed: float | None, volume: float | None) -> None:
        """None leaves it as it is."""

    def cue(self, name: str) -> None: ...

    async def prepare(self, voice: Voice, text: str, language: str) -> None:
        """Synthesize the start of a text that may be spoken soon."""

    async def speak(
        self, voice: Voice, text: str, language: str, first_sentence: int, began: OnPhrase
    ) -> None:
        """Return when all has been played, or raise SaywellError. Cancelling it silences the speaker."""

    def silence(self) -> None:
        """Drop what is queued for the speaker, without waiting for a cancelled `speak` to end."""

    async def close(self) -> None:
        """What the user was saying is still transcribed."""
