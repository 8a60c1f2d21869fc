"""Finds other programs as the user's terminal does, also when Saywell was started from a menu."""

import logging
import os
import subprocess
import sys
import tempfile
from concurrent.futures import Future
from pathlib import Path

from saywell.app.system.children import ProcessTree
from saywell.app.system.paths import expanded
from saywell.app.system.threads import in_daemon_thread

SHELL_SECONDS = 5.0  # nvm takes about one; longer, and a start-up file is waiting for an answer

# For a shell that does not answer: an app that macOS starts has hardly any PATH.
_MACOS_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin", "~/.local/bin", "~/.opencode/bin", "~/.cargo/bin")
_MARK = "saywell-path"  # start-up files may print anything

log = logging.getLogger(__name__)
_shell_folders: Future[list[str]] | None = None


def ask_the_shell() -> None:
    """Begins to learn the PATH that its start-up files build, which is where nvm, Volta and the like are."""
    global _shell_folders
    if sys.platform != "win32" and (shell := os.environ.get("SHELL")):
        _shell_folders = in_daemon_thread(lambda: _path_of(shell), "shell")


def search_path() -> str:
    """The PATH on which a program is looked for, and which it gets in order to find its own interpreter."""
    inherited = os.get_exec_path()
    folders = [each for each in (_shell_folders.result() if _shell_folders else []) if each not in inherited]
    folders += inherited
    if sys.platform == "darwin":
        folders += [str(expanded(folder)) for folder in _MACOS_FOLDERS]
    # With "." on it, a project's own file could be run in place of the interpreter.
    return os.pathsep.join(dict.fromkeys(filter(os.path.isabs, folders)))


def find_program(name: str, path: str | None = None) -> str | None:
    """Its full path. `shutil.which` would look in the current folder first on Windows, and there take the
    shell script that npm puts beside each program.
    """
    name = os.path.expanduser(name)  # noqa: PTH111 - keeps "./"
    on_path = filter(None, (search_path() if path is None else path).split(os.pathsep))
    folders = on_path if Path(name).name == name else [""]
    endings = [""]
    if sys.platform == "win32":
        runnable = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";")
        endings = endings if Path(name).suffix.lower() in runnable else [each for each in runnable if each]
    for file in (Path(folder, name + ending) for folder in folders for ending in endings):
        if os.path.isfile(file) and os.access(file, os.X_OK):  # noqa: PTH113 - Path's can raise
            return str(file.absolute())
    return None


def path_for(program: str, path: str) -> str:
    """The PATH to give it. A version manager keeps a program beside the Node that it was installed for."""
    folder = str(Path(program).parent)
    brings_node = folder not in path.split(os.pathsep) and find_program("node", folder)
    return f"{folder}{os.pathsep}{path}" if brings_node else path


def _path_of(shell: str) -> list[str]:
    as_a_terminal = ["-i", "-l"] if sys.platform == "darwin" else ["-i"]
    try:
        # Not a pipe, which an ssh-agent that it starts would hold open.
        with tempfile.TemporaryFile() as output:
            running = subprocess.Popen(
                [shell, *as_a_terminal, "-c", f"echo {_MARK}; /usr/bin/env printenv PATH"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                cwd=Path.home(),  # where no project's own settings apply
                start_new_session=True,
            )
            try:
                running.wait(SHELL_SECONDS)
            except subprocess.TimeoutExpired:
                ProcessTree(running.pid).kill()
                running.wait()
            output.seek(0)
            path = os.fsdecode(output.read()).partition(f"{_MARK}\n")[2].partition("\n")[0]
    except OSError as error:
        log.warning("The shell could not be asked for its PATH: %s", error.strerror)
        return []
    if not path:
        log.warning("The shell did not tell its PATH")
    return path.split(os.pathsep)
