"""Hearing as the app sees it: captures that begin, end and get their words."""

import itertools
import logging
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from saywell.agent.errors import SaywellError
from saywell.audio.hearing.files import hear_samples
from saywell.audio.hearing.microphone import Microphone, Mode
from saywell.audio.hearing.segmenter import Began, Ended, Segmenter
from saywell.audio.ports import AudioDevice, AudioError, Samples, Transcriber

log = logging.getLogger(__name__)


class Listener(Protocol):
    """Called from the hearing threads. An empty message says that the trouble is over."""

    def began(self, capture: int, hands_free: bool) -> None: ...

    def ended(self, capture: int, silence: float, overran: bool) -> None: ...

    def transcribed(self, capture: int, words: str) -> None: ...

    def level(self, value: float) -> None: ...

    def microphone_trouble(self, message: str) -> None: ...

    def transcriber_trouble(self, message: str) -> None: ...


class Ears:
    def __init__(
        self,
        load_transcriber: Callable[[], Transcriber],
        device: AudioDevice,
        listener: Listener,
        voice_audible: Callable[[], bool],
    ) -> None:
        self._load_transcriber = load_transcriber
        self._listener = listener
        self._transcriber: Transcriber | None = None
        # One worker, so words come in capture order, and what is said while the model loads just waits.
        self._worker = ThreadPoolExecutor(1, "transcriber")
        self._captures = itertools.count(1)
        self._capture = 0
        self._microphone = Microphone(
            device,
            Segmenter(self._transcribe, self._on_segment),
            voice_audible=voice_audible,
            level=listener.level,
            trouble=listener.microphone_trouble,
        )

    def start(self) -> Future[Transcriber]:
        return self._worker.submit(self._loaded)

    def set(self, mode: Mode) -> None:
        self._microphone.set(mode)

    def begin(self) -> int:
        """Take a place in line for a recording that `hear` will bring."""
        capture = next(self._captures)
        self._listener.began(capture, hands_free=False)
        return capture

    def hear(self, capture: int, samples: Samples) -> str:
        """Take a whole recording as one utterance. Blocks, and returns its words."""
        pieces = hear_samples(samples, self._transcribe)
        self._listener.ended(capture, silence=0.0, overran=False)
        return self._worker.submit(self._deliver, capture, pieces).result()

    def close(self) -> None:
        """Blocks until the microphone is shut. The words of what was being said still follow."""
        self._microphone.close()

    def _on_segment(self, event: Began | Ended) -> None:
        if isinstance(event, Began):
            self._capture = next(self._captures)
            self._listener.began(self._capture, event.hands_free)
        else:
            self._listener.ended(self._capture, event.silence, event.overran)
            self._worker.submit(self._deliver, self._capture, event.pieces)

    def _loaded(self) -> Transcriber:
        self._transcriber = self._transcriber or self._load_transcriber()
        return self._transcriber

    def _transcribe(self, samples: Samples) -> Future[str]:
        return self._worker.submit(lambda: self._loaded().transcribe(samples))

    def _deliver(self, capture: int, pieces: list[Future[str]]) -> str:
        """Every capture gets its answer, with the words of each piece that could be transcribed."""
        errors = [error for piece in pieces if (error := piece.exception())]
        if errors and not isinstance(errors[0], SaywellError):
            log.error("Transcribing failed", exc_info=errors[0])
            errors[0] = AudioError("What you said could not be transcribed. Please say it again.")
        if pieces:
            self._listener.transcriber_trouble(str(errors[0]) if errors else "")
        texts = [piece.result() for piece in pieces if not piece.exception()]
        words = " ".join(text for text in texts if re.search(r"\w", text))
        self._listener.transcribed(capture, words)
        return words
