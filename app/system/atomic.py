"""Writes a file whole or not at all, so that a crash or a full disk never costs the one that was there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """The new file is readable by the user alone. A link at `path` is replaced, not followed."""
    with draft_beside(path, content) as draft:
        draft.replace(path)


@contextmanager
def draft_beside(path: Path, content: bytes) -> Iterator[Path]:
    """A private file that holds `content` on disk, for the caller to rename. Otherwise it is deleted."""
    handle, name = tempfile.mkstemp(prefix=".saywell-", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        flush_to_disk(Path(name))
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def flush_to_disk(draft: Path) -> None:
    """A file or a folder, before it is renamed: a power cut could otherwise keep only the name."""
    for path in filter(Path.is_file, [draft, *draft.rglob("*")]):
        with path.open("r+b") as file:  # Windows syncs only what is open for writing
            os.fsync(file.fileno())
