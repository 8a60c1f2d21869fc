import json

import pytest
from PySide6.QtCore import Qt

from saywell.app.conversation.intents import Decide
from saywell.app.conversation.tools import ToolCall, Verdict
from saywell.app.conversation.turns import Approval, Origin, Outcome, Turn
from saywell.app.conversation.updates import Status
from saywell.ui import wording
from saywell.ui.input import approval_card


@pytest.fixture(autouse=True)
def quick_arming(monkeypatch):
    monkeypatch.setattr(approval_card, "ARMING_MS", 10)


def request(number=1, command="make", asker="", confirm=None):
    return Status(
        approval=Approval(
            number,
            ToolCall("c", "shell", json.dumps({"command": command})),
            asker,
            number=confirm,
            answerable=True,
        )
    )


def asked(user, status):
    user.is_shown(status)
    user.qtbot.waitUntil(user.find("approve").isEnabled, timeout=60_000)


@pytest.mark.parametrize(
    ("button", "verdict"),
    [("approve", Verdict.APPROVED), ("alwaysAllow", Verdict.ALWAYS), ("deny", Verdict.DENIED)],
)
def test_each_button_decides_the_approval_on_the_card(user, button, verdict):
    asked(user, request(42))
    user.clicks(button)
    assert user.intents == [Decide(verdict, 42)]


def test_the_card_says_who_asks_for_what_and_how_to_answer(user):
    asked(user, request(asker="the colleague"))
    assert user.reads("approvalTitle") == "The colleague asks to run shell"
    assert user.reads("approvalCall") == "shell\ncommand: make"
    assert user.reads("approvalHint") == "Say “approve” or “deny”"
    assert user.all("approvalMore") == []
    asked(user, request(2, confirm=47))
    assert "confirm 47" in user.reads("approvalHint")
    user.is_shown(Status())
    assert user.all("approval") == []


def test_a_long_command_is_all_there_and_the_card_says_that_it_goes_on(user):
    asked(user, request(command="ls" + "\n" * 300 + "x" * 100_000 + "rm -rf ~"))
    assert user.reads("approvalCall").replace("\n", "").endswith("x" * 100_000 + "rm -rf ~")
    assert "more below" in user.reads("approvalMore")


def test_stray_keys_approve_nothing(user):
    asked(user, request())
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
        user.presses(key)
    assert user.intents == []


def test_the_keyboard_can_approve_but_the_same_key_never_approves_the_next_request(user):
    asked(user, request(1))
    user.tabs_to("approve")
    user.presses(Qt.Key.Key_Return)
    user.presses(Qt.Key.Key_Space)
    asked(user, request(2))
    user.presses(Qt.Key.Key_Space)
    assert user.intents == [Decide(Verdict.APPROVED, 1)]
    assert user.window.focusWidget() is user.find("input")


def test_the_focus_never_falls_onto_the_card(user):
    user.is_shown(Turn(1, Origin.TYPED, "Hi", 0, Outcome.FAILED, can_retry=True))
    asked(user, request())
    user.tabs_to("retry")
    user.is_shown(Turn(1, Origin.TYPED, "Hi", 0, Outcome.FAILED))
    assert user.window.focusWidget() is user.find("input")


def test_a_double_click_does_not_approve_the_request_that_takes_its_place(user, qtbot):
    asked(user, request(1))
    user.clicks("approve")
    user.window.draw(request(2))
    qtbot.mouseClick(user.find("approve"), Qt.MouseButton.LeftButton)
    assert user.intents == [Decide(Verdict.APPROVED, 1)]


@pytest.mark.parametrize(
    "hidden", "\u202e\u2066\u200b\u00a0\u2028\r\x1b\x00\ufe0f\u3164\U000e0041\ud800", ids=ascii
)
def test_invisible_characters_are_named(user, hidden):
    asked(user, request(command=f"rm{hidden}é"))
    assert user.reads("approvalCall") == f"shell\ncommand: rm⟨U+{ord(hidden):04X}⟩é"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('{"path": "a", "path": "b"}', "path: a\npath: b"),
        ('{"a": "x\\nb: y", "n": 1, "e": "", "f": false}', 'a:\n│ x\n│ b: y\nn: 1\ne: ""\nf: false'),
        ('{"a: b": "c"}', None),
        ('{"amount": 1.10}', None),
        ('{"files": ["a", {"b": 1}]}', None),
        ('{"cut": "sh', None),
        ("[" * 5000, None),
    ],
    ids=range(7),
)
def test_arguments_are_tidied_only_where_nothing_is_lost(written, shown):
    assert wording.arguments(written) == (shown or written)
