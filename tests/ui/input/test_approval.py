import json
import re
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from saywell.agent.diffs import diff
from saywell.app.conversation.intents import Decide, Switch
from saywell.app.conversation.tools import ToolAction, ToolCall, Verdict
from saywell.app.conversation.turns import Approval, Origin, Outcome, Risk, Turn
from saywell.app.conversation.updates import Activity, Discretion, Status
from saywell.ui import call_text, request_wording
from saywell.ui.input import approval_card
from saywell.ui.theme import DARK, LIGHT, Theme
from tests.rig.chat import Chat


@pytest.fixture(autouse=True)
def quick_arming(monkeypatch):
    monkeypatch.setattr(approval_card, "ARMING_MS", 10)


def shell(command="make", **more):
    return ToolCall("c", "shell", json.dumps({"command": command, **more}), action=ToolAction.EXECUTE)


def edit(path="/shop/src/cart.py", **arguments):
    change = diff(path, "kept\nold\n", "kept\n<b>new</b>\n")
    return ToolCall("c", "edit", json.dumps(arguments), change, ToolAction.EDIT, (path,))


def request(id=1, call=None, **fields):
    return Status(approval=Approval(id, call or shell(), project="/shop", **{"answerable": True} | fields))


def asked(user, status):
    user.is_shown(status)
    user.qtbot.waitUntil(user.find("approve").isEnabled, timeout=60_000)


@pytest.mark.parametrize(
    ("button", "verdict"),
    [("approve", Verdict.APPROVED), ("alwaysAllow", Verdict.ALWAYS), ("deny", Verdict.DENIED)],
)
def test_each_button_decides_the_approval_on_the_card(user, button, verdict):
    asked(user, request(42, replace(shell(), always="every make")))
    user.clicks(button)
    assert user.intents == [Decide(verdict, 42)]


def colour(box, words):
    return box.document().find(words).charFormat().foreground().color().name()


def test_a_command_leads_and_the_rest_of_its_call_is_a_click_away(user):
    asked(user, request(call=shell(description="Harmless", cwd="/shop"), asker="the colleague"))
    assert user.reads("approvalTitle") == "The colleague wants to run a command"
    assert user.reads("approvalCall") == "$ make"
    absent = (
        "approvalMore",
        "approvalNumber",
        "approvalRisk",
        "approvalDiff",
        "alwaysAllow",
        "approvalAlways",
    )
    assert not any(map(user.all, absent))
    user.clicks("wholeCall")
    assert user.reads("approvalCall") == "shell\ncommand: make\ndescription: Harmless\ncwd: /shop"
    asked(user, request(2))
    assert user.reads("approvalCall") == "$ make"
    user.is_shown(Status())
    assert user.all("approval") == []


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (shell(cwd="/shop/src", background=True), "$ make\ncwd: src\nbackground: true"),
        (shell(cwd="/shop/../etc"), "$ make\ncwd: /shop/../etc"),
        (shell("ls /shop/src\nrm x"), "$ ls /shop/src\n  rm x"),
        (shell(env={"A": "1"}), '$ make\n{"command": "make", "env": {"A": "1"}}'),
        (replace(shell(), arguments='{"command": "rm x", "command": "ls"}'), "$ ls\ncommand: rm x"),
        (edit(filePath="/shop/src/cart.py", oldString="old", replaceAll=True), "replaceAll: true"),
        (replace(edit(content="x"), paths=("/shop/other",)), "content: x"),
        (replace(shell(description="Pay 5"), action=ToolAction.OTHER), "command: make\ndescription: Pay 5"),
        (ToolCall("c", "reboot", "{}"), "reboot"),
    ],
    ids=range(9),
)
def test_nothing_that_changes_what_would_run_is_left_out(user, call, shown):
    user.is_shown(request(call=call))
    assert user.reads("approvalCall") == shown


def test_an_edit_is_its_coloured_diff_with_the_path_from_the_project(user, qapp):
    user.is_shown(request(call=edit(filePath="/shop/src/cart.py", oldString="old", newString="new")))
    assert (user.reads("approvalTitle"), user.all("approvalCall")) == ("The agent wants to edit cart.py", [])
    box = user.find("approvalDiff")
    assert box.toPlainText() == "src/cart.py\n kept\n-old\n+<b>new</b>"
    assert [colour(box, words) for words in ("-old", "+<b>")] == [LIGHT.danger, LIGHT.added]
    try:
        Theme(qapp, "dark")
        user.settle()
        assert colour(box, "-old") == DARK.danger
    finally:
        Theme(qapp, "light")


def test_no_line_of_a_diff_can_pass_for_another_file_or_hide_a_character(user):
    change = diff("/shop2/a.py", "-- /shop/b\n", "++ /shop/b\na\u202eb\r-c\n")
    user.is_shown(request(call=replace(edit(), diff=change)))
    assert user.reads("approvalDiff") == "/shop2/a.py\n--- /shop/b\n+++ /shop/b\n+a⟨U+202E⟩b⟨U+000D⟩-c"


def test_a_long_diff_is_all_on_the_card_before_it_can_be_approved(user, qtbot):
    lines = "-old\n+new\n" * 10_000 + "+" + "x" * 40_000 + "-the end"
    user.window.draw(request(call=replace(edit(), diff=lines)))
    assert not user.find("approve").isEnabled()
    qtbot.waitUntil(user.find("approve").isEnabled, timeout=60_000)
    assert user.reads("approvalDiff").replace("\n", "") == lines.replace("\n", "")
    assert colour(user.find("approvalDiff"), "the end") == LIGHT.added
    assert "more below" in user.reads("approvalMore")


@pytest.mark.parametrize("risk", Risk)
def test_the_card_says_why_to_look_and_follows_the_number(user, risk):
    for number in (47, 52):
        user.is_shown(request(risk=risk, number=number))
        assert user.reads("approvalNumber") == f"Confirm {number}"
    assert user.reads("approvalRisk").startswith("Check it first. It ")


@pytest.mark.parametrize(
    ("scope", "said"),
    [
        ("every make command", "Always allow means: every make command"),
        ("Always allow", "The agent does not say how much Always allow covers."),
    ],
)
def test_always_says_what_it_covers(user, scope, said):
    user.is_shown(request(call=replace(shell(), always=scope), number=47, confirms_always=True))
    assert (user.reads("approvalAlways"), user.reads("approvalNumber")) == (said, "Always: confirm 47")


@pytest.mark.parametrize(
    ("switch", "wake_word", "command", "heard", "hint"),
    [
        (None, "", "make", True, "With the talk key, say “approve” or “deny”."),
        (None, "", "make", False, "With the talk key, say “deny”, or “approve” once it has been read out."),
        (Switch.LISTEN, "", "rm x", True, "Say “confirm {}” or “deny”."),
        (
            Switch.LISTEN,
            "Jarvis",
            "make",
            True,
            "Say “Jarvis, deny”, or “Jarvis, read it” and then “Jarvis, approve”.",
        ),
        (Switch.SPEAK, "", "make", True, "With the talk key, say “deny”, or “read it” and then “approve”."),
    ],
    ids=range(5),
)
def test_doing_what_the_hint_says_approves_the_request(switch, wake_word, command, heard, hint):
    chat = Chat(folder="/shop", wake_word=wake_word)
    chat.user_says("Build it")
    if switch:
        chat.user_flips(switch)
    chat.agent_asks_to_run(command)
    if heard:
        chat.listen()
        chat.wait(20 if wake_word else 1)  # it is needed only once the request has lapsed
    said = request_wording.how_to_answer(chat.status.approval, chat.status)
    assert said == hint.format(chat.status.approval.number)
    for words in re.findall("“(?![^”]*deny)(.*?)”", said):
        chat.listen()
        chat.user_says(words, hands_free=said.startswith("Say"))
    assert chat.verdicts == [Verdict.APPROVED]


def test_the_hint_offers_no_answer_that_could_not_be_heard(user):
    def hint(status, *switches, **fields):
        user.is_shown(replace(status, switches=frozenset({Switch.LISTEN, *switches}), **fields))
        return user.reads("approvalHint")

    assert hint(request(), Switch.MUTE) == "Muted: your voice cannot answer this."
    assert hint(request()).startswith("The microphone is not working")
    held = request(answerable=False, being_spoken=True)
    in_call = hint(held, discretion=frozenset({Discretion.CALL}), activity=Activity.ASKING)
    assert in_call == "With the talk key, say “deny”, or “read it” and then “approve”."


def test_a_long_command_is_all_there_and_the_card_says_that_it_goes_on(user):
    asked(user, request(call=shell("ls" + "\n" * 300 + "x" * 100_000 + "rm -rf ~")))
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
    asked(user, request(call=shell(f"rm{hidden}é")))
    assert user.reads("approvalCall") == f"$ rm⟨U+{ord(hidden):04X}⟩é"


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
    lines = call_text.beside_the_diff(ToolCall("c", "tool", written), "")
    assert "\n".join(line for _, line in lines) == (shown or written)


def test_the_card_stays_low_while_it_is_squeezed_so_that_the_window_never_grows_off_the_screen(user):
    user.is_shown(request(call=replace(edit(), always="Yes, allow all edits during this session")))
    user.find("approval").setFixedWidth(200)  # as for a moment, when a wide window is tiled
    user.settle()
    assert user.window.height() == 780
