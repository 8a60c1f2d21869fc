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


def project_file(project: str, path: str) -> Path | None:
    """The file itself, if it exists and no link leads from it out of the project."""
    if (inside := within(project, path)) is None:  # so nothing elsewhere is even looked at
        return None
    try:
        file = Path(project, inside).resolve()
        return file if file.is_relative_to(project) and file.is_file() else None
    except (OSError, ValueError, RuntimeError):  # a name that no file can have, or links in a loop
        return None
