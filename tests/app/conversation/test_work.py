import json

import pytest

from saywell.agent.diffs import diff
from saywell.app.conversation.tools import Decision, ToolAction, ToolCall, ToolResult, Verdict
from saywell.app.conversation.turns import Origin, Outcome, ToolUse, Turn
from saywell.app.conversation.work import changed_files, summarise

OK, FAILED = ToolResult("c", True, ""), ToolResult("c", False, "")
KEPT = "".join(f"line {number}\n" for number in range(1, 21))
EDIT = diff("/shop/cart.py", KEPT, KEPT.replace("line 9\n", "nine\nand more\n"))


def call(action, change="", paths=(), **arguments):
    return ToolCall("c", "tool", json.dumps(arguments), change, ToolAction(action), paths)


def turn(*uses, outcome=Outcome.RUNNING):
    return Turn(1, Origin.VOICE, "Go", 0, outcome, tools=uses, project="/shop")


@pytest.mark.parametrize(
    ("use", "row"),
    [
        (ToolUse(call("edit", EDIT), OK), "Edited cart.py +2 −1"),
        (ToolUse(call("edit", EDIT), FAILED), "Edit cart.py +2 −1 · Failed"),
        (ToolUse(call("edit", diff("/etc/new", None, "x\n")), OK), "Created /etc/new +1"),
        (ToolUse(call("read", paths=("/shop/a", "/shop/b", "/shop/c"))), "Reading 3 files"),
        (ToolUse(call("execute", command="pytest"), FAILED), "Run pytest · Failed"),
        (ToolUse(call("execute", command="cd a\nmake"), asking=True), "Run cd a… · Waiting for approval"),
        (ToolUse(call("execute", command="rm x"), decision=Decision(Verdict.DENIED)), "Run rm x · Denied"),
        (ToolUse(call("execute", paths=("/shop",))), "Using tool"),
        (ToolUse(call("search", pattern="total"), OK), "Searched for total"),
        (ToolUse(call("other", command="pay"), OK), "Used tool"),
    ],
    ids=range(10),
)
def test_a_row_says_what_happened_and_never_that_something_did_which_did_not(use, row):
    assert str(summarise(use, turn(use))) == row


def test_a_call_that_outlived_its_turn_is_not_said_to_run():
    use = ToolUse(call("execute", command="make"), asking=True)
    assert str(summarise(use, turn(use, outcome=Outcome.STOPPED))) == "Run make · No result"


def test_the_changed_files_are_those_of_the_edits_that_went_through():
    edit, deletion = call("edit", EDIT), call("delete", paths=("/shop/old.py",))
    uses = (ToolUse(edit, OK), ToolUse(edit, FAILED), ToolUse(edit), ToolUse(deletion, OK), ToolUse(edit, OK))
    found = [(each.path, each.added, each.removed, each.line) for each in changed_files(turn(*uses))]
    assert found == [("/shop/cart.py", 4, 2, 9), ("/shop/old.py", 0, 0, 1)]


def test_a_patch_that_deletes_one_file_is_not_said_to_delete_the_one_that_it_edits():
    use = ToolUse(call("delete", EDIT + diff("/shop/old.py", "x\n", "")), OK)
    assert str(summarise(use, turn(use))) == "Changed cart.py, old.py +2 −2"
    assert [each.deleted for each in changed_files(turn(use))] == [False, True]


def test_a_file_that_a_patch_only_empties_is_not_said_to_be_deleted():
    use = ToolUse(call("delete", diff("/shop/log", "x\n", "") + diff("/shop/__init__.py", "", None)), OK)
    assert [each.deleted for each in changed_files(turn(use))] == [False, True]


def test_a_file_that_was_edited_and_then_moved_is_one_file():
    move, names = diff("/shop/bag.py", "", "", "/shop/cart.py"), ("/shop/cart.py", "/shop/bag.py")
    uses = (ToolUse(call("edit", EDIT), OK), ToolUse(call("move", move, names), OK))
    assert str(summarise(uses[1], turn(*uses))) == "Moved cart.py, bag.py"
    assert [(each.moved_from, each.path, each.added) for each in changed_files(turn(*uses))] == [(*names, 2)]


def test_a_patch_that_moves_one_file_is_not_said_to_move_the_one_that_it_edits():
    use = ToolUse(call("move", EDIT + diff("/shop/b", "", "", "/shop/a")), OK)
    assert str(summarise(use, turn(use))) == "Changed 3 files +2 −1"


def test_a_command_in_the_background_does_not_pass_for_one_that_ended_well():
    use = ToolUse(call("execute", command="pytest"), ToolResult("c", True, "", in_background=True))
    assert str(summarise(use, turn(use))) == "Run pytest · Sent to the background"
