"""A real turn of OpenCode in the real window."""

from tests.rig.agents.scripted_model import ScriptedModel, calls
from tests.rig.app import until
from tests.rig.coding.opencode import OpenCode


def test_its_plan_edit_and_running_command_can_be_followed_and_the_changed_file_opened(
    saywell, display, tmp_path
):
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\necho "$@" >"$0.arguments"\n')
    editor.chmod(0o700)
    saywell.configure(f"[window]\neditor = '{editor} +{{line}} {{file}}'")
    plan = calls("todowrite", todos=[{"content": "Fix it", "status": "in_progress", "priority": "high"}])
    with ScriptedModel() as model:
        opencode = OpenCode(tmp_path / "opencode", model)
        cart = opencode.folder / "cart.py"
        cart.write_text("one\nold\n")
        model.play(
            [plan, opencode.reads("cart.py")],
            opencode.edits("cart.py", "old", "new"),
            opencode.runs("expr 6 '*' 7; until [ -e go ]; do sleep 0.1; done"),
            "Fixed.",
        )
        with saywell.window(display, "--acp", opencode.command_line, "--folder", opencode.folder) as window:
            window.send("Fix the cart")
            window.wait_for("planStep", "Fix it")
            window.wait_for("approvalDiff", "cart.py\n one\n-old\n+new")
            window.click("approve")
            window.wait_for("approvalCall", "$ expr")
            window.click("approve")
            window.wait_for("callText", "\n42")
            (opencode.folder / "go").touch()
            window.wait_for("call", "Edited cart.py +1 −1")
            window.click("changedFile")
            told = editor.with_suffix(".arguments")
            assert until(lambda: told.exists() and told.read_text(), "the editor") == f"+2 {cart}\n"
