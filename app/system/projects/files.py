"""Lists and reads a project's files. It runs nothing, not even git, whose settings can name programs."""

import logging
import os
import re
import stat
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from saywell.app.system.paths import expanded
from saywell.resources import read_text

log = logging.getLogger(__name__)

MOST_FILES = 200_000
MOST_BYTES = 500_000  # a longer file was written by a program

_EXCLUDES_FILE = re.compile(r'^\s*excludesfile\s*=\s*"?([^"\r\n\0]+?)"?\s*$', re.IGNORECASE | re.MULTILINE)


class _IgnoreRule(NamedTuple):
    """A line of an ignore file."""

    pattern: re.Pattern[str]
    ignores: bool  # or brings back
    folders_only: bool
    depth: int  # the length of the folder's path that it is relative to


def project_files(project: Path) -> Iterator[str]:
    """Relative paths with forward slashes, the shallowest first, and at most MOST_FILES. It blocks.

    Left out are links, what git would ignore, and the secrets and installed packages of unlisted_files.txt.
    """
    project = project.resolve()
    top, count = _with_slash(project), 0
    unlisted = _rules("", read_text("unlisted_files.txt"))
    folders = deque([(top, _rules_above(project))])
    while folders:
        folder, rules = folders.popleft()
        entries = _entries(folder)
        if "pyvenv.cfg" in entries and folder != top:
            continue
        if ".gitignore" in entries:
            rules = _rules(folder, text_of(Path(folder, ".gitignore"))) + rules
        for name, is_folder in sorted(entries.items()):
            path = folder + name
            if _is_ignored(name.lower(), is_folder, unlisted) or _is_ignored(path, is_folder, rules):
                continue
            if is_folder:
                folders.append((f"{path}/", rules))
            elif (count := count + 1) > MOST_FILES:
                return
            else:
                yield path.removeprefix(top)


def text_of(file: Path) -> str:
    """Empty for a link, a pipe, or a file that is too long or cannot be read."""
    try:
        status = file.lstat()
        if stat.S_ISREG(status.st_mode) and status.st_size <= MOST_BYTES:
            return file.read_text("utf-8-sig", "replace")
    except (OSError, ValueError) as error:
        log.debug("A project's file was not read (%s)", type(error).__name__)
    return ""


def branch_of(project: Path) -> str:
    """Empty when none is checked out."""
    top = _repository(project.resolve())
    found = top and re.fullmatch(r"ref: refs/heads/([^.\s]\S*)\s*", text_of(_git_folder(top) / "HEAD"))
    return found[1] if found else ""


def _entries(folder: str) -> dict[str, bool]:
    """Whether each is a folder. A name that cannot be shown, or is not valid Unicode, is left out."""
    try:
        with os.scandir(folder) as entries:
            return {
                entry.name: entry.is_dir()
                for entry in entries
                if entry.name.isprintable() and not _is_link(entry) and (entry.is_file() or entry.is_dir())
            }
    except OSError as error:
        log.debug("A project's folder was not listed (%s)", type(error).__name__)
        return {}


def _is_link(entry: os.DirEntry[str]) -> bool:
    tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) if os.name == "nt" else 0
    return entry.is_symlink() or tag == 0xA0000003  # a junction, which Python 3.11 has no test for


def _is_ignored(path: str, is_folder: bool, rules: list[_IgnoreRule]) -> bool:
    for pattern, ignores, folders_only, depth in rules:
        found = (is_folder or not folders_only) and pattern.search(path[depth:])
        if found and not found.lastgroup:  # with its group, it matched a folder above, which has been judged
            return ignores
    return False


def _rules_above(project: Path) -> list[_IgnoreRule]:
    """Those that hold for the project and do not lie in it, in git's order of precedence."""
    top = _repository(project) or project
    git = _git_folder(top)
    common = git / text_of(git / "commondir").strip()  # which the worktrees of a repository share
    config = Path(os.environ.get("XDG_CONFIG_HOME") or expanded("~/.config"), "git")
    # The user's own settings are often links into a folder of dotfiles.
    settings = (config / "config", expanded("~/.gitconfig"), common / "config")
    named = [name for file in settings for name in _EXCLUDES_FILE.findall(text_of(_real(file)))]
    everywhere = top / expanded(named[-1]) if named else config / "ignore"
    files = [(above, above / ".gitignore") for above in project.parents if above.is_relative_to(top)]
    files += [(top, common / "info/exclude"), (top, _real(everywhere))]
    return [rule for folder, file in files for rule in _rules(_with_slash(folder), text_of(file))]


def _rules(folder: str, text: str) -> list[_IgnoreRule]:
    """The last line first, since it wins."""
    rules = []
    for line in reversed(text.splitlines()):
        folders_only = line.rstrip().endswith("/")
        with suppress(ValueError, re.error):  # git passes over a bad pattern too
            parsed = GitIgnoreSpecPattern(line.rstrip()[:-1] if folders_only else line)
            if parsed.regex:
                rules.append(_IgnoreRule(parsed.regex, bool(parsed.include), folders_only, len(folder)))
    return rules


def _repository(project: Path) -> Path | None:
    return next((folder for folder in (project, *project.parents) if os.path.lexists(folder / ".git")), None)


def _git_folder(top: Path) -> Path:
    """In a worktree or a submodule, .git is a file that says where it is."""
    return top / (text_of(top / ".git").removeprefix("gitdir:").strip() or ".git")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _with_slash(folder: Path) -> str:
    return folder.as_posix().rstrip("/") + "/"
