import plistlib
import subprocess
import sys

import pytest

from saywell.app.system.desktop import autostart
from saywell.app.system.errors import SaywellError
from saywell.resources import APP_ID
from tests.rig import needs
from tests.rig.app import PROGRAM, until


@pytest.fixture
def entry(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return tmp_path / ".config/autostart" / f"{APP_ID}.desktop"


def test_it_is_off_until_asked_for_and_then_starts_this_installation(entry):
    assert not autostart.is_enabled()
    autostart.set_enabled(True)
    assert autostart.is_enabled()
    assert f"TryExec={PROGRAM}\n" in entry.read_text()
    autostart.set_enabled(False)
    autostart.set_enabled(False)
    assert not autostart.is_enabled()
    assert not list(entry.parent.iterdir())


@pytest.mark.parametrize("folder", ["plain", "My Apps", "a\"b'c $HOME `id` \\n; (é)", "100%u", "two\nlines"])
def test_the_desktop_starts_it_hidden_from_any_folder(entry, tmp_path, monkeypatch, folder):
    program, given = tmp_path / folder / "saywell", tmp_path / "given"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\necho "$@" > {given}\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    autostart.set_enabled(True)
    subprocess.run([needs.program("desktop-file-validate", "desktop-file-utils"), entry], check=True)
    subprocess.run([needs.program("gio", "libglib2.0-bin"), "launch", entry], check=True)
    assert until(lambda: given.exists() and given.read_text(), "the program") == "--hidden\n"


@pytest.mark.parametrize("line", ["Hidden=true", "Hidden = true", "X-GNOME-Autostart-enabled=false"])
def test_turned_off_in_the_desktops_settings_it_shows_as_off_and_can_be_turned_on(entry, line):
    autostart.set_enabled(True)
    entry.write_text(f"{entry.read_text()}{line}\n")
    assert not autostart.is_enabled()
    autostart.set_enabled(True)
    assert autostart.is_enabled()


def test_a_link_to_the_menus_entry_is_replaced_and_not_written_through(entry, tmp_path):
    (menu := tmp_path / "menu.desktop").write_text("[Desktop Entry]\n")
    entry.parent.mkdir(parents=True)
    entry.symlink_to(menu)
    autostart.set_enabled(True)
    assert menu.read_text() == "[Desktop Entry]\n"
    assert "--hidden" in entry.read_text()


def test_a_folder_that_cannot_be_made_is_named(entry, tmp_path, monkeypatch):
    (tmp_path / "settings").touch()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    with pytest.raises(SaywellError, match="settings/autostart: Not a directory"):
        autostart.set_enabled(True)
    assert not autostart.is_enabled()


def test_on_macos_it_is_a_launch_agent(entry, tmp_path, monkeypatch):
    monkeypatch.setattr(autostart, "_entry", autostart._LaunchAgent)
    file = tmp_path / "Library/LaunchAgents" / f"{APP_ID}.plist"
    autostart.set_enabled(True)
    job = plistlib.loads(file.read_bytes())
    assert (job["ProgramArguments"], job["RunAtLoad"]) == ([PROGRAM, "--hidden"], True)
    assert autostart.is_enabled()
    file.write_bytes(file.read_bytes()[:-30])
    assert not autostart.is_enabled()
    autostart.set_enabled(False)
    assert not file.exists()
