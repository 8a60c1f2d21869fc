import os
import random
import re
import subprocess

import pytest

from saywell.app.system.projects import files as lister
from saywell.app.system.projects.files import branch_of, project_files, text_of
from tests.rig import needs


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


def write(folder, *empty):
    for name in empty:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def git(folder, *arguments):
    command = [needs.program("git", "git"), "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_the_shallowest_files_come_first_up_to_the_limit(project, monkeypatch):
    write(project, "a/b/deep.py", "a/near.py", "z.py", "été notes.md")
    assert list(project_files(project)) == ["z.py", "été notes.md", "a/near.py", "a/b/deep.py"]
    monkeypatch.setattr(lister, "MOST_FILES", 1)
    assert list(project_files(project)) == ["z.py"]
    assert list(project_files(project / "gone")) == []


def test_secrets_and_installed_packages_are_left_out_though_nothing_ignores_them(project):
    write(project, ".env", "api/.ENV.local", "tls/server.key", "secrets/db.py", "credentials.json", "main.py")
    write(project, "node_modules/x/index.js", "py311/pyvenv.cfg", "py311/bin/tool.py", ".git/HEAD")
    assert list(project_files(project)) == ["main.py"]


def test_links_pipes_and_unprintable_names_are_passed_over(project):
    write(project.parent, "outside/private.py")
    write(project, "main.py", os.fsdecode(b"bad\xff.py"), "two\nlines.py")
    (project / "folder").symlink_to(project.parent / "outside")
    (project / "file.py").symlink_to(project.parent / "outside/private.py")
    (project / "loop").symlink_to(project / "loop")
    os.mkfifo(project / ".gitignore")
    (project.parent / "outside/private.py").write_text("hidden")
    assert list(project_files(project)) == ["main.py"]
    assert text_of(project / "file.py") == text_of(project / ".gitignore") == ""


@pytest.mark.parametrize(
    "saved", [b"\xef\xbb\xbf*.log\r\n", b"# caf\xe9\n*.log", b"[z-a]\n!\na\\\n*.log  \n"]
)
def test_an_ignore_file_holds_however_it_was_saved_and_with_no_repository(project, saved):
    write(project, "a.log", "a.py")
    (project / ".gitignore").write_bytes(saved)
    assert list(project_files(project)) == [".gitignore", "a.py"]


def test_what_is_ignored_is_what_git_ignores(project):
    folders = ("", "src/", "src/gen/", "docs/")
    write(project, *(folder + name for folder in folders for name in ("a.py", "b.log", "c.md")))
    git(project, "init")
    (project.parent / ".gitconfig").write_text('[core]\n\texcludesFile = "~/my ignore"\n')
    files = [project / ".gitignore", project / "src/.gitignore", project / ".git/info/exclude"]
    patterns = re.findall(
        r"\S+", "*.log !b.log gen/ /a.py src/*.md !src !gen/ **/gen/a.py c.* !*.py * !*/ src/* src/** **/"
    )
    chance = random.Random(1)
    for _ in range(60):
        for file in (*files, project.parent / "my ignore"):
            file.write_text("\n".join(chance.sample(patterns, chance.randrange(3))))
        by_git = git(project, "ls-files", "--others", "--exclude-standard").splitlines()
        assert sorted(project_files(project)) == by_git
        if inside := [path.removeprefix("src/") for path in by_git if path.startswith("src/")]:
            assert sorted(project_files(project / "src")) == inside


def test_the_branch_is_read_from_a_subfolder_and_a_worktree_and_runs_nothing(project):
    assert branch_of(project) == ""
    write(project, "src/a.py")
    git(project, "init", "-b", "fix/late-fees")
    git(project, "commit", "--allow-empty", "-m", "First")
    git(project, "worktree", "add", "../other", "-b", "refunds")
    git(project, "worktree", "add", "../detached", "--detach")
    git(project, "config", "core.fsmonitor", f"touch {project}/ran")
    folders = (project, project / "src", project.parent / "other", project.parent / "detached")
    assert [branch_of(folder) for folder in folders] == ["fix/late-fees", "fix/late-fees", "refunds", ""]
    assert list(project_files(project)) == ["src/a.py"]
    assert not (project / "ran").exists()
