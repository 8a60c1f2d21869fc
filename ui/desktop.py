"""The window, its hotkey and its notifications, behind the few calls that the app needs."""

import contextlib
import os
import signal
import socket
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QObject, QSocketNotifier, QStandardPaths, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from saywell.agent.errors import SaywellError
from saywell.ui.hotkeys.chord import parse_chord
from saywell.ui.hotkeys.grab import grab
from saywell.ui.intents import Hotkey, Intent, TalkKey
from saywell.ui.mailbox import Mailbox
from saywell.ui.notifications import Notifier
from saywell.ui.theme import Theme, ThemeChoice
from saywell.ui.view import Alert, Look, Problem, Update
from saywell.ui.window import Window

if TYPE_CHECKING:
    from saywell.ui.settings.store import SettingsStore

FRAME_MS = 33  # updates that come faster than the eye can follow are drawn together
HOTKEY_TOPIC = "hotkey"

_PORTAL = "dbus-1/services/org.freedesktop.portal.Desktop.service"


class _Doorbell(QObject):
    """Signals are the one part of Qt that another thread may touch."""

    posted = Signal()
    quit = Signal()
    hotkey_lost = Signal(str)


def _arguments(theme: ThemeChoice) -> list[str]:
    """Outside the big desktops, Qt learns of dark mode only when it is told to ask the portal."""
    installed = QStandardPaths.locate(QStandardPaths.StandardLocation.GenericDataLocation, _PORTAL)
    ask_portal = theme == "system" and installed and "QT_QPA_PLATFORMTHEME" not in os.environ
    return ["saywell", "-platformtheme", "xdgdesktopportal"] if ask_portal else ["saywell"]


def show_fatal(message: str) -> None:
    """Say why Saywell cannot start, where there is no terminal to say it in."""
    _app = QApplication.instance() or QApplication(["saywell"])
    box = QMessageBox(QMessageBox.Icon.Critical, "Saywell", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


class Desktop:
    """Create and run it on the main thread. `post` and `quit` are safe from any thread at any time."""

    def __init__(
        self,
        emit: Callable[[Intent], None],
        look: Look,
        store: "SettingsStore",
        *,
        guide: bool = False,
        hidden: bool = False,
    ) -> None:
        self._emit, self._hotkey, theme = emit, dict(look.hotkeys).get(Hotkey.TALK), look.theme
        running = QApplication.instance()
        self._app = running if isinstance(running, QApplication) else QApplication(_arguments(theme))
        self._app.setApplicationName("Saywell")
        self._app.setQuitOnLastWindowClosed(False)
        self._theme = Theme(self._app, theme)
        self.window = Window(emit)
        self._mailbox = Mailbox()
        self._notifier = Notifier()
        self._quitting = False
        self._loop = QEventLoop(self.window)
        self._frame = QTimer(self.window, singleShot=True, interval=FRAME_MS)
        self._frame.timeout.connect(self._draw)
        self._bell = _Doorbell(self.window)
        queued = Qt.ConnectionType.QueuedConnection
        self._bell.posted.connect(self._frame.start, queued)
        self._bell.quit.connect(self._loop.quit, queued)
        self._bell.hotkey_lost.connect(self._show_hotkey_trouble, queued)
        self.window.closed.connect(self.quit)

    def post(self, update: Update) -> None:
        if self._mailbox.put(update):
            self._bell.posted.emit()

    def quit(self) -> None:
        self._quitting = True
        self._bell.quit.emit()

    def run(self, shown: Callable[[], None]) -> None:
        """Show the window, and block until it is closed or `quit` is called."""
        if self._quitting:
            return
        with self._python_signals(), self._hotkey_grabbed():
            self._draw()
            self.window.show()
            QTimer.singleShot(0, shown)
            self._loop.exec()
            self.window.close()

    def _draw(self) -> None:
        updates = self._mailbox.take()
        self.window.draw(*updates)
        if self.window.isHidden() or self.window.isMinimized():
            for update in updates:
                if isinstance(update, Alert):
                    self._notifier.notify(update.text)

    @contextlib.contextmanager
    def _hotkey_grabbed(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            try:
                chord = parse_chord(self._hotkey or "")
                hotkey = grab(
                    {Hotkey.TALK: chord},
                    lambda _, down: self._emit(TalkKey(down)),
                    lambda _, message: self._bell.hotkey_lost.emit(message),
                )
            except (ValueError, SaywellError) as trouble:
                self._show_hotkey_trouble(str(trouble))
            else:
                stack.callback(hotkey.close)
                self.window.name_hotkey(chord)
            yield

    def _show_hotkey_trouble(self, message: str) -> None:
        self.window.name_hotkey(None)
        self.window.draw(Problem(HOTKEY_TOPIC, message))

    @contextlib.contextmanager
    def _python_signals(self) -> Iterator[None]:
        """Python runs its signal handlers only between bytecodes, so a signal must wake Qt's loop."""
        reader, writer = socket.socketpair()
        with reader, writer, contextlib.ExitStack() as stack:
            writer.setblocking(False)
            notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, self.window)
            notifier.activated.connect(lambda: reader.recv(4096))
            stack.callback(notifier.setEnabled, False)
            stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                # Qt would swallow the KeyboardInterrupt and carry on.
                signal.signal(signal.SIGINT, lambda *_: self.quit())
                stack.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
            yield
