"""Projects in the real process, with the real Claude Code."""

import os

from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import texts, until
from tests.rig.coding.agents import ClaudeCode


def test_two_projects_of_one_name_wait_and_work_at_once_each_in_its_folder(saywell, tmp_path, monkeypatch):
    def states():
        return {project["name"]: project["state"] for project in saywell.status()["projects"]}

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
            assert "There is no folder blog" in saywell.run("ctl", "open", "blog", code=2).stderr
            saywell.run("ctl", "close", "./shop")
            assert states() == {"work/shop": "closed", "play/shop": "idle"}
    assert [(work / "made").exists(), (play / "made").exists()] == [True, False]
    assert "work/shop · claude  Make it" in saywell.run("conversations").stdout
    assert texts(saywell.journal(), "heard") == ["Make it"]
