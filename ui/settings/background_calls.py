"""Runs what blocks away from Qt's thread, and brings its outcome back."""

import itertools
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from saywell.app.system.errors import SaywellError

Result = TypeVar("Result")
OnFault = Callable[[str], object]

log = logging.getLogger(__name__)


class BackgroundCalls(QObject):
    """`work` must hold no widget, or its thread could be the one to destroy it."""

    _ended = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._numbers = itertools.count()
        self._waiting: dict[int, tuple[Callable[[Any], object], OnFault]] = {}
        self._queue = queue = ThreadPoolExecutor(1, "settings")
        self.destroyed.connect(lambda: queue.shutdown(wait=False))  # what is queued is still written
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def in_order(self, work: Callable[[], Result], done: Callable[[Result], object], failed: OnFault) -> None:
        self._queue.submit(self._call(work, done, failed))

    def aside(self, work: Callable[[], Result], done: Callable[[Result], object], failed: OnFault) -> None:
        """For what may take long, and must hold nothing else up."""
        threading.Thread(target=self._call(work, done, failed), name="settings", daemon=True).start()

    def _call(
        self, work: Callable[[], Result], done: Callable[[Result], object], failed: OnFault
    ) -> Callable[[], None]:
        number, ended = next(self._numbers), self._ended
        self._waiting[number] = (done, failed)

        def run() -> None:
            outcome = _outcome(work)
            with suppress(RuntimeError):  # the dialog has been closed meanwhile
                ended.emit(number, outcome)

        return run

    def _deliver(self, number: int, outcome: tuple[bool, Any]) -> None:
        (done, failed), (well, result) = self._waiting.pop(number), outcome
        (done if well else failed)(result)


class Inquiry:
    """Slow calls about a subject, such as a server. An answer is dropped if that has changed meanwhile."""

    def __init__(self, calls: BackgroundCalls) -> None:
        self._calls = calls
        self._subject: object = None

    def turn_to(self, *subject: object) -> bool:
        """Whether it is a new one."""
        if is_new := subject != self._subject:
            self._subject = subject
        return is_new

    def ask(self, work: Callable[[], Result], done: Callable[[Result], object], failed: OnFault) -> None:
        asked = self._subject
        self._calls.aside(
            work,
            lambda answer: asked is self._subject and done(answer),
            lambda fault: asked is self._subject and failed(fault),
        )


def _outcome(work: Callable[[], object]) -> tuple[bool, object]:
    try:
        return True, work()
    except SaywellError as error:
        return False, str(error)
    except Exception as error:
        log.error("A call for the settings failed", exc_info=error)
        return False, f"That failed unexpectedly ({type(error).__name__}). The log has the details."
