import os
import sys
import time

import psutil
import pytest

from saywell.agent.acp.launch.program import AcpProgram
from saywell.app.system import search_path as module
from saywell.app.system.search_path import ask_the_shell, find_program, path_for, search_path
from tests.rig import needs


@pytest.fixture
def home(tmp_path, monkeypatch):
    """As the menu starts it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.setenv("SHELL", needs.program("bash", "bash"))
    monkeypatch.setattr(module, "_shell_folders", None)
    return tmp_path


def program(file, script="#!/bin/sh\n"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(script)
    file.chmod(0o755)
    return str(file)


def test_it_finds_what_the_shells_start_up_files_add_whatever_they_print_or_leave_running(home, monkeypatch):
    monkeypatch.setattr(module, "SHELL_SECONDS", 60)
    agent = program(home / ".nvm/versions/node/v22 é/bin/frita")
    (home / ".bashrc").write_text(
        "case $- in *i*) ;; *) return;; esac\n"
        "printf 'Welcome /not/this'; sleep 120 & echo $! > ~/daemon\n"
        'PATH="$HOME/.nvm/versions/node/v22 é/bin:.:$PATH"\n'
    )
    (home / ".bash_profile").write_text(". ~/.bashrc\n")
    assert find_program("frita") is None
    ask_the_shell()
    assert find_program("frita") == agent
    assert search_path().split(":")[:3] == [os.path.dirname(agent), "/usr/bin", "/bin"]  # noqa: PTH120
    psutil.Process(int((home / "daemon").read_text())).kill()


@pytest.mark.parametrize("shell", ["#!/bin/sh\nsleep 120\n", "#!/bin/sh\nexit 1\n", "no program"])
def test_a_shell_that_hangs_or_fails_costs_nothing_but_its_folders(home, monkeypatch, caplog, shell):
    monkeypatch.setattr(module, "SHELL_SECONDS", 0.2)
    monkeypatch.setenv("SHELL", program(home / "shell", shell))
    began = time.monotonic()
    ask_the_shell()
    assert search_path().startswith("/usr/bin:/bin")
    assert time.monotonic() - began < 60
    assert "The shell" in caplog.text


def test_an_app_that_macos_starts_finds_the_usual_folders_even_so(home, monkeypatch):
    agent = program(home / ".local/bin/frita")
    monkeypatch.setattr(sys, "platform", "linux")
    assert search_path() == "/usr/bin:/bin"
    monkeypatch.setattr(sys, "platform", "darwin")
    assert search_path().startswith("/usr/bin:")
    assert find_program("frita") == agent


async def test_an_agent_named_by_its_full_path_runs_on_the_node_that_it_was_installed_for(home):
    program(home / "system/node", "#!/bin/sh\nexit 18\n")
    program(home / "v22/node", "#!/bin/sh\nexit 22\n")
    agent = program(home / "v22/frita", "#!/usr/bin/env node\n")
    running = await AcpProgram.start([agent], home, {"PATH": f"{home}/system:/usr/bin:/bin"})
    assert await running.receive() is None
    assert running.fault == "exited with code 22"
    await running.close()


def test_the_order_of_the_users_path_is_otherwise_left_alone(home):
    program(home / "second/node")
    path = f"{home}/first:{home}/second"
    assert path_for(program(home / "second/frita"), path) == path
    assert path_for(program(home / "elsewhere/frita"), path) == path


def test_on_windows_it_takes_neither_npms_shell_script_nor_a_file_of_the_project(home, monkeypatch):
    program(home / "project/frita.exe")
    program(home / "npm/frita")
    batch_file = program(home / "npm/frita.cmd")
    monkeypatch.chdir(home / "project")
    monkeypatch.setattr(sys, "platform", "win32")
    for name in ("frita", "frita.cmd", str(home / "npm/frita")):
        assert find_program(name, str(home / "npm")) == batch_file
    assert find_program("frita", "") is None
