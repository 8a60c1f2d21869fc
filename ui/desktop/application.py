"""Creates Qt's application object, and lets Python's signal handlers run in its event loop."""

import contextlib
import os
import signal
import socket
from collections.abc import Callable, Iterator

from PySide6.QtCore import QSocketNotifier, QStandardPaths
from PySide6.QtWidgets import QApplication

from saywell.resources import APP_ID
from saywell.ui.widgets.icons import app_icon

_PORTAL = "dbus-1/services/org.freedesktop.portal.Desktop.service"


def application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        app = running
    else:
        QApplication.setDesktopFileName(APP_ID)  # Qt tells the portal as it starts
        app = QApplication(_arguments())
    app.setApplicationName("Saywell")
    app.setQuitOnLastWindowClosed(False)
    app.setWindowIcon(app_icon())
    return app


def _arguments() -> list[str]:
    """Outside the big desktops, Qt learns of dark mode only when it is told to ask the portal."""
    installed = QStandardPaths.locate(QStandardPaths.StandardLocation.GenericDataLocation, _PORTAL)
    ask_portal = installed and "QT_QPA_PLATFORMTHEME" not in os.environ
    return ["saywell", "-platformtheme", "xdgdesktopportal"] if ask_portal else ["saywell"]


@contextlib.contextmanager
def python_signals(on_interrupt: Callable[[], None]) -> Iterator[None]:
    """Python runs its signal handlers only between bytecodes, so a signal must wake Qt's loop."""
    reader, writer = socket.socketpair()
    with reader, writer, contextlib.ExitStack() as stack:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(4096))
        stack.callback(notifier.setEnabled, False)
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            # Qt would swallow the KeyboardInterrupt and carry on.
            signal.signal(signal.SIGINT, lambda *_: on_interrupt())
            stack.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
        yield
