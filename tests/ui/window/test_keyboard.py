from pathlib import Path

from PySide6.QtWidgets import QApplication, QLabel, QMenu

from saywell.app.conversation.intents import (
    Decide,
    Flip,
    Hotkey,
    Part,
    Pause,
    Read,
    Skip,
    Stop,
    Switch,
    TalkKey,
    Tune,
)
from saywell.app.conversation.tools import ToolCall, Verdict
from saywell.app.conversation.turns import Approval, Origin, Turn
from saywell.app.conversation.updates import Playback, Status
from saywell.ui.window.actions import MenuAction

FROM_THE_TEXT_BOX = {
    "Ctrl+T": TalkKey(None),
    "Ctrl+.": Stop(),
    "Ctrl+P": Pause(),
    "Alt+Left": Skip(-1),
    "Alt+Right": Skip(1),
    "Alt+Up": Tune(speed=1.1),
    "Ctrl+R": Read(Part.SPEECH),
    "Ctrl+Shift+R": Read(Part.RESPONSE),
    "Ctrl+J": Read(Part.QUESTION),
    "Ctrl+Shift+L": Flip(Switch.LISTEN),
    "Ctrl+Shift+S": Flip(Switch.SPEAK),
    "Ctrl+Shift+M": Flip(Switch.MUTE),
    "Ctrl+Shift+D": Flip(Switch.DO_NOT_DISTURB),
    "Ctrl+Shift+T": Flip(Switch.REVIEW),
}


def test_the_shortcuts_work_in_mid_sentence_and_leave_the_words_alone(user):
    user.is_shown(Status(can_stop=True, playback=Playback(None, Part.SPEECH, 0, "Hi")))
    user.is_shown(Turn(1, Origin.TYPED, "Hi", 0, response="**Hello**"))
    user.types("Half a")
    for keys in (*FROM_THE_TEXT_BOX, "Ctrl+Shift+C"):
        user.presses_keys(keys)
    assert user.intents == list(FROM_THE_TEXT_BOX.values())
    assert (user.reads("input"), QApplication.clipboard().text()) == ("Half a", "**Hello**")
    assert not user.window.menu_actions[MenuAction.LISTEN].isChecked()  # until the status says so


def test_the_key_approves_only_once_the_button_would(user, qtbot):
    user.window.draw(Status(approval=Approval(4, ToolCall("c", "bash", "{}"), "", True)))
    user.window.menu_actions[MenuAction.APPROVE].trigger()
    assert user.intents == []
    qtbot.waitUntil(user.find("approve").isEnabled)
    user.presses_keys("Alt+Y")
    user.presses_keys("Alt+N")
    assert user.intents == [Decide(Verdict.APPROVED, 4), Decide(Verdict.DENIED, 4)]


def test_every_shortcut_is_in_the_menu_on_the_sheet_and_in_the_manual(user):
    user.window.show_hotkeys({Hotkey.TALK: "Super+Space"})
    user.presses_keys("F10")
    menu = QApplication.activePopupWidget()
    offered = {action for each in (menu, *menu.findChildren(QMenu)) for action in each.actions()}
    assert [each for each in MenuAction if user.window.menu_actions[each] not in offered] == [MenuAction.MENU]
    menu.close()
    user.presses_keys("F1")
    sheet = {label.text() for label in user.dialog().findChildren(QLabel)}
    keys = [action.keys for action in MenuAction if action.keys]
    manual = (Path(__file__).parents[3] / "docs/window.md").read_text()
    assert len(keys) == len(set(keys))
    assert {"Super+Space", *keys} <= sheet
    assert [each for each in keys if f"`{each}`" not in manual] == []
