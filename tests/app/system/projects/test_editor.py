import pytest

from saywell.app.system.errors import SaywellError
from saywell.app.system.projects.editor import open_in_editor
from tests.rig.app import until

NAME = "-a b; $(touch x) {line}.py"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for variable in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(variable, raising=False)
    (folder := tmp_path / "shop").mkdir()
    for file in (folder / NAME, folder / "a.code-workspace", tmp_path / "secret"):
        file.write_text("")
    (folder / "out").symlink_to(tmp_path)
    (folder / "loop").symlink_to(folder / "loop")
    for name in ("code", "kate", "vim", "code.cmd", "xdg-open"):
        (tmp_path / name).write_text('#!/bin/sh\nprintf "%s\\n" "${0##*/}" "$@" >"${0%/*}/ran"\n')
        (tmp_path / name).chmod(0o700)
    return folder


@pytest.mark.parametrize(
    ("setting", "variable", "command"),
    [
        ("", "vim", ["code", "--goto", "{}:3"]),
        ("", "/opt/kate --block", ["kate", "--line", "3", "{}"]),
        ("code -r", "kate", ["code", "-r", "--goto", "{}:3"]),
        ("vim +{line} {file}", "", ["vim", "+3", "{}"]),
    ],
)
def test_the_editor_gets_the_file_and_its_line_as_plain_arguments(
    project, monkeypatch, setting, variable, command
):
    monkeypatch.setenv("EDITOR", variable)
    open_in_editor(setting, str(project), NAME, 3)
    ran = project.parent / "ran"
    assert until(lambda: ran.exists() and ran.read_text(), "the editor").splitlines() == [
        word.format(project / NAME) for word in command
    ]


@pytest.mark.parametrize(
    "path", ["../secret", "out/secret", "~/x", "gone.py", ".", "loop", "a\0b", "x" * 9000], ids=range(8)
)
def test_only_a_file_inside_the_project_is_opened(project, path):
    with pytest.raises(SaywellError, match="not a file inside the project"):
        open_in_editor("", str(project), path, 1)


@pytest.mark.parametrize(
    ("setting", "path", "message"),
    [
        ("xdg-open", NAME, "could run the file"),
        ("vim -c 'edit {file}'", NAME, "could run the file"),
        ("code.cmd", NAME, "might run something"),
        ("code", "a.code-workspace", "might run something"),
        ("nano", NAME, "was not found"),
        ("code 'x", NAME, "cannot be read"),
    ],
)
def test_a_command_that_cannot_work_or_could_run_something_is_refused(project, setting, path, message):
    with pytest.raises(SaywellError, match=message):
        open_in_editor(setting, str(project), path, 1)


def test_with_no_editor_the_file_goes_to_no_other_program(project):
    for name in ("code", "kate"):
        (project.parent / name).unlink()
    with pytest.raises(SaywellError, match="No editor was found"):
        open_in_editor("", str(project), NAME, 1)
