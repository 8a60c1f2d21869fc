import json

import pytest

from tests.rig.service import without_devices


class Machine:
    """A user's home folder, with Saywell started in it as from a menu. No coding agent is installed."""

    def __init__(self, root):
        self.home, self.data, self.programs = (root / name for name in ("home", "data", "bin"))
        for folder in (self.home, self.data, self.programs):
            folder.mkdir()

    def folder(self, name):
        (self.home / name).mkdir(parents=True, exist_ok=True)
        return self.home / name

    def configure(self, top="", **agents):
        sections = (
            f"[agents.{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())
            for name, values in agents.items()
        )
        (self.data / "settings.toml").write_text(f"{top}\n{''.join(sections)}")

    def install(self, program):
        (self.programs / program).touch(0o755)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path.resolve())
    without_devices(monkeypatch, machine.data)
    monkeypatch.setenv("HOME", str(machine.home))
    monkeypatch.setenv("PATH", str(machine.programs))
    monkeypatch.chdir(machine.home)
    return machine
