import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QObject, QPoint, Qt, QTimer

from saywell.agent.diffs import diff
from saywell.app.conversation.intents import OpenFile, Part
from saywell.app.conversation.tools import Plan, ToolAction, ToolCall, ToolResult
from saywell.app.conversation.turns import Card, Delivery, Origin, Outcome, Source, ToolUse, Turn
from saywell.app.conversation.updates import Playback, Status
from saywell.ui.markdown.weight import CALLS_SHOWN
from saywell.ui.theme import LIGHT
from saywell.ui.timeline.call_view import LIVE_CHARACTERS
from saywell.ui.timeline.read_along import ReadAlong
from saywell.ui.timeline.work_view import MOST_CALLS

RUNNING = Turn(1, Origin.VOICE, "Fix it", 0, project="/shop")
OK = ToolResult("c", True, "Done.")


def edit(path="/shop/cart.py", result=OK):
    change = diff(path, "kept\nold\n", "kept\n<b>new</b>\n")
    return ToolUse(ToolCall("c", "edit", "{}", change, ToolAction.EDIT, (path,)), result)


def run(command="pytest", result=OK, **fields):
    call = ToolCall("c", "bash", json.dumps({"command": command}), action=ToolAction.EXECUTE)
    return ToolUse(call, result, **fields)


def turn(*steps, **fields):
    """Of texts and calls, in order."""
    response, tools = "", []
    for step in steps:
        if isinstance(step, str):
            response += f"\n\n{step}" if response else step
        else:
            tools.append(replace(step, position=len(response)))
    return replace(RUNNING, response=response, tools=tuple(tools), **fields)


def ended(*steps, **fields):
    return turn(*steps, outcome=Outcome.ENDED_WELL, **fields)


def top(widget):
    return widget.mapTo(widget.window(), QPoint()).y()


def in_order(user):
    shown = sorted([*user.all("response"), *user.all("call")], key=top)
    return [each.accessibleName() if each.objectName() == "call" else each.toPlainText() for each in shown]


def test_each_call_is_a_row_where_it_happened_and_the_card_stands_beside_the_answer(user):
    steps = (run("ls"), "```\nLeft open", edit(), run("make &y"), "Fixed.")
    for count in range(len(steps) + 1):
        user.is_shown(turn(*steps[:count]))
    user.is_shown(ended(*steps, card=Card("Yes.", Source.AUTHORED, Delivery.HEARD)))
    assert in_order(user) == ["Ran ls", "Left open", "Edited cart.py +1 −1", "Ran make &y", "Fixed."]
    assert top(user.find("card")) == max(map(top, user.all("response")))
    assert all(row.shortcut().isEmpty() for row in user.all("call"))


def test_a_row_opens_to_its_coloured_diff_and_output_that_looks_like_one_is_not(user):
    def colour(words):
        return user.find("callText").document().find(words).charFormat().foreground().color().name()

    user.is_shown(turn(edit(result=ToolResult("c", False, "+no such\n-line"))))
    assert user.all("callText") == []
    user.tabs_to("call")
    user.presses_keys("Space")
    assert user.reads("callText") == " kept\n-old\n+<b>new</b>\n+no such\n-line"
    assert [colour(words) for words in ("-old", "+<b>", "+no")] == [LIGHT.danger, LIGHT.added, LIGHT.muted]
    user.is_shown(turn(edit()))
    assert (user.reads("call"), user.reads("callText")) == (
        "Edited cart.py +1 −1",
        " kept\n-old\n+<b>new</b>",
    )


@pytest.mark.parametrize("clicks", [0, 2])
def test_a_running_command_shows_its_latest_output_and_closes_unless_the_user_has_opened_it(user, clicks):
    user.is_shown(turn(run(result=None, printed="\x1b[32m10%\r90%\x1b[0m\r\n")))
    assert (user.reads("call"), user.reads("callText")) == ("Running pytest", "$ pytest\n90%")
    for _ in range(clicks):
        user.clicks("call")
    user.is_shown(turn(run(result=None, printed="A line\n" * 10_000 + "Last")))
    bar = user.find("callText").verticalScrollBar()
    assert bar.value() == bar.maximum() > 0
    assert len(user.reads("callText")) < 2 * LIVE_CHARACTERS
    user.is_shown(turn(run(result=ToolResult("c", True, ""), printed="3 passed")))
    assert user.reads_all("callText") == ["$ pytest\n3 passed"] * bool(clicks)


def test_a_row_that_is_opened_stays_where_it_is_though_the_reading_goes_on_elsewhere(user):
    def reads(index, sentence):
        user.is_shown(Status(playback=Playback(1, Part.RESPONSE, index, sentence)))
        user.qtbot.waitUntil(lambda: not user.window.findChild(ReadAlong).findChild(QTimer).isActive())

    user.is_shown(ended("First.\n\n" + "A line.\n\n" * 60, edit(), "Last."))
    reads(61, "Last.")
    before = top(user.find("call"))
    user.clicks("call")
    reads(0, "First.")
    assert top(user.find("call")) == before


@pytest.mark.parametrize("width", [1100, 440])
def test_the_plan_is_a_checklist_that_stays_in_view_while_the_work_grows(user, width):
    def steps():
        return [(each.accessibleName(), each.toPlainText()) for each in sorted(user.all("planStep"), key=top)]

    plan = Plan((("Read", "completed"), ("<b>Fix</b>\nit", "in_progress"), ("Test", "pending")))
    user.window.resize(width, 700)
    user.is_shown(turn(*["Looking.", run()] * 20, plan=plan))
    user.settle()
    assert steps() == [("Done", "Read"), ("In progress", "<b>Fix</b> it"), ("To do", "Test")]
    assert user.reads("planCount") == "1 of 3 done"
    assert not user.find("planCount").visibleRegion().isEmpty()
    user.is_shown(turn(run(), plan=Plan(plan.steps[:2]), outcome=Outcome.STOPPED))
    assert (user.reads("planCount"), steps()[1][0]) == ("Ended with 1 of 2 done", "Begun")
    user.is_shown(turn(run(), plan=Plan(())))
    assert user.all("plan") == []


def test_a_huge_plan_shows_the_steps_around_the_one_at_hand(user):
    steps = tuple((f"Step {n}", "completed" if n < 500 else "pending") for n in range(1000))
    user.is_shown(turn(plan=Plan(steps)))
    assert (user.reads_all("planStep")[2], user.reads("planRest")) == ("Step 500", "and 970 more steps")


def test_a_turn_ends_with_its_changed_files_and_only_the_projects_can_be_opened(user, tmp_path):
    (tmp_path / "cart.py").touch()
    shop, cart = str(tmp_path), str(tmp_path / "cart.py")
    steps = (edit(cart), edit(cart), edit("/etc/hosts"), edit(f"{shop}/no.py", ToolResult("c", False, "")))
    user.is_shown(turn(*steps, project=shop))
    assert user.all("changedFiles") == []
    user.is_shown(turn(*steps, project=shop, outcome=Outcome.STOPPED))
    assert user.reads_all("changedFile") == ["cart.py +2 −2", "/etc/hosts +1 −1"]
    for row in user.all("changedFile"):
        user.qtbot.mouseClick(row, Qt.MouseButton.LeftButton)
    assert user.intents == [OpenFile(shop, cart, 2)]


def test_a_moved_file_opens_only_under_its_new_name(user, tmp_path):
    (tmp_path / "cart.py").touch()
    paths = (str(tmp_path / "basket.py"), str(tmp_path / "cart.py"))
    call = ToolCall("c", "apply_patch", "{}", "", ToolAction.MOVE, paths)
    user.is_shown(ended(ToolUse(call, OK), project=str(tmp_path)))
    opens = {row.text(): row.isEnabled() for row in user.all("changedFile")}
    assert opens == {"basket.py": False, "cart.py": True}


@pytest.mark.parametrize(
    ("result", "may_have_run"),
    [(OK, True), (ToolResult("c", False, ""), True), (None, True), (ToolResult("c", False, "", True), False)],
    ids=["done", "failed", "stopped", "denied"],
)
def test_the_changed_files_do_not_pass_for_all_when_a_command_may_have_run(user, result, may_have_run):
    user.is_shown(turn(edit(), run("rm old.py", result), outcome=Outcome.STOPPED))
    assert user.reads("changedCount") == "1 file changed"
    assert user.reads("changedCaveat") == "Commands may have changed more" * may_have_run


def test_what_a_subagent_edits_after_its_turn_joins_the_changed_files(user):
    user.is_shown(ended(edit(), "Begun."))
    user.is_shown(ended(edit(), "Begun.", edit("/shop/late.py")))
    assert user.reads_all("changedFile") == ["cart.py +1 −1", "late.py +1 −1"]


def test_a_deleted_file_is_marked_and_cannot_be_opened(user):
    call = ToolCall("c", "edit", "{}", diff("/shop/old.py", "x\n", ""), ToolAction.DELETE)
    user.is_shown(ended(ToolUse(call, OK)))
    assert (user.reads("call"), user.reads("changedFile")) == ("Deleted old.py −1", "old.py −1 · Deleted")
    assert not user.find("changedFile").isEnabled()


def test_a_row_names_a_character_that_would_reverse_its_words(user):
    user.is_shown(ended(edit("/shop/notes\u202etxt.sh")))
    assert user.reads("call") == "Edited notes⟨U+202E⟩txt.sh +1 −1"
    assert user.reads("changedFile") == "notes⟨U+202E⟩txt.sh +1 −1"


@pytest.mark.parametrize(
    ("mention", "shown", "opens"),
    [
        ("(src/cart.py:3).", "(src/cart.py:3).", ("src/cart.py", 3)),
        ("`cart.py:3-9`", "cart.py:3-9", ("src/cart.py", 3)),
        ("{}/src/cart.py:4:2", "{}/src/cart.py:4:2", ("src/cart.py", 4)),
        ("[the **cart**](src/cart.py#L7)", "the cart", ("src/cart.py", 7)),
        ("[notes](file://{}/my%20%231.md)", "notes", ("my #1.md", 1)),
        ("| src/cart.py |\n|-|", "src/cart.py", ("src/cart.py", 1)),
        ("[x](../secret.txt)", "[x](../secret.txt)", None),
        ("[x](file:///etc/passwd)", "[x](file:///etc/passwd)", None),
        ("`out/secret.txt:1` gone.py:3 src/", "out/secret.txt:1 gone.py:3 src/", None),
    ],
    ids=range(9),
)
def test_a_mention_of_a_projects_file_opens_it_and_no_other_is_a_link(user, tmp_path, mention, shown, opens):
    project = tmp_path / "shop"
    (project / "src").mkdir(parents=True)
    (project / "out").symlink_to(tmp_path)
    for file in (project / "src/cart.py", project / "my #1.md", tmp_path / "secret.txt"):
        file.touch()
    user.is_shown(ended(edit(str(project / "src/cart.py")), mention.format(project), project=str(project)))
    page = user.find("response")
    assert page.toPlainText().strip() == shown.format(project)
    cursor = page.textCursor()
    cursor.setPosition(4)
    user.qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(cursor).center())
    assert user.intents == ([OpenFile(str(project), str(project / opens[0]), opens[1])] if opens else [])


def test_a_verbatim_answer_is_shown_once_and_followed_in_the_response(user):
    def marked(index, sentence):
        user.is_shown(Status(playback=Playback(1, Part.SPEECH, index, sentence)))
        views = [*sorted(user.all("response"), key=top), *user.all("cardText")]
        return ["".join(mark.cursor.selectedText() for mark in view.extraSelections()) for view in views]

    card = Card("Done. More?", Source.VERBATIM, Delivery.PLAYING)
    user.is_shown(ended("Done.", run(), "Done.\n\nMore?", card=card))
    assert (user.reads("cardDelivery"), marked(0, "Done.")) == ("Playing", ["", "Done."])
    user.is_shown(
        ended("Done.", run(), "Done.\n\nMore?", card=replace(card, text="Done. More? See the screen."))
    )
    assert (user.reads("cardText"), marked(2, "See the screen.")) == (
        "See the screen.",
        ["", "", "See the screen."],
    )


def test_thousands_of_calls_leave_no_more_widgets_than_a_few_and_each_can_be_reached(user):
    steps = [step for number in range(5000) for step in (f"Step {number}.", run(f"make {number}"))]
    whole, counts = turn(*steps), []
    for count in (CALLS_SHOWN, 100, 5000):
        user.is_shown(
            replace(
                whole, tools=whole.tools[:count], response=whole.response[: whole.tools[count - 1].position]
            )
        )
        counts.append(len(user.window.findChildren(QObject)))
    assert len(set(counts)) == 1
    assert (user.reads("earlierCalls"), user.reads_all("call")[-1]) == (
        "4,975 earlier steps",
        "Ran make 4999",
    )
    for _ in range(3):
        user.clicks("earlierCalls")
    assert (len(user.all("call")), user.reads("laterCalls")) == (MOST_CALLS, "25 later steps")
    user.clicks("laterCalls")
    assert in_order(user)[:2] == ["Step 4975.", "Ran make 4975"]
    user.is_shown(replace(whole, outcome=Outcome.ENDED_WELL))
    user.is_shown(Status(playback=Playback(1, Part.RESPONSE, 0, "Step 0.")))
    assert min(user.all("response"), key=top).extraSelections()[0].cursor.selectedText() == "Step 0."
