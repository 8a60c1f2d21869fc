"""Paths as the user writes them, and as they stand to a project."""

import os
from pathlib import Path, PurePath


def expanded(path: str | Path) -> Path:
    """As a shell does it: a mistyped "~projects" stays as it is, where Path.expanduser would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def within(project: str, path: str) -> PurePath | None:
    """The path from the project's folder on, or None when it is not inside it."""
    whole = PurePath(os.path.normpath(PurePath(project, path)))
    inside = project and not path.startswith("~") and whole.is_relative_to(project)
    return whole.relative_to(project) if inside else None


def relative(project: str, path: str) -> str:
    """As it is shown: from the project's folder on, or else as it was written."""
    return path if ".." in path else str(within(project, path) or path)
