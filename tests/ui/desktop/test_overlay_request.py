import json
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QLabel

from saywell.agent.diffs import diff
from saywell.app.conversation.tools import ToolAction, ToolCall
from saywell.app.conversation.turns import Approval, Risk
from saywell.app.conversation.updates import Activity, AgentActivity, Discretion, Status
from saywell.ui.desktop.overlay import Overlay

AT_WORK = (AgentActivity("blog", False, "Write the post"), AgentActivity("shop", True, "bash"))


def asking(call):
    approval = Approval(1, call, "Shop", "/shop", Risk.DESTRUCTIVE, 47, answerable=True)
    return Status(Activity.ASKING, approval=approval, at_work=AT_WORK)


def running(command):
    return asking(ToolCall("c", "bash", json.dumps({"command": command}), action=ToolAction.EXECUTE))


@pytest.fixture
def reads(theme, qtbot):
    qtbot.addWidget(overlay := Overlay())

    def after(status):
        overlay.show_state(status, "")
        qtbot.wait(5)
        assert overlay.screen().availableGeometry().contains(overlay.geometry())
        labels = overlay.findChildren(QLabel)
        return {label.objectName(): label.text() for label in labels if label.isVisible() and label.text()}

    return after


def test_it_shows_who_asks_for_what_with_its_number_and_who_is_at_work(reads):
    assert reads(running("rm -rf build\u202e")) == {
        "overlayState": "Needs your answer",
        "overlayWork": "Shop · waits for you\nBlog · Write the post",
        "overlayTitle": "Shop wants to run a command",
        "overlayRisk": "Check it first. It can destroy something.",
        "overlayCode": "$ rm -rf build⟨U+202E⟩",
        "overlayHint": "With the talk key, say “confirm 47” or “deny”.",
        "approvalNumber": "Confirm 47",
    }


def test_another_agents_work_shows_while_the_one_in_front_rests(reads):
    assert reads(Status(at_work=AT_WORK[:1]))["overlayWork"] == "Blog · Write the post"


def test_a_call_leaves_only_the_state_and_the_lock_screen_nothing(reads):
    reads(status := running("rm secrets"))
    assert reads(replace(status, discretion=frozenset({Discretion.CALL}))) == {
        "overlayState": "Needs your answer"
    }
    assert reads(replace(status, discretion=frozenset({Discretion.LOCKED}))) == {}


@pytest.mark.parametrize("filler", ["\n" * 100, " " * 9000, "x" * 10**6], ids=["lines", "spaces", "letters"])
def test_it_never_hides_the_end_of_a_command_in_silence(reads, filler):
    shown = reads(running(f"ls{filler}; rm -rf ~"))
    assert shown.get("overlayMore", "").startswith("This is not all") or "rm -rf ~" in shown["overlayCode"]
    assert len(filler) < 10_000 or "overlayMore" in shown


def test_a_diff_gives_up_its_unchanged_lines_first(reads):
    old = "".join(f"line {number}\n" for number in range(100))
    new = old.replace("line 10\n", "ten\n").replace("line 40\n", "").replace("line 70\n", "")
    shown = reads(asking(ToolCall("c", "edit", "{}", diff("/shop/a.py", old, new), ToolAction.EDIT)))
    assert shown["overlayCode"] == "a.py\n-line 10\n+ten\n⋯\n-line 40\n⋯\n-line 70"
    assert shown["overlayMore"] == "Only the lines that change are shown."
