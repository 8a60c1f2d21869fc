"""Hearing as the app sees it: captures that begin, end and get their words."""

import itertools
import logging
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from saywell.app.ports.audio import AudioError, CancelToken, Samples
from saywell.app.ports.sound import HearingListener, HearingModels
from saywell.app.system.errors import SaywellError
from saywell.audio.hearing.files import hear_samples
from saywell.audio.hearing.live import LiveTranscript
from saywell.audio.hearing.models import LoadedModels, ModelLoader
from saywell.audio.hearing.recording import PieceTranscript
from saywell.audio.hearing.segmenter import (
    Segmenter,
    SegmenterEvent,
    SpeechHint,
    SpeechOverheard,
    UtteranceBegan,
    UtteranceEnded,
    UtteranceGrew,
)

log = logging.getLogger(__name__)


class Hearing:
    def __init__(
        self,
        models: HearingModels,
        listener: HearingListener,
        *,
        hinted: Callable[[bool], None],
        piece_done: Callable[[], None],
    ) -> None:
        self._listener, self._hinted, self._piece_done = listener, hinted, piece_done
        self._loader = ModelLoader(models)
        self._live: LiveTranscript | None = None
        # One worker, so words come in capture order, and what is said while the model loads just waits.
        self._worker = ThreadPoolExecutor(1, "transcriber")
        self._captures = itertools.count(1)
        self._capture = 0
        self.segmenter = Segmenter(self._transcribe, self._happened)

    def start(self) -> Future[object]:
        return self._worker.submit(self._load)

    def use(self, models: HearingModels) -> None:
        """For all that is not transcribed yet. They load at the next `start`, or when they are needed."""
        before, self._loader, self._live = self._loader, ModelLoader(models), None
        before.give_up()

    def begin(self, *, hands_free: bool = False) -> int:
        capture = next(self._captures)
        self._listener.began(capture, hands_free)
        return capture

    def hear(self, capture: int, samples: Samples) -> str:
        """Take a whole recording as the utterance of this capture. Blocks, and returns its words."""
        pieces = hear_samples(samples, self._transcribe)
        self._listener.ended(capture, silence=0.0, overran=False)
        return self._worker.submit(self._deliver, capture, pieces).result()

    def _happened(self, what: SegmenterEvent) -> None:
        match what:
            case SpeechHint():
                self._hinted(what.on)
            case UtteranceBegan():
                self._capture = self.begin(hands_free=what.hands_free)
            case UtteranceGrew() if live := self._live:
                live.update(self._capture, what.recording)
            case SpeechOverheard():
                self._in_order(lambda: self._listener.overheard(_text(what.pieces)))
            case UtteranceEnded():
                if live := self._live:
                    live.give_way()
                self._listener.ended(self._capture, what.silence, what.overran)
                self._in_order(partial(self._deliver, self._capture, what.pieces))

    def _in_order(self, work: Callable[[], object]) -> None:
        """No one waits for it, so its error would go unseen."""

        def run() -> None:
            try:
                work()
            except Exception:
                log.exception("Delivering words failed")

        self._worker.submit(run)

    def _load(self) -> LoadedModels:
        while (loaded := (loader := self._loader).wait()) is None:
            pass
        if loaded.live and not self._live and loader is self._loader:
            self._live = LiveTranscript(loaded.live, self._worker, self._show)
        return loaded

    def _transcribe(self, samples: Samples, stale: CancelToken) -> Future[PieceTranscript]:
        if live := self._live:
            live.give_way()
        piece = self._worker.submit(self._piece, samples, stale)
        piece.add_done_callback(lambda _: self._piece_done())
        return piece

    def _piece(self, samples: Samples, stale: CancelToken) -> PieceTranscript:
        loaded = self._load()
        transcript = loaded.transcriber.transcribe(samples, stale)
        if stale.is_set() or not self._is_words(transcript.text):
            return PieceTranscript("", finished=False)
        return PieceTranscript(
            transcript.text, loaded.judge.is_finished(samples, transcript), transcript.language
        )

    def _is_words(self, text: str) -> bool:
        return bool(re.search(r"\w", text)) and not self._loader.models.vocabulary.is_echo(text)

    def _show(self, capture: int, text: str) -> None:
        if self._is_words(text):
            self._listener.heard_so_far(capture, self._loader.models.vocabulary.mend(text))

    def _deliver(self, capture: int, pieces: list[Future[PieceTranscript]]) -> str:
        """Every capture gets its answer, with the words of each piece that could be transcribed."""
        errors = [error for piece in pieces if (error := piece.exception())]
        if errors and not isinstance(errors[0], SaywellError):
            log.error("Transcribing failed", exc_info=errors[0])
            errors[0] = AudioError("What you said could not be transcribed. Please say it again.")
        if pieces:
            self._listener.transcriber_trouble(str(errors[0]) if errors else "")
        raw = _text(pieces)
        words = self._loader.models.vocabulary.mend(raw)
        language = next((piece.language for piece in reversed(_with_words(pieces))), "")
        self._listener.transcribed(capture, words, raw, language)
        return words


def _text(pieces: list[Future[PieceTranscript]]) -> str:
    return " ".join(piece.text for piece in _with_words(pieces))


def _with_words(pieces: list[Future[PieceTranscript]]) -> list[PieceTranscript]:
    return [piece.result() for piece in pieces if not piece.exception() and piece.result().text]
