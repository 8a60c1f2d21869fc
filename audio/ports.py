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


class Transcriber(Protocol):
    def transcribe(self, samples: Samples) -> str:
        """The words in up to 30 seconds of speech at HEARING_RATE. Blocks, so call it in a worker."""


class Voice(Protocol):
    async def start(self) -> None:
        """Fetch and load what the first sentence needs, or raise SaywellError."""

    async def synthesize(self, text: str, language: str) -> Clip:
        """One whole sentence or clause of speakable text, or SaywellError: never part of it.

        `language` is an ISO 639-1 code. The event loop is not blocked, and the call can be cancelled.
        """

    async def close(self) -> None:
        """Let go of any connection or download. It never fails, started or not."""


class Stream(Protocol):
    @property
    def rate(self) -> int: ...

    @property
    def latency(self) -> float:
        """Seconds between a callback and the air."""

    def close(self) -> None: ...


class AudioDevice(Protocol):
    """Both callbacks run on the device's own thread, and may only copy samples."""

    def open_microphone(self, push: Callable[[Samples], None]) -> Stream:
        """Start recording, or raise AudioError."""

    def open_speaker(self, pull: Callable[[int], Samples]) -> Stream:
        """Start playing, or raise AudioError. `pull` gives at most as many samples as asked for."""
