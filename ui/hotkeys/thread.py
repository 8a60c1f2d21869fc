"""The thread on which X11, the portal and Windows each wait for keys, so that Qt's never does."""

import threading
from abc import ABC, abstractmethod

from saywell.ui.hotkeys.reporter import HotkeyReporter

CLOSE_SECONDS = 1.0  # a frozen desktop must not hold up rebinding or quitting


class KeyThread(ABC):
    """It starts at once, so a subclass calls `__init__` last."""

    def __init__(self, reporter: HotkeyReporter) -> None:
        self._reporter = reporter
        self._thread = threading.Thread(target=self._run, name="hotkeys", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._interrupt()
        self._thread.join(CLOSE_SECONDS)

    @abstractmethod
    def _serve(self) -> None:
        """Take the keys, set `reporter.settled`, and report them until interrupted. Then release them."""

    @abstractmethod
    def _interrupt(self) -> None:
        """Called from another thread, perhaps before `_serve` has begun or after it has ended."""

    def _run(self) -> None:
        try:
            self._serve()
        except Exception as error:  # or the keys would die unseen, perhaps with the microphone open
            self._reporter.crashed(error)
