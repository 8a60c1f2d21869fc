"""The changes to files in a call, as a diff. An agent's own account may understate them."""

import asyncio
import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from saywell.agent.diffs import diff
from saywell.app.system.text import storable

MAX_FILE_BYTES = 8 * 2**20  # of a file that is read to show what an edit does to it


@dataclass(frozen=True, slots=True)
class Edit:
    path: str
    old: str | None  # None for a new file; else all of the file, or only a part
    new: str
    deletes: bool = False
    moved_from: str = ""


def resolved(path: str, folder: Path) -> str:
    """A link inside the project may lead out of it."""
    path = storable(path)
    return path if "\0" in path or path.startswith("~") else os.path.realpath(folder / path)


def as_diff(edits: Sequence[Edit]) -> str:
    each = (diff(edit.path, edit.old, None if edit.deletes else edit.new, edit.moved_from) for edit in edits)
    return storable("".join(each))


async def diff_against_disk(edits: Sequence[Edit], *, everywhere: bool) -> str:
    """Of each file whole. The edits must not have been made yet.

    Claude Code calls every file that it overwrites new, and shows one of the places that it replaces
    `everywhere`. Where such a file cannot be read there is no diff, rather than a false one.
    """
    return await asyncio.to_thread(lambda: as_diff(_whole_files(edits, everywhere=everywhere)))


def _whole_files(edits: Sequence[Edit], *, everywhere: bool) -> list[Edit]:
    whole: list[Edit] = []
    for path, group in groupby(edits, lambda edit: edit.path):
        parts = list(group)
        try:
            whole += _applied(parts, _read(parts[0].moved_from or path), everywhere=everywhere)
        except FileNotFoundError:  # OpenCode calls a new file an empty one
            whole += [replace(part, old=part.old or None) for part in parts]
        except (OSError, ValueError):
            if everywhere or any(part.old is None for part in parts):
                return []
            whole += parts
    return whole


def _read(path: str) -> str:
    about = Path(path).stat()
    if not stat.S_ISREG(about.st_mode) or about.st_size > MAX_FILE_BYTES:
        raise ValueError("not a file of text")
    return Path(path).read_bytes().decode()


def _applied(parts: list[Edit], before: str, *, everywhere: bool) -> list[Edit]:
    after = before
    for part in parts:
        if part.old is None:
            after = part.new
        elif part.old and (after.count(part.old) == 1 or (everywhere and part.old in after)):
            after = after.replace(part.old, part.new)
        else:
            raise ValueError("the place is not certain")
    return [replace(parts[-1], old=before, new=after)]
