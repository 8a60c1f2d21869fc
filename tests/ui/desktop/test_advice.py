"""A banner that gives advice has the button that follows it. The messages are the adapters' own."""

from functools import partial

import pytest
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QPushButton, QTabBar, QWidget

from saywell.agent.acp.description import _NO_FOLDER
from saywell.agent.acp.launch.presets import missing_adapter
from saywell.agent.builtin.agent import CAVEAT
from saywell.app.conversation.intents import Hotkey, TryAgain
from saywell.app.conversation.updates import AgentInfo, DesktopSettings, Problem
from saywell.app.main.projects.roster import NoCodingAgent
from saywell.app.main.setup.store import FileStore
from saywell.app.system import folders
from saywell.app.system.logs import explain
from saywell.audio.devices.input import _MUTED, _NO_BLOCKS
from saywell.ui.desktop.desktop import Desktop
from saywell.ui.hotkeys import messages
from saywell.ui.window.advice import CopyCommand, DesktopAction, ShowSettings, buttons_for

INSTALL = "npm install -g @agentclientprotocol/codex-acp@latest"


@pytest.mark.parametrize(
    ("topic", "message", "actions"),
    [
        ("agent", _NO_FOLDER, [DesktopAction.PICK_PROJECT]),
        (
            "agent",
            missing_adapter("codex-acp", ""),
            [CopyCommand(INSTALL), TryAgain("agent"), ShowSettings("Agents")],
        ),
        ("project", str(NoCodingAgent()), [ShowSettings("Agents")]),
        ("microphone", _MUTED, [DesktopAction.SOUND_SETTINGS, ShowSettings("Hearing")]),
        ("microphone", _NO_BLOCKS, [ShowSettings("Hearing")]),
        ("hotkey talk", messages.NO_PORTAL, [CopyCommand("saywell ctl ptt-toggle"), ShowSettings("Hotkeys")]),
        (
            "hotkey talk",
            messages.FAILED,
            [DesktopAction.GRAB_HOTKEYS, DesktopAction.LOG, ShowSettings("Hotkeys")],
        ),
        ("transcriber", "Could not download it.", [TryAgain("transcriber"), ShowSettings("Hearing")]),
        ("settings", "It is not valid TOML.", [DesktopAction.SETTINGS_FILE]),
        (
            "damaged conversation 3",
            "`saywell transcript 3` prints it.",
            [CopyCommand("saywell transcript 3")],
        ),
        ("busy 1", "The model server is busy.", []),
    ],
)
def test_the_buttons_are_those_that_the_words_call_for(topic, message, actions):
    assert [action for _, action in buttons_for(Problem(topic, message))] == actions


class User:
    def __init__(self, qtbot, path):
        self.intents = []
        path.write_text("")
        self.desktop = Desktop(
            self.intents.append, DesktopSettings(((Hotkey.TALK, "f9"),)), partial(FileStore, path)
        )
        self.window = self.desktop.window
        qtbot.addWidget(self.window)
        self.window.show()

    def clicks(self, label, problem=None):
        self.window.draw(*filter(None, [problem]))
        buttons = self.window.findChildren(QPushButton)
        [button] = (each for each in buttons if each.text() == label and each.isVisible())
        button.click()


@pytest.fixture
def user(qtbot, theme, tmp_path, monkeypatch):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    monkeypatch.setattr(FileStore, "microphones", lambda self: ())
    return User(qtbot, tmp_path / "settings.toml")


def test_an_agent_that_lacks_its_adapter_is_mended_from_its_banner(user):
    user.clicks("Copy the command", Problem("agent", missing_adapter("codex-acp", "")))
    user.clicks("Try again")
    assert (QGuiApplication.clipboard().text(), user.intents) == (INSTALL, [TryAgain("agent")])
    user.clicks("Settings…")
    tabs = user.window.findChild(QTabBar, "pages")
    assert (tabs.isVisible(), tabs.tabText(tabs.currentIndex())) == (True, "Agents")


def test_the_log_is_opened_or_else_its_place_is_told(user, qtbot, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    user.clicks("Open the log", Problem("core", explain(KeyError())))
    assert opened == [folders.log_file().as_posix()]
    qtbot.waitUntil(lambda: user.window.findChild(QWidget, "problem-opening") is not None)


def test_the_note_about_the_built_in_model_opens_the_guide(user):
    user.window.draw(AgentInfo("SmolLM2", CAVEAT, name="builtin"))
    user.clicks("Connect an agent…")
    assert user.window.main_area.guide_in_front
