"""Opens a project's file in the user's editor. The system's opener is never used, since it may run a file."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from saywell.app.system.children import NO_CONSOLE
from saywell.app.system.errors import SaywellError
from saywell.app.system.paths import project_file
from saywell.app.system.search_path import find_program
from saywell.app.system.threads import in_daemon_thread

# Editors with a window of their own, in the order in which they are looked for.
_ARGUMENTS = {
    **dict.fromkeys(("code", "cursor", "codium", "windsurf"), "--goto {file}:{line}"),
    **dict.fromkeys(("zeditor", "zed", "subl"), "{file}:{line}"),
    **dict.fromkeys(("pycharm", "idea", "kate"), "--line {line} {file}"),
    **dict.fromkeys(("gvim", "gnome-text-editor", "gedit"), "+{line} {file}"),
    "mousepad": "--line={line} {file}",
}
_OF_THE_SYSTEM = {"darwin": "open -t {file}", "win32": "notepad {file}"}
_OPENERS = {"xdg-open", "gio", "kde-open", "exo-open", "open", "start", "explorer", "wslview"}
_PLACEHOLDER = re.compile(r"\{(file|line)\}")
_WORKSPACES = (".code-workspace", ".ipr")  # an editor loads these, with their tasks, and does not show them
_READ_BY_CMD = re.compile(r'[%!^&|<>"()]')  # which runs a batch file, whatever the quoting
_HOW_TO_SET = 'Set the editor in Settings, as in "code" or "kitty nvim +{line} {file}".'


def open_in_editor(editor: str, project: str, path: str, line: int) -> None:
    """An empty `editor` is whichever is found."""
    file = project_file(project, path)
    if file is None:
        raise SaywellError(f"{path} was not opened: it is gone, or is not a file inside the project.")
    program, *arguments = _command(editor or _found())
    is_batch_file = program.lower().endswith((".cmd", ".bat"))
    if file.suffix.lower() in _WORKSPACES or (is_batch_file and _READ_BY_CMD.search(str(file))):
        raise SaywellError(f"{path} was not opened, since the editor might run something because of it.")
    values = {"file": str(file), "line": str(max(1, line))}  # an absolute path cannot pass for an option
    try:
        running = subprocess.Popen(
            [program, *(_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # it outlives Saywell
            creationflags=NO_CONSOLE,  # VS Code's command is a batch file
        )
    except OSError as error:
        raise SaywellError(f"The editor {program} did not start: {error.strerror}. {_HOW_TO_SET}") from error
    in_daemon_thread(running.wait, "editor")


def _found() -> str:
    """The one in VISUAL or EDITOR if it has a window, or else the first that is installed."""
    chosen = [Path(os.environ.get(name, "").partition(" ")[0]).name for name in ("VISUAL", "EDITOR")]
    for name in (*chosen, *_ARGUMENTS):
        program = find_program(name) if name in _ARGUMENTS else None
        if program and Path(program).parent.name != "sbin":  # where zed is a daemon of ZFS
            return name
    if sys.platform not in _OF_THE_SYSTEM:
        raise SaywellError(f"No editor was found. {_HOW_TO_SET}")
    return _OF_THE_SYSTEM[sys.platform]


def _command(editor: str) -> list[str]:
    try:
        name, *arguments = shlex.split(editor.replace("\\", "\\\\") if sys.platform == "win32" else editor)
    except ValueError as error:
        raise SaywellError(f"The editor's command cannot be read: {error}. {_HOW_TO_SET}") from error
    known_as = Path(name).stem.lower()
    if not any("{file}" in word for word in arguments):
        arguments += _ARGUMENTS.get(known_as, "{file}").split()
    in_a_script = any("{file}" in word and " " in word for word in arguments)
    if in_a_script or (known_as in _OPENERS and not {"-t", "-e", "-a"} & set(arguments)):
        raise SaywellError(f"The editor's command could run the file, or its name. {_HOW_TO_SET}")
    program = find_program(name)
    if program is None:
        raise SaywellError(f"The editor {name} was not found. {_HOW_TO_SET}")
    return [program, *arguments]
