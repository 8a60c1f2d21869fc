"""The ports of the transcriber, the turn judge, the voice and the sound system."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from saywell.app.ports.devices import DeviceList
from saywell.app.system.errors import SaywellError
from saywell.app.words.hints import NO_HINTS, Hints

Samples = NDArray[np.float32]
"""Mono sound between -1 and 1."""

HEARING_RATE = 16_000  # what the transcribers and both speech detectors take


class AudioError(SaywellError):
    """Something could not be heard or said."""


@dataclass(frozen=True, slots=True)
class Clip:
    samples: Samples
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


@dataclass(frozen=True, slots=True)
class ClipPart(Clip):
    """Some of a sentence's sound, or all of it. The parts join with nothing between them."""

    to_come: tuple[float, ...] = ()  # about how many seconds each later part holds; empty for the last
    pace: float = 0.0  # how many seconds the voice took to make one second of sound, for this part
    edges: float = 0.0  # the seconds around a part that the voice must also make, and then drops
    by_stand_in: bool = False  # not in the voice that was chosen

    def time_to_make(self, seconds: float) -> float:
        """Another part of this length, at the same pace."""
        return self.pace * (seconds + self.edges)


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    ending: float | None = None  # how likely it is that a sentence ends here, where the transcriber can tell
    language: str = ""  # its ISO 639-1 code, where the transcriber can tell
    unhinted: "Transcript | None" = None  # what it would be without the hints, if known to differ


class CancelToken(threading.Event):
    """Set when the result of some work is no longer wanted."""

    def __init__(self) -> None:
        super().__init__()
        self._callbacks: list[Callable[[], None]] = []

    def when_set(self, callback: Callable[[], None]) -> None:
        """`callback` may be called twice."""
        self._callbacks.append(callback)
        if self.is_set():
            callback()

    def set(self) -> None:
        super().set()
        for callback in self._callbacks:
            callback()


class Transcriber(Protocol):
    def transcribe(
        self, samples: Samples, cancelled: CancelToken | None = None, hints: Hints = NO_HINTS
    ) -> Transcript:
        """The words in up to 30 seconds of speech at HEARING_RATE. Blocks, so call it in a worker.

        Once `cancelled` is set, it may give up and return no words. Where the sound leaves doubt, it
        may favour the `hints`, which can differ from one call to the next.
        """


class TurnJudge(Protocol):
    def doubt(self, samples: Samples, transcript: Transcript) -> float:
        """The chance that the user, who has just fallen silent, has more to say. May block."""


class Voice(Protocol):
    @property
    def streams(self) -> bool:
        """Whether a long sentence comes in parts, and so starts about as soon as a short one."""

    async def start(self) -> None:
        """Fetch and load what the first sentence needs, or raise SaywellError."""

    def synthesize(self, text: str, language: str) -> AsyncIterator[ClipPart]:
        """One sentence or clause of speakable text. It ends with the last part or raises SaywellError.

        `language` is an ISO 639-1 code. A part is made only once it is asked for. The event loop is not
        blocked, and cancelling the wait for a part ends the work.
        """

    async def close(self) -> None:
        """Let go of any connection or download. It never fails, started or not."""


PullSamples = Callable[[int], Samples]
"""Gives the speaker at most as many samples as it asks for."""

PushSamples = Callable[[Samples], None]
"""Takes a block from the microphone."""


class AudioStream(Protocol):
    @property
    def rate(self) -> int: ...

    @property
    def has_ended(self) -> bool:
        """It is known to be over. A stream may also just stop calling back."""

    def close(self) -> None: ...


class AudioBackend(Protocol):
    """A sound system. The last three methods raise AudioError. Callbacks run on its own threads."""

    def watching(self, changed: Callable[[], None]) -> AbstractContextManager[None]:
        """All other use is inside this. `changed` is called when `devices` may have changed."""

    def devices(self) -> DeviceList: ...

    def open_speaker(self, pull: PullSamples, name: str) -> AudioStream:
        """`name` is that of one of the `devices`."""

    def open_microphone(self, push: PushSamples, name: str) -> AudioStream: ...
