from functools import partial

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QMenu

from saywell.app.conversation.intents import MeterMicrophone, SettingsChanged, TryVoice
from saywell.app.conversation.updates import DesktopSettings, Level, Problem
from saywell.app.main.settings import PROTOCOLS, Settings, agent_settings
from saywell.app.settings.section import Section
from saywell.app.system.desktop import autostart
from saywell.ui.settings.dialog import SettingsDialog
from saywell.ui.settings.rows.row import Row
from saywell.ui.widgets.focus import tab_stops
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.desktop.keyring import secret_service

Key, Held = Qt.Key, Qt.KeyboardModifier
PAGES = ("General", "Hearing", "Voice", "Hotkeys", "Agents", "Terminals", "Tools")
ON_SERVERS = """
hearing.url = "http://localhost:1/v1"
voice = { engine = "server", url = "http://localhost:1/v1" }
"""


def section_of(protocol):
    """With its name for the agent's, and with anything at all for what it requires."""
    required = [key for key, setting in PROTOCOLS[protocol].declared().items() if setting.required]
    values = "".join(f'{key} = "http://localhost:1"\n' for key in required)
    return f'[agents.{protocol}]\nprotocol = "{protocol}"\n{values}'


@pytest.fixture
def dialog(open_with):
    return partial(open_with, partial(SettingsDialog, parent=None))


def test_every_setting_can_be_reached_by_the_keyboard_and_has_a_name(dialog):
    reached = set()

    def tab_through(user):
        for _ in list(tab_stops(user.widget)):
            user.qtbot.keyClick(QApplication.focusWidget(), Key.Key_Tab)
            focused = QApplication.focusWidget()
            assert focused.accessibleName(), focused
            rows = [
                row.key
                for row in user.widget.findChildren(Row)
                if row.control is focused or row.control.focusProxy() is focused
            ]
            reached.update(("agents", key[-1]) if key[0] == "agents" else key for key in rows)

    user = dialog(ON_SERVERS + "".join(map(section_of, PROTOCOLS)))
    for page in PAGES:
        user.opens(page)
        tab_through(user)
    user.opens("Agents")
    for agent in PROTOCOLS:
        user.picks("whichAgent", agent)
        tab_through(user)
    assert not user.intents
    user.opens("Hearing")
    user.types("hearing.url", " ")
    user.presses("accept")
    tab_through(user)

    schema = {("agents", key) for protocol in PROTOCOLS.values() for key in protocol.model_fields}
    for name, value in Settings():
        if name != "agents":
            schema |= {(name, key) for key, _ in value} if isinstance(value, Section) else {(name,)}
    assert reached == schema


def test_a_switch_applies_at_once_and_text_when_its_editing_ends(dialog):
    user = dialog("# Mine\n")
    user.presses("window.overlay")
    assert (user.settings.window.overlay, user.intents) == (False, [SettingsChanged()])
    user.opens("Hearing")
    user.types("hearing.wake_word", "Frita", then=None)
    user.settle()
    assert user.settings.hearing.wake_word == ""
    user.keys(Key.Key_Return)
    assert (user.settings.hearing.wake_word, user.intents) == ("Frita", [SettingsChanged()] * 2)
    assert user.widget.isVisible()
    assert user.path.read_text().startswith("# Mine\n")


def test_an_invalid_value_says_why_stays_to_be_mended_and_keeps_the_dialog_open(dialog):
    user = dialog()
    user.opens("Hearing")
    user.types("hearing.url", "localhost", then=None)
    user.widget._leave()
    user.settle()
    assert "whole address" in user.reads("hearing.urlNote")
    assert (user.reads("hearing.url"), user.path.read_text(), user.intents) == ("localhost", "", [])
    user.types("hearing.url", "http://localhost:1/v1")
    assert not user.sees("hearing.urlNote")
    assert user.settings.hearing.url == "http://localhost:1/v1"
    user.keys(Key.Key_Escape)
    assert not user.widget.isVisible()


def test_a_download_or_a_new_destination_waits_for_the_users_word(dialog):
    user = dialog()
    user.opens("Hearing")
    user.picks("hearing.model", "small")
    assert user.reads("held") == "This downloads Whisper small (969 MB)."
    assert user.settings.hearing.model is None
    user.presses("accept")
    assert (user.settings.hearing.model, user.sees("held")) == ("small", [])

    user.opens("Voice")
    user.picks("voice.engine", "Microsoft")
    assert "sent to Microsoft" in user.reads("held")
    user.presses("tryVoice")
    assert TryVoice() not in user.intents
    user.opens("General")
    user.picks("window.theme", "Dark")
    assert (user.settings.window.theme, user.settings.voice.engine) == ("dark", "piper")
    user.presses("discard")
    user.opens("Voice")
    assert user.find("voice.engine").currentText().startswith("Piper")


def test_closing_the_dialog_discards_what_was_not_accepted(dialog):
    user = dialog()
    user.opens("Voice")
    user.picks("voice.engine", "Microsoft")
    user.presses("closeSettings")
    user.widget.show()
    user.settle()
    assert (user.sees("held"), user.find("voice.engine").currentText()) == ([], "Piper, on this computer")


def test_the_guide_is_asked_for_by_a_switch_that_starts_off(dialog):
    user = dialog()
    assert not user.find("window.guided").isChecked()
    user.presses("window.guided")
    assert (user.settings.window.guided, user.find("window.guided").isChecked()) == (False, True)


def test_a_file_that_an_editor_replaces_is_followed_each_time(dialog):
    user = dialog()
    for theme in ("Dark", "Light"):
        draft = user.path.with_suffix(".new")
        draft.write_text(f'window.theme = "{theme}"')
        draft.replace(user.path)
        user.qtbot.waitUntil(lambda theme=theme: user.find("window.theme").currentText() == theme)


def test_the_dialog_takes_the_colours_of_a_new_theme(dialog, theme):
    user = dialog()
    light = user.widget.styleSheet()
    theme.choose("dark")
    user.qtbot.waitUntil(lambda: user.widget.styleSheet() != light)
    theme.choose("light")


def test_the_wheel_changes_nothing(dialog):
    user = dialog()
    user.opens("Hearing")
    for box in filter(QComboBox.isVisible, user.widget.findChildren(QComboBox)):
        box.setFocus()
        turn = (
            QPoint(),
            QPoint(0, -120),
            Qt.MouseButton.NoButton,
            Held.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
        )
        QApplication.sendEvent(box, QWheelEvent(QPointF(5, 5), QPointF(5, 5), *turn, False))
    user.settle()
    assert (user.path.read_text(), user.sees("held")) == ("", [])


def test_hand_edits_show_are_kept_and_when_broken_stop_all_changes(dialog):
    user = dialog('tools.allow = ["a", "b"]')
    user.opens("Tools")
    user.types("tools.allow", "b", then=None)
    user.path.write_text('tools.allow = ["a", "b", "c"]')
    user.keys(Key.Key_Tab)
    assert user.settings.tools.allow == ("b", "c")
    assert user.reads("tools.allow") == "b\nc"

    for text, usable in (("[tools", False), ('tools.allow = ["d"]', True)):
        user.path.write_text(text)
        user.qtbot.waitUntil(lambda usable=usable: user.find("tools.allow").isEnabled() == usable)
        assert usable == ("not valid TOML" not in user.reads("held"))
    assert user.reads("tools.allow") == "d"


def test_a_hotkey_is_set_by_pressing_it(dialog):
    user = dialog()
    user.opens("Hotkeys")
    user.presses("hearing.hotkey")
    user.keys(Key.Key_A)
    assert (user.recording, "every program needs" in user.reads("hearing.hotkeyNote")) == ([True], True)
    user.keys(Key.Key_Exclam, Held.ControlModifier | Held.ShiftModifier)
    assert (user.recording, user.settings.hearing.hotkey) == ([True, False], "ctrl+shift+1")

    user.presses("voice.stop_hotkey")
    user.keys(Key.Key_Exclam, Held.ControlModifier | Held.ShiftModifier)
    assert "both Hold to talk and Stop" in user.reads("voice.stop_hotkeyNote")
    assert user.reads("voice.stop_hotkey") == "Ctrl+Alt+Shift+X"
    for key, hotkey in ((Key.Key_Escape, "ctrl+alt+shift+x"), (Key.Key_Backspace, "")):
        user.presses("voice.stop_hotkey")
        user.keys(key)
        assert (user.settings.voice.stop_hotkey, user.recording[-1]) == (hotkey, False)

    user.widget.draw(Problem("hotkey talk", "It is taken."))
    assert user.reads("talkTrouble") == "It is taken."


def test_the_microphone_is_open_only_while_its_meter_shows(dialog):
    user = dialog()
    user.opens("Hearing")
    user.picks("hearing.microphone", "Headset")
    user.presses("tryMicrophone")
    user.widget.draw(Level(0.5), DesktopSettings(voices=(("", "Default"), ("en_US-john-medium", "John"))))
    assert (user.settings.hearing.microphone, user.find("meter").level) == ("usb", 0.5)
    user.opens("Voice")
    user.picks("voice.name", "John")
    user.presses("accept")
    user.presses("tryVoice")
    assert user.intents == [
        SettingsChanged(),
        MeterMicrophone(True),
        MeterMicrophone(False),
        SettingsChanged(),
        TryVoice(),
    ]
    assert user.settings.voice.name == "en_US-john-medium"


def test_start_at_login_is_the_systems_own_entry(dialog):
    user = dialog()
    user.presses("startAtLogin")
    assert autostart.is_enabled()
    user.presses("startAtLogin")
    assert not autostart.is_enabled()


def test_an_agent_is_added_with_its_key_tested_renamed_and_removed(dialog, tmp_path, monkeypatch):
    with secret_service(tmp_path / "home") as bus, ScriptedModel(key="sk-mine", models=["a", "b"]) as server:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus)
        server.pages["/v1/chat/completions"] = {}
        user = dialog()
        user.opens("Agents")
        user.presses("addAgent")
        menu = user.widget.findChild(QMenu)
        menu.close()
        next(action for action in menu.actions() if "OpenAI-compatible" in action.text()).trigger()
        user.widget.activateWindow()
        user.settle()
        assert "address" in user.reads("held")
        user.types("agents.url", server.url)
        user.presses("testAgent")
        assert "needs an API key" in user.reads("testAgentNote")
        user.types("agents.keyring", "sk-mine")
        assert (user.reads("agents.keyring"), user.path.read_text()) == ("", "")
        user.presses("list-model")
        user.find("agents.model").hidePopup()
        user.widget.activateWindow()
        user.picks("agents.model", "b")
        user.presses("testAgent")
        assert "has the model “b”" in user.reads("testAgentNote")
        user.presses("useAgent")
        user.types("agentName", "Work")
        assert user.settings.agent == "work"
        assert user.settings.agents == {
            "work": agent_settings(protocol="openai", url=server.url, model="b", keyring=True)
        }
        assert "sk-mine" not in user.path.read_text()

        user.presses("removeAgent")
        assert "will be removed" in user.reads("held")
        assert "SmolLM2" in user.reads("held")
        user.presses("accept")
        assert user.settings.agents == {}
