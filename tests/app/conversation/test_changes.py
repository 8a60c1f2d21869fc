from saywell.agent.diffs import diff
from saywell.app.conversation.changes import FileChange, diff_lines, file_changes


def test_each_file_has_its_lines_and_the_place_where_it_first_differs():
    before = "".join(f"{number}\n" for number in range(1, 30))
    after = before.replace("\n9\n", "\nnine\n").replace("25\n", "")
    changed, created = file_changes(diff("a.py", before, after) + diff("b.py", None, "new\n"))
    assert changed == FileChange("a.py", False, ("-9", "+nine", "-25"), line=9)
    assert (changed.added, changed.removed) == (1, 2)
    assert created == FileChange("b.py", True, ("+new",))


def test_a_new_empty_file_is_a_change_and_an_unchanged_one_is_none():
    changes = diff("__init__.py", None, "") + diff("a.py", "a\n", "a\n")
    assert file_changes(changes) == [FileChange("__init__.py", True, ())]


def test_lines_that_look_like_a_diffs_own_stay_lines():
    [change] = file_changes(diff("notes", "-- a.py\n", "++ b.py\n@@ -1 +1 @@\n"))
    assert (change.path, change.lines) == ("notes", ("--- a.py", "+++ b.py", "+@@ -1 +1 @@"))


def test_a_missing_last_line_break_does_not_hide_the_next_file():
    changes = diff("a", "x", "y") + diff("b", "x", "x\n")
    assert [(each.path, each.lines) for each in file_changes(changes)] == [
        ("a", ("-x", "+y")),
        ("b", ("-x", "+x")),
    ]


def test_gits_own_lines_are_told_from_the_change():
    kinds = [kind for kind, _ in diff_lines("diff --git a b\n--- a\n+++ b\n@@ -1 +1 @@ def f\n-x\n+y\n")]
    assert kinds == ["other", "old", "new", "hunk", "line", "line"]
