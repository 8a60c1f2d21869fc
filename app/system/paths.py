"""Expands the ~ in a path that the user wrote."""

import os
from pathlib import Path


def expanded(path: str | Path) -> Path:
    """As a shell does it: a mistyped "~projects" stays as it is, where Path.expanduser would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
