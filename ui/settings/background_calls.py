"""Runs what blocks away from Qt's thread, and brings its outcome back."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from saywell.app.system.logs import explain
from saywell.app.system.threads import in_daemon_thread

Result = TypeVar("Result")
OnFault = Callable[[str], object]


class BackgroundCalls(QObject):
    """`work` must hold no widget, or its thread could be the one to destroy it."""

    _ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[Future[Any], tuple[Callable[[Any], object], OnFault]] = {}
        self._queue = queue = ThreadPoolExecutor(1, "settings")
        self.destroyed.connect(lambda: queue.shutdown(wait=False))  # what is queued is still written
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def in_order(self, work: Callable[[], Result], done: Callable[[Result], object], failed: OnFault) -> None:
        self._await(self._queue.submit(work), done, failed)

    def in_parallel(
        self, work: Callable[[], Result], done: Callable[[Result], object], failed: OnFault
    ) -> None:
        """On a thread of its own, for slow work that must not delay the queue."""
        self._await(in_daemon_thread(work, "settings"), done, failed)

    def _await(self, call: Future[Result], done: Callable[[Result], object], failed: OnFault) -> None:
        self._waiting[call], ended = (done, failed), self._ended

        def announce(call: Future[Result]) -> None:
            with suppress(RuntimeError):  # the dialog has been closed meanwhile
                ended.emit(call)

        call.add_done_callback(announce)

    def _deliver(self, call: Future[object]) -> None:
        done, failed = self._waiting.pop(call)
        if error := call.exception():
            failed(explain(error))
        else:
            done(call.result())


class LatestCall:
    """Slow calls about a subject, such as a server. An answer is dropped if that has changed meanwhile."""

    def __init__(self, calls: BackgroundCalls) -> None:
        self._calls = calls
        self._subject: object = None

    def set_subject(self, *subject: object) -> bool:
        """Returns whether the subject has changed."""
        if is_new := subject != self._subject:
            self._subject = subject
        return is_new

    def ask(self, work: Callable[[], Result], done: Callable[[Result], object], failed: OnFault) -> None:
        asked = self._subject
        self._calls.in_parallel(
            work,
            lambda answer: asked is self._subject and done(answer),
            lambda fault: asked is self._subject and failed(fault),
        )
