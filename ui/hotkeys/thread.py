"""The thread on which X11, the portal and Windows each wait for keys, so that Qt's never does."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping

from saywell.app.conversation.intents import Hotkey
from saywell.app.settings.chord import Chord
from saywell.ui.hotkeys import messages
from saywell.ui.hotkeys.reporter import HotkeyReporter

CLOSE_SECONDS = 1.0  # a frozen desktop must not hold up rebinding or quitting

_log = logging.getLogger(__name__)


class KeyThread(ABC):
    """It starts at once, so a subclass calls `__init__` last."""

    def __init__(self, bindings: Mapping[Hotkey, Chord], report: HotkeyReporter) -> None:
        self._bindings, self._report = bindings, report
        self.settled = threading.Event()
        self._thread = threading.Thread(target=self._run, name="hotkeys", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._interrupt()
        self._thread.join(CLOSE_SECONDS)

    @abstractmethod
    def _serve(self) -> None:
        """Take the keys, set `settled`, and report them until interrupted. Then give them back."""

    @abstractmethod
    def _interrupt(self) -> None:
        """Called from another thread, perhaps before `_serve` has begun or after it has ended."""

    def _trouble_for_all(self, message: str) -> None:
        for hotkey in self._bindings:
            self._report.trouble(hotkey, message)

    def _run(self) -> None:
        try:
            self._serve()
        except Exception:  # or the keys would die unseen, perhaps with the microphone open
            _log.exception("The hotkeys failed")
            self._trouble_for_all(messages.FAILED)
        finally:
            self.settled.set()
