import os
import shutil
import sys

from saywell.app.system.children import search_path


def test_an_app_that_macos_starts_finds_what_a_terminal_would(tmp_path, monkeypatch):
    program = tmp_path / ".local/bin/frita"
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "/usr/bin")
    monkeypatch.setattr(sys, "platform", "linux")
    assert search_path() == "/usr/bin"
    monkeypatch.setattr(sys, "platform", "darwin")
    assert search_path().split(os.pathsep)[0] == "/usr/bin"
    assert shutil.which("frita", path=search_path()) == str(program)
