"""A rough transcript while the user still talks, which gives way at once to the real one."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor, Future

from saywell.app.ports.audio import CancelToken, Transcriber
from saywell.audio.hearing.recording import Recording

log = logging.getLogger(__name__)


class LiveTranscript:
    def __init__(self, transcriber: Transcriber, worker: Executor, show: Callable[[int, str], None]) -> None:
        self._transcriber = transcriber
        self._worker = worker
        self._show = show
        self._work: Future[None] | None = None
        self._stale = CancelToken()

    def update(self, capture: int, recording: Recording) -> None:
        """Skipped while the last one is under way: a slow machine shows the words less often."""
        if self._work and not self._work.done():
            return
        (before, samples), stale = recording.so_far(), CancelToken()

        def transcribe() -> None:
            if text := self._transcriber.transcribe(samples, stale).text:
                self._show(capture, f"{before} {text}".strip())

        self._stale, self._work = stale, self._worker.submit(transcribe)
        self._work.add_done_callback(_log_failure)

    def give_way(self) -> None:
        self._stale.set()


def _log_failure(work: Future[None]) -> None:
    if error := work.exception():
        log.warning("Live words failed", exc_info=error)
