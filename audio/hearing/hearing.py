"""Transcribes each capture, in order, and reports its beginning, its end and its words."""

import itertools
import logging
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from saywell.app.ports.audio import AudioError, CancelToken, Samples, Transcriber, Transcript
from saywell.app.ports.sound import ExpectedNames, HearingListener, HearingModels
from saywell.app.system.errors import SaywellError
from saywell.app.system.process import return_freed_memory
from saywell.audio.ducking import Ducking
from saywell.audio.hearing.models import LoadedModels, ModelLoader
from saywell.audio.hearing.recording import PieceTranscript, Recording, hear_samples
from saywell.audio.hearing.segmenter import (
    Segmenter,
    SegmenterEvent,
    SpeechOverheard,
    UtteranceBegan,
    UtteranceEnded,
    UtteranceGrew,
    UtterancePaused,
    UtteranceResumed,
)

log = logging.getLogger(__name__)

T = TypeVar("T")


class Hearing:
    def __init__(
        self,
        models: HearingModels,
        listener: HearingListener,
        *,
        duck: Callable[[Ducking], None],
        piece_done: Callable[[], None],
        names: ExpectedNames | None = None,
    ) -> None:
        self._names = names
        self._listener, self._duck, self._piece_done = listener, duck, piece_done
        self._loader = ModelLoader(models)
        # A rough transcript while the user still talks, which is cancelled as soon as the real one is due.
        self._live: Transcriber | None = None
        self._live_work: Future[None] | None = None
        self._live_token = CancelToken()
        # One worker, so words come in capture order, and what is said while the model loads just waits.
        self._worker = ThreadPoolExecutor(1, "transcriber")
        self._captures = itertools.count(1)
        self._capture = 0
        self._undelivered: set[int] = set()
        self.segmenter = Segmenter(self._transcribe, self._handle)

    def start(self) -> Future[object]:
        return self._worker.submit(self._load)

    def replace_stand_in(self) -> Future[None]:
        """Done when the real models have loaded, or at once if they hear already."""
        replaced, loader = Future[None](), self._loader

        def loaded(successor: Future[LoadedModels]) -> None:
            self._submit(self._hand_over)
            error = successor.exception() if loader is self._loader else None
            replaced.set_exception(error) if error else replaced.set_result(None)

        def begin() -> None:
            successor = loader.load_successor()
            successor.add_done_callback(loaded) if successor else replaced.set_result(None)

        replaced.set_running_or_notify_cancel()
        self._submit(begin)
        return replaced

    def use(self, models: HearingModels) -> None:
        """For all that is not transcribed yet. They load at the next `start`, or when they are needed."""
        before, self._loader, self._live = self._loader, ModelLoader(models), None
        before.give_up()

    def begin(self, *, hands_free: bool = False) -> int:
        capture = next(self._captures)
        self._undelivered.add(capture)
        self._listener.began(capture, hands_free)
        return capture

    def hear(self, capture: int, samples: Samples) -> str:
        """Take a whole recording as the utterance of this capture. Blocks, and returns its words."""
        pieces = hear_samples(samples, self._transcribe)
        self._listener.ended(capture, silence=0.0, overran=False)
        return self._worker.submit(self._deliver, capture, pieces).result()

    def _handle(self, event: SegmenterEvent) -> None:
        match event:
            case Ducking():
                self._duck(event)
            case UtteranceBegan():
                self._capture = self.begin(hands_free=event.hands_free)
            case UtteranceGrew() if live := self._live:
                self._transcribe_live(live, self._capture, event.recording)
            case UtterancePaused():
                self._submit(partial(self._report_pause, self._capture, event.pieces))
            case UtteranceResumed():
                self._submit(partial(self._listener.resumed, self._capture))  # after its pause
            case SpeechOverheard():
                self._submit(lambda: self._listener.overheard(_text(event.pieces)))
            case UtteranceEnded():
                self._live_token.set()
                self._listener.ended(self._capture, event.silence, event.overran)
                self._submit(partial(self._deliver, self._capture, event.pieces))

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        """Its failure is logged, since no one may ask for its result."""
        future = self._worker.submit(work)
        future.add_done_callback(_log_failure)
        return future

    def _load(self) -> LoadedModels:
        while (loaded := (loader := self._loader).wait()) is None:
            pass
        if loader is self._loader:
            self._live = loaded.live
        return loaded

    def _hand_over(self) -> None:
        """Between utterances, so that no one of them is heard by two models."""
        if not self._undelivered and self._loader.hand_over():
            self._load()
            return_freed_memory()

    def _transcribe(self, samples: Samples, cancelled: CancelToken) -> Future[PieceTranscript]:
        self._live_token.set()
        piece = self._submit(partial(self._transcribe_piece, samples, cancelled))
        piece.add_done_callback(lambda _: self._piece_done())
        return piece

    def _transcribe_piece(self, samples: Samples, cancelled: CancelToken) -> PieceTranscript:
        loaded = self._load()
        transcript = self._with_hints(loaded.transcriber, samples, cancelled)
        if cancelled.is_set() or not self._is_words(transcript.text):
            return PieceTranscript("")
        return PieceTranscript(transcript.text, loaded.judge.doubt(samples, transcript), transcript.language)

    def _with_hints(self, transcriber: Transcriber, samples: Samples, cancelled: CancelToken) -> Transcript:
        """The user's own terms count anywhere. A project's thousands count only where a name may stand."""
        terms, names = self._loader.models.vocabulary.hints, self._names
        transcript = transcriber.transcribe(samples, cancelled, terms + names.hints() if names else terms)
        if not (names and (plain := transcript.unhinted)) or terms.has_more_in(transcript.text, plain.text):
            return transcript
        return transcript if names.were_said(plain.text, transcript.text) else plain

    def _is_words(self, text: str) -> bool:
        return bool(re.search(r"\w", text)) and not self._loader.models.vocabulary.is_echo(text)

    def _transcribe_live(self, live: Transcriber, capture: int, recording: Recording) -> None:
        """Skipped while the last one is under way: a slow machine shows the words less often."""
        if self._live_work and not self._live_work.done():
            return
        (before, samples), token = recording.so_far(), CancelToken()

        def transcribe() -> None:
            text = live.transcribe(samples, token, self._loader.models.vocabulary.hints).text
            if text and self._is_words(words := f"{before} {text}".strip()):
                self._listener.heard_so_far(capture, self._loader.models.vocabulary.mend(words))

        self._live_token, self._live_work = token, self._submit(transcribe)

    def _heard(self, pieces: list[Future[PieceTranscript]]) -> tuple[str, str, str]:
        """The words, what they were before they were mended, and their language."""
        raw = _text(pieces)
        language = next((piece.language for piece in reversed(_with_words(pieces))), "")
        return self._loader.models.vocabulary.mend(raw), raw, language

    def _report_pause(self, capture: int, pieces: list[Future[PieceTranscript]]) -> None:
        self._listener.paused(capture, *self._heard(pieces))

    def _deliver(self, capture: int, pieces: list[Future[PieceTranscript]]) -> str:
        """Every capture gets its answer, with the words of each piece that could be transcribed."""
        errors = [error for piece in pieces if (error := piece.exception())]
        if errors and not isinstance(errors[0], SaywellError):
            errors[0] = AudioError("What you said could not be transcribed. Please say it again.")
        if pieces:
            self._listener.transcriber_trouble(str(errors[0]) if errors else "")
        words, raw, language = self._heard(pieces)
        self._listener.transcribed(capture, words, raw, language)
        self._undelivered.discard(capture)
        self._hand_over()
        return words


def _log_failure(work: Future[Any]) -> None:
    error = None if work.cancelled() else work.exception()
    if isinstance(error, SaywellError):  # a server's message may quote the user's words
        log.warning("Hearing failed (%s)", type(error).__name__)
    elif error:
        log.error("Hearing failed", exc_info=error)


def _text(pieces: list[Future[PieceTranscript]]) -> str:
    return " ".join(piece.text for piece in _with_words(pieces))


def _with_words(pieces: list[Future[PieceTranscript]]) -> list[PieceTranscript]:
    return [piece.result() for piece in pieces if not piece.exception() and piece.result().text]
