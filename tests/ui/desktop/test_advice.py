"""A banner that gives advice has the button that follows it. The messages are the adapters' own."""

from functools import partial

import pytest
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QApplication, QPushButton, QTabBar, QWidget

from saywell.agent.acp.description import _NO_FOLDER
from saywell.agent.acp.failures import AcpFailures
from saywell.agent.acp.launch.presets import missing_adapter
from saywell.agent.acp.redaction import Redactor
from saywell.agent.builtin.agent import CAVEAT
from saywell.app.conversation.intents import Hotkey, TryAgain
from saywell.app.conversation.turns import Origin, Outcome, Turn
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
LOG_IN = str(AcpFailures("opencode", Redactor()).failed("", needs_login=True))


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
        (
            "terminal codex",
            "Codex is no longer followed. Saywell's log has the details.",
            [DesktopAction.LOG],
        ),
        ("terminal codex", "Open the folder as a project.", [DesktopAction.PICK_PROJECT]),
        ("conversation list", "It is damaged beyond repair. Move it aside.", [DesktopAction.JOURNAL_FOLDER]),
        (
            "editor",
            'No editor was found. Set the editor in Settings, as in "code".',
            [ShowSettings("General")],
        ),
        ("editor", "cart.py was not opened: it is gone, or is not a file inside the project.", []),
        ("busy 1", "The model server is busy.", []),
    ],
)
def test_the_buttons_are_those_that_the_words_call_for(topic, message, actions):
    assert [action for _, action in buttons_for(Problem(topic, message))] == actions


@pytest.mark.parametrize(
    ("message", "copied"),
    [
        (LOG_IN, "opencode auth login"),
        ('Run its command in a terminal with "--cli login" at the end, then try again.', "--cli login"),
        ("It needs you to sign in. Run `saywell login AWS`, or put a key there.", "saywell login AWS"),
        ("It has no agents. Create one with `letta`, then try again.", "letta"),
        ("Give a name; `edge-tts --list-voices` lists them.", "edge-tts --list-voices"),
        ("Start it in the checkout with: uv run --extra pipecat saywell", "uv run --extra pipecat saywell"),
    ],
)
def test_what_is_to_be_typed_in_a_terminal_can_be_copied(message, copied):
    assert buttons_for(Problem("agent", message))[0][1] == CopyCommand(copied)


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

    def clicks(self, label, *updates):
        self.window.draw(*updates)
        QApplication.sendPostedEvents()  # which show the widgets that they have added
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


def test_a_turn_that_fails_for_want_of_a_login_has_the_command_to_copy(user):
    user.clicks("Copy the command", Turn(1, Origin.TYPED, "Hello", 0, Outcome.FAILED, failure=LOG_IN))
    assert QGuiApplication.clipboard().text() == "opencode auth login"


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
