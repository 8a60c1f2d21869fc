"""Hearing as the app sees it: captures that begin, end and get their words."""

import itertools
import logging
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

from saywell.agent.errors import SaywellError
from saywell.audio.hearing.files import hear_samples
from saywell.audio.hearing.live import LiveTranscript
from saywell.audio.hearing.recording import Piece
from saywell.audio.hearing.segmenter import Began, Ended, Grew, Happening, Hint, Segmenter
from saywell.audio.ports import AudioError, Samples, Stale, Transcriber, TurnJudge
from saywell.audio.words.vocabulary import Vocabulary

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Models:
    """How to load what hearing needs. Each call blocks."""

    transcriber: Callable[[], Transcriber]
    judge: Callable[[], TurnJudge]
    vocabulary: Vocabulary
    live_transcriber: Callable[[Transcriber], Transcriber] | None = None  # from the real one


class Listener(Protocol):
    """Called from the hearing threads. An empty message says that the trouble is over."""

    def hinted(self, on: bool) -> None: ...

    def began(self, capture: int, hands_free: bool) -> None: ...

    def heard_so_far(self, capture: int, words: str) -> None: ...

    def ended(self, capture: int, silence: float, overran: bool) -> None: ...

    def transcribed(self, capture: int, words: str, raw: str) -> None: ...

    def piece_done(self) -> None: ...

    def transcriber_trouble(self, message: str) -> None: ...


class Ears:
    def __init__(self, models: Models, listener: Listener) -> None:
        self._models = models
        self._listener = listener
        self._loaded: tuple[Transcriber, TurnJudge] | None = None
        self._live: LiveTranscript | None = None
        # One worker, so words come in capture order, and what is said while the model loads just waits.
        self._worker = ThreadPoolExecutor(1, "transcriber")
        self._captures = itertools.count(1)
        self._capture = 0
        self.segmenter = Segmenter(self._transcribe, self._happened)

    def start(self) -> Future[object]:
        return self._worker.submit(self._load)

    def use(self, models: Models) -> None:
        """For what is said from now on. They load at the next `start`, or when they are needed."""

        def change() -> None:
            self._models, self._loaded, self._live = models, None, None

        self._worker.submit(change)

    def begin(self, *, hands_free: bool = False) -> int:
        capture = next(self._captures)
        self._listener.began(capture, hands_free)
        return capture

    def hear(self, capture: int, samples: Samples) -> str:
        """Take a whole recording as the utterance of this capture. Blocks, and returns its words."""
        pieces = hear_samples(samples, self._transcribe)
        self._listener.ended(capture, silence=0.0, overran=False)
        return self._worker.submit(self._deliver, capture, pieces).result()

    def _happened(self, what: Happening) -> None:
        match what:
            case Hint():
                self._listener.hinted(what.on)
            case Began():
                self._capture = self.begin(hands_free=what.hands_free)
            case Grew() if live := self._live:
                live.update(self._capture, what.recording)
            case Ended():
                if live := self._live:
                    live.give_way()
                self._listener.ended(self._capture, what.silence, what.overran)
                self._worker.submit(self._deliver, self._capture, what.pieces)

    def _load(self) -> tuple[Transcriber, TurnJudge]:
        if self._loaded is None:
            self._loaded = self._models.transcriber(), self._models.judge()
            if self._models.live_transcriber:
                rough = self._models.live_transcriber(self._loaded[0])
                self._live = LiveTranscript(rough, self._worker, self._show)
        return self._loaded

    def _transcribe(self, samples: Samples, stale: Stale) -> Future[Piece]:
        if live := self._live:
            live.give_way()
        piece = self._worker.submit(self._piece, samples, stale)
        piece.add_done_callback(lambda _: self._listener.piece_done())
        return piece

    def _piece(self, samples: Samples, stale: Stale) -> Piece:
        transcriber, judge = self._load()
        transcript = transcriber.transcribe(samples, stale)
        if stale.is_set() or not self._is_words(transcript.text):
            return Piece("", finished=False)
        return Piece(transcript.text, judge.is_finished(samples, transcript))

    def _is_words(self, text: str) -> bool:
        return bool(re.search(r"\w", text)) and not self._models.vocabulary.is_echo(text)

    def _show(self, capture: int, text: str) -> None:
        if self._is_words(text):
            self._listener.heard_so_far(capture, self._models.vocabulary.mend(text))

    def _deliver(self, capture: int, pieces: list[Future[Piece]]) -> str:
        """Every capture gets its answer, with the words of each piece that could be transcribed."""
        errors = [error for piece in pieces if (error := piece.exception())]
        if errors and not isinstance(errors[0], SaywellError):
            log.error("Transcribing failed", exc_info=errors[0])
            errors[0] = AudioError("What you said could not be transcribed. Please say it again.")
        if pieces:
            self._listener.transcriber_trouble(str(errors[0]) if errors else "")
        raw = " ".join(filter(None, (piece.result().text for piece in pieces if not piece.exception())))
        words = self._models.vocabulary.mend(raw)
        self._listener.transcribed(capture, words, raw)
        return words
