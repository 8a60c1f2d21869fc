"""The real command, in the virtual room and on a display of its own."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from saywell.app.journal.store import Journal
from saywell.app.main.agents import named
from saywell.app.main.settings import Settings
from saywell.app.main.setup import checks
from saywell.app.system.errors import SaywellError
from tests.rig.agents.scripted_model import ScriptedModel, status
from tests.rig.app import Saywell
from tests.rig.desktop.display import Display
from tests.rig.sound.room import Room

NOISE = np.random.default_rng(0).normal(0, 0.05, 16_000).astype(np.float32)


def verdicts(output):
    return {topic: verdict for verdict, topic in re.findall(r"^(ok|FAIL) +(\w+)", output, re.MULTILINE)}


def test_it_passes_a_machine_that_works_and_names_each_cure_on_one_that_does_not(tmp_path):
    saywell = Saywell(tmp_path / "home")
    with Room() as room, Display() as display, ScriptedModel(key="sk-right") as model:
        saywell.env = display.env(room.env) | {"WORK_KEY": "sk-right", "HF_HUB_OFFLINE": "0"}
        agent = f'[agents.work]\nurl = "{model.url}"\nmodel = "scripted"\napi_key_env = "WORK_KEY"\n'
        saywell.configure(agent)
        model.side_reply = lambda body: status(400)
        with ThreadPoolExecutor(1) as pool:
            doctor = pool.submit(saywell.run, "doctor", code=None)
            while not doctor.done():
                room.say(NOISE)
        well = doctor.result()
        assert set(verdicts(well.stdout).values()) == {"ok"}, well.stdout
        assert (well.returncode, len(verdicts(well.stdout))) == (0, 10)
        assert "downloads Whisper base (293 MB) and Piper voice" in well.stdout
        assert not (tmp_path / "cache").exists()

        saywell.env["WORK_KEY"] = "sk-wrong"
        del saywell.env["DISPLAY"]
        (saywell.home / "journal.sqlite3").write_text("Not a database. " * 100)
        saywell.configure(
            f'[hearing]\nmicrophone = "gone"\nmodel = "enormous"\n{agent}'
            f'[agents.other]\nurl = "{model.url}"\nkeyring = true'
        )
        ill = saywell.run("doctor", code=1).stdout
    failed = {topic for topic, verdict in verdicts(ill).items() if verdict == "FAIL"}
    assert failed == {"Settings", "Window", "Microphone", "Journal", "Hotkeys", "Keyring", "Agent"}, ill
    assert "sk-wrong" not in ill
    assert model.requests == []


def test_a_disk_too_small_for_the_models_is_found_before_they_are_fetched(monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr(checks, "_free", lambda path: 100_000_000)
    with pytest.raises(SaywellError, match="which has 100 MB"):
        checks.models(Settings(), named(Settings(), "goose"))


def test_the_journal_is_only_read(tmp_path):
    path = tmp_path / "what? #1.sqlite3"
    Journal(path).close()
    assert "is whole" in checks.journal(path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(SaywellError, match="newer Saywell"):
        checks.journal(path)
    path.write_bytes(damaged := b"X" + path.read_bytes()[1:])
    with pytest.raises(SaywellError, match="is damaged"):
        checks.journal(path)
    assert path.read_bytes() == damaged
