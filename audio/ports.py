"""The ports of hearing and speaking."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from saywell.agent.errors import SaywellError

Samples = NDArray[np.float32]
"""Mono sound between -1 and 1."""

HEARING_RATE = 16_000  # what Whisper and both speech detectors take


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
class Transcript:
    text: str
    ending: float | None = None  # how likely it is that a sentence ends here, where the transcriber can tell


class Transcriber(Protocol):
    def transcribe(self, samples: Samples) -> Transcript:
        """The words in up to 30 seconds of speech at HEARING_RATE. Blocks, so call it in a worker."""


class TurnJudge(Protocol):
    def is_finished(self, samples: Samples, transcript: Transcript) -> bool:
        """Whether the user, who has just fallen silent, has surely said all. May block."""


class Voice(Protocol):
    async def start(self) -> None:
        """Fetch and load what the first sentence needs, or raise SaywellError."""

    async def synthesize(self, text: str, language: str) -> Clip:
        """One whole sentence or clause of speakable text, or SaywellError: never part of it.

        `language` is an ISO 639-1 code. The event loop is not blocked, and the call can be cancelled.
        """

    async def close(self) -> None:
        """Let go of any connection or download. It never fails, started or not."""


Pull = Callable[[int], Samples]
"""Gives the speaker at most as many samples as it asks for."""

Push = Callable[[Samples], None]
"""Takes a block from the microphone, right after the same callback has pulled the speaker's."""


class Stream(Protocol):
    @property
    def rate(self) -> int: ...

    def close(self) -> None: ...


class AudioDevice(Protocol):
    def open(self, pull: Pull | None, push: Push | None) -> Stream:
        """Start one stream with the speaker, the microphone or both, or raise AudioError.

        The callbacks run on the device's own thread, and may only copy samples.
        """
