"""A rough transcript while the user still talks, by a model of its own so that the real one never waits."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from saywell.audio.hearing.recording import Recording
from saywell.audio.ports import Samples, Transcriber

log = logging.getLogger(__name__)


class LiveTranscript:
    def __init__(self, load: Callable[[], Transcriber], show: Callable[[int, str], None]) -> None:
        self._load = load
        self._show = show
        self._worker = ThreadPoolExecutor(1, "live words")
        self._transcriber: Transcriber | None = None
        self._work: Future[None] | None = None

    def start(self) -> None:
        self._submit(self._start)

    def update(self, capture: int, recording: Recording) -> None:
        """Skipped while the last one is under way: a slow machine shows the words less often."""
        if (transcriber := self._transcriber) and self._work and self._work.done():
            before, samples = recording.so_far()
            self._submit(lambda: self._show(capture, _words(transcriber, before, samples)))

    def _start(self) -> None:
        self._transcriber = self._load()

    def _submit(self, work: Callable[[], None]) -> None:
        self._work = self._worker.submit(work)
        self._work.add_done_callback(_log_failure)


def _words(transcriber: Transcriber, before: str, samples: Samples) -> str:
    return f"{before} {transcriber.transcribe(samples).text}".strip()


def _log_failure(work: Future[None]) -> None:
    if error := work.exception():
        log.warning("Live words failed", exc_info=error)
