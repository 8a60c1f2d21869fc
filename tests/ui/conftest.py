import os

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from saywell.app.conversation.intents import EditDraft
from saywell.app.conversation.updates import DesktopSettings
from saywell.ui.desktop.desktop import Desktop
from saywell.ui.markdown.pane import ResponsePane
from saywell.ui.theme import Theme
from saywell.ui.window.saved_state import SavedWindowState
from saywell.ui.window.window import Window

os.environ["QT_QPA_PLATFORM"] = "offscreen"
SETTINGS = DesktopSettings(theme="light")


@pytest.fixture(autouse=True)
def away_from_the_users_desktop(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")


def pytest_collection_modifyitems(config, items):
    # The offscreen plugin's remarks about its own limits say nothing about the window.
    ignore = pytest.mark.qt_log_ignore("^This plugin does not support", extend=True)
    for item in items:
        if "qapp" in item.fixturenames:
            item.add_marker(ignore)


class User:
    """Sees only what is visible, and acts only with the mouse and the keyboard."""

    def __init__(self, qtbot):
        self.qtbot, self.intents = qtbot, []
        self.edits = []
        saved = SavedWindowState(None)
        saved.list_hidden = True
        self.window = Window(
            lambda did: (self.edits if isinstance(did, EditDraft) else self.intents).append(did), saved
        )
        self.window.resize(1100, 780)
        qtbot.addWidget(self.window)
        with qtbot.waitActive(self.window):
            self.window.show()

    def is_shown(self, *updates):
        self.window.draw(*updates)
        self.settle()

    def settle(self):
        self.qtbot.waitUntil(
            lambda: not any(pane.busy for pane in self.window.findChildren(ResponsePane)), timeout=120_000
        )
        for _ in range(8):  # a change of size climbs one layout in each turn of the event loop
            self.qtbot.wait(1)

    def all(self, name, within=None):
        root = self.find(within) if within else self.window
        return [widget for widget in root.findChildren(QWidget, name) if widget.isVisible()]

    def find(self, name, within=None):
        (widget,) = self.all(name, within)
        return widget

    def reads(self, name, within=None):
        widget = self.find(name, within)
        return widget.toPlainText() if hasattr(widget, "toPlainText") else widget.text()

    def reads_all(self, name):
        """From the top down."""
        widgets = sorted(self.all(name), key=lambda widget: widget.mapTo(self.window, QPoint()).y())
        return [
            widget.toPlainText() if hasattr(widget, "toPlainText") else widget.text() for widget in widgets
        ]

    def clicks(self, name, within=None):
        self.qtbot.mouseClick(self.find(name, within), Qt.MouseButton.LeftButton)
        self.settle()

    def types(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)

    def presses(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget(), key, modifier)

    def presses_keys(self, written):
        self.qtbot.keySequence(QApplication.focusWidget(), QKeySequence(written))
        self.settle()

    def dialog(self):
        (shown,) = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        self.qtbot.waitUntil(shown.isActiveWindow)
        return shown

    def comes_back(self):
        """From a dialog that has closed."""
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def tabs_to(self, name):
        for _ in range(100):
            self.presses(Qt.Key.Key_Tab)
            if self.window.focusWidget().objectName() == name:
                return
        pytest.fail(f"Tab never reaches {name}")


@pytest.fixture(scope="session")
def theme(qapp):
    return Theme(qapp, "light")


@pytest.fixture
def user(theme, qtbot):
    return User(qtbot)


@pytest.fixture
def desktop(theme, qtbot):
    """Makes one that is not running yet, and has `intents`."""

    def make(settings=SETTINGS, **options):
        intents = []
        made = Desktop(intents.append, settings, open_store=None, **options)
        made.intents = intents
        qtbot.addWidget(made.window)
        return made

    return make
