"""Installed outside the checkout. Only Saywell is installed afresh: its libraries are the tests' own."""

import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.rig import needs
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import served_by

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_all_that_a_voice_turn_needs(saywell, tmp_path):
    uv = needs.program("uv", "pipx && pipx install uv")
    site = tmp_path / "site"
    subprocess.run(
        [uv, "pip", "install", "-q", "--no-deps", "--python", sys.executable, "--target", site, ROOT],
        check=True,
    )
    # -S leaves out the checkout's own .pth file.
    paths = f"{site}:{sysconfig.get_path('purelib')}"
    with ScriptedModel(["Hello. <spoken>Hi.</spoken>"]) as model:
        command = [sys.executable, "-S", site / "bin/saywell", "talk", "--say", "Hello", *served_by(model)]
        env = saywell.env | {"PYTHONPATH": paths, "SAYWELL_HOME": str(saywell.home)}
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1:]) == (0, ["Speech (authored): Hi."]), done.stderr


def test_ctl_and_help_load_no_library(saywell):
    code = "import sys, saywell.app.main.cli, saywell.app.main.commands.notify; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pydantic", "httpx", "PySide6", "asyncio"} & set(loaded.split())
