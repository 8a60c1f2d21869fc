"""Words that were taken back, in the real window."""

import threading

from tests.rig.agents.scripted_model import ScriptedModel, wait
from tests.rig.app import served_by, until


def test_they_wait_in_their_own_conversation_and_only_the_text_box_can_send_them(saywell, display):
    with ScriptedModel([[wait(threading.Event())], "Noon."]) as model:
        saywell.configure("[voice]\nspeak = false\n")
        with saywell.window(display, *served_by(model)) as window:
            saywell.run("ctl", "say", "Delete the branches")
            until(lambda: model.requests, "the request")
            saywell.run("ctl", "say", "Scratch that")
            window.wait_for("input", "Delete the branches")
            assert "nothing to retry" in saywell.run("ctl", "retry", code=1).stderr
            saywell.run("ctl", "type", "What time is it?")
            saywell.wait_for("reply")
        with saywell.window(display, *served_by(model)) as window:
            window.wait_for("input", "Delete the branches")
            saywell.run("ctl", "new")
            until(lambda: window.wait_for("input")["text"] == "", "an empty text box")
    assert len(model.requests) == 2
    assert "branches" not in str(model.requests[1])
