from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from saywell.app.conversation.tools import Plan, ToolCall, ToolResult
from saywell.app.conversation.turns import Approval, Origin, Outcome, ToolUse, Turn
from saywell.app.conversation.updates import Status
from saywell.ui.input import approval_card
from saywell.ui.theme import DARK, LIGHT, Theme

DIFF = "@@ -1,2 +1,2 @@\n kept\n-old\n+<b>new</b>\n"
EDIT = ToolCall("c", "edit", '{"path": "a.py"}', DIFF)
TURN = Turn(1, Origin.VOICE, "Fix it", 0)


@pytest.fixture(autouse=True)
def quick_arming(monkeypatch):
    monkeypatch.setattr(approval_card, "ARMING_MS", 10)


def colour(box, words):
    found = box.document().find(words)
    assert found.hasSelection(), words
    brush = found.charFormat().foreground()
    return None if brush.style() == Qt.BrushStyle.NoBrush else brush.color().name()


def asking(call):
    return Status(approval=Approval(1, call, "", False))


def test_a_plan_is_folded_under_its_count_and_stays_live_once_opened(user):
    steps = (("Read", "completed"), ("<b>Fix</b>\n☑ it", "in_progress"), ("Test", "pending"))
    user.is_shown(replace(TURN, plan=Plan(steps)))
    assert (user.reads("plan"), user.all("planText")) == ("Plan · 1 of 3 done", [])
    user.clicks("plan")
    assert user.reads("planText") == "☑  Read\n☐  <b>Fix</b> ☑ it (in progress)\n☐  Test"
    user.is_shown(replace(TURN, plan=Plan(steps[:2]), outcome=Outcome.STOPPED))
    assert user.reads("plan") == "Plan · 1 of 2 done"
    assert user.reads("planText").endswith("it (begun)")
    user.is_shown(replace(TURN, plan=Plan(())))
    assert user.all("plan") == []


def test_a_long_plan_stays_where_it_is_being_read_when_a_step_is_done(user):
    steps = [(f"Step {number}", "pending") for number in range(40)]
    user.is_shown(replace(TURN, plan=Plan(tuple(steps))))
    user.clicks("plan")
    bar = user.find("planText").verticalScrollBar()
    bar.setValue(15)
    user.is_shown(replace(TURN, plan=Plan((("Step 0", "completed"), *steps[1:]))))
    assert bar.value() == 15


def test_a_diff_is_coloured_and_output_that_looks_like_one_is_not(user):
    user.is_shown(replace(TURN, tools=(ToolUse(EDIT, ToolResult("c", True, "Done\n+output")),)))
    user.clicks("tools")
    assert user.reads("toolsText") == f"edit\npath: a.py\n{DIFF}→ Done\n+output"
    colours = [colour(user.find("toolsText"), words) for words in ("-old", "+<b>", "kept", "+output")]
    assert colours == [LIGHT.danger, LIGHT.accent, None, None]


def test_a_fuller_call_takes_the_place_of_the_first(user):
    user.is_shown(replace(TURN, tools=(ToolUse(ToolCall("c", "tool", "")),)))
    user.clicks("tools")
    user.is_shown(replace(TURN, tools=(ToolUse(replace(EDIT, diff="")),)))
    assert (user.reads("tools"), user.reads("toolsText")) == ("Calling edit…", "edit\npath: a.py")
    user.is_shown(replace(TURN, tools=(ToolUse(EDIT),)))
    assert user.reads("toolsText") == f"edit\npath: a.py\n{DIFF.rstrip()}"
    assert colour(user.find("toolsText"), "-old") == LIGHT.danger


def test_a_diff_changes_with_the_theme(user, qapp):
    user.is_shown(asking(EDIT))
    try:
        Theme(qapp, "dark")
        user.settle()
        assert colour(user.find("approvalDiff"), "-old") == DARK.danger
    finally:
        Theme(qapp, "light")


def test_the_card_shows_the_diff_with_invisible_characters_named(user):
    user.is_shown(asking(replace(EDIT, diff=DIFF + "+a\u202eb\r-c\n")))
    assert user.reads("approvalCall") == "edit\npath: a.py"
    assert user.reads("approvalDiff") == DIFF + "+a⟨U+202E⟩b⟨U+000D⟩-c"
    assert colour(user.find("approvalDiff"), "-c") == LIGHT.accent
    assert user.all("approvalMore") == []


def test_a_long_diff_is_all_on_the_card_before_it_can_be_approved(user, qtbot):
    user.is_shown(asking(replace(EDIT, diff="")))
    qtbot.waitUntil(user.find("approve").isEnabled)
    diff = "-old\n+new\n" * 10_000 + "+" + "x" * 40_000 + "-the end"
    user.window.draw(asking(replace(EDIT, diff=diff)))
    assert not user.find("approve").isEnabled()
    qtbot.waitUntil(user.find("approve").isEnabled, timeout=60_000)
    assert user.reads("approvalDiff").replace("\n", "") == diff.replace("\n", "")
    assert colour(user.find("approvalDiff"), "the end") == LIGHT.accent
    assert "more below" in user.reads("approvalMore")
    user.is_shown(asking(replace(EDIT, diff="")))
    assert user.all("approvalDiff") == user.all("approvalMore") == []
