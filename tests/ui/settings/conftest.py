from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QTabBar, QWidget

from saywell.app.main.settings import load_settings
from saywell.app.main.setup.store import FileStore
from saywell.app.system import folders
from saywell.ui.settings.background_calls import BackgroundCalls


class Store(FileStore):
    """The real one, but for the sound system."""

    def microphones(self):
        return (("", "The system's default"), ("usb", "Headset"))

    speakers = microphones


class Owner:
    """Sees only what is visible, and acts only with the mouse and the keyboard."""

    def __init__(self, qtbot, path, make):
        self.qtbot, self.path, self.intents, self.recording = qtbot, path, [], []
        self.widget = make(partial(Store, path), self.intents.append)
        if hasattr(self.widget, "recording_keys"):
            self.widget.recording_keys.connect(self.recording.append)
        qtbot.addWidget(self.widget)
        with qtbot.waitActive(self.widget):
            self.widget.show()
        self.settle()

    @property
    def settings(self):
        return load_settings(self.path)

    def settle(self):
        calls = self.widget.findChildren(BackgroundCalls)
        self.qtbot.wait(1)
        self.qtbot.waitUntil(lambda: not any(each.busy for each in calls), timeout=120_000)
        QApplication.sendPostedEvents()  # which show the widgets that the last answer has added

    def sees(self, name):
        return [widget for widget in self.widget.findChildren(QWidget, name) if widget.isVisible()]

    def find(self, name):
        (widget,) = self.sees(name)
        return widget

    def reads(self, name):
        found = self.sees(name)
        return "\n".join(
            each.toPlainText() if hasattr(each, "toPlainText") else each.text() for each in found
        )

    def opens(self, page):
        tabs = self.widget.findChild(QTabBar)
        index = [tabs.tabText(index) for index in range(tabs.count())].index(page)
        self.qtbot.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(index).center())
        self.settle()

    def presses(self, name):
        self.find(name).setFocus()
        self.keys(Qt.Key.Key_Space)

    def keys(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget(), key, modifiers)
        self.settle()

    def types(self, name, text, then=Qt.Key.Key_Tab):
        self.find(name).setFocus()
        self.keys(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClicks(QApplication.focusWidget(), text)
        if then:
            self.keys(then)

    def picks(self, name, label):
        box = self.find(name)
        box.setFocus()
        index = box.findText(label, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()


@pytest.fixture
def open_with(qtbot, tmp_path, monkeypatch):
    for variable in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    monkeypatch.setattr(folders, "connections_file", lambda: tmp_path / "connected.json")
    monkeypatch.setattr(folders, "control_folder", lambda: tmp_path)

    def start(make, text=""):
        (tmp_path / "settings.toml").write_text(text)
        return Owner(qtbot, tmp_path / "settings.toml", make)

    return start
