"""Projects in the real process, with the real Claude Code."""

import os

from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import until
from tests.rig.coding.agents import ClaudeCode


def test_two_projects_of_one_name_work_at_once_each_in_its_own_folder_and_mode(
    saywell, tmp_path, monkeypatch
):
    def states():
        return {project["name"]: project["state"] for project in saywell.status()["projects"]}

    def mode():
        options = saywell.status()["session"]["options"]
        return next((option["current"]["id"] for option in options if option["kind"] == "mode"), None)

    work, play = tmp_path / "claude/work/shop", tmp_path / "claude/play/shop"
    for folder in (work, play):
        folder.mkdir(parents=True)
    monkeypatch.chdir(work.parent)
    with ScriptedModel() as model:
        claude = ClaudeCode(tmp_path / "claude", model)
        model.play(claude.runs("touch made"), "Nothing to do here.", "Made it.")
        saywell.env["PATH"] = os.pathsep.join([str(claude.bin), os.defpath])
        saywell.configure("voice.speak = false")
        with saywell.running("--headless", "--folder", "shop"):
            saywell.run("ctl", "type", "Make it")
            until(lambda: states() == {"shop": "waiting"}, "the request")
            saywell.run("--folder", "../play/shop")
            saywell.run("ctl", "type", "Anything to do?")
            saywell.wait_for("reply", text="Nothing to do here.")
            assert states() == {"work/shop": "waiting", "play/shop": "idle"}
            saywell.run("ctl", "approve")
            saywell.wait_for("reply", text="Made it.")
            saywell.run("ctl", "say", "Plan mode")
            until(lambda: mode() == "plan", "plan mode")
            saywell.run("ctl", "say", "Switch to work shop")
            assert mode() == "default"
            assert "There is no folder blog" in saywell.run("ctl", "open", "blog", code=2).stderr
            saywell.run("ctl", "close", "./shop")
            assert states() == {"work/shop": "closed", "play/shop": "idle"}
        with saywell.running("--headless"):
            assert (saywell.status()["project"], until(mode, "its mode")) == ("play/shop", "plan")
    assert [(work / "made").exists(), (play / "made").exists()] == [True, False]
    assert "work/shop · claude  Make it" in saywell.run("conversations").stdout
