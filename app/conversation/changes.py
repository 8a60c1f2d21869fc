"""What a unified diff does to each file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

NO_FILE = "/dev/null"  # the old name of a new file, and the new name of a deleted one

_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


@dataclass(frozen=True, slots=True)
class FileChange:
    path: str
    created: bool
    lines: tuple[str, ...]  # those that come and go, in order, each after its + or -
    line: int = 1  # of the new text, where it first differs; 0 when no text is left
    deleted: bool = False
    moved_from: str = ""

    @property
    def added(self) -> int:
        return sum(line[0] == "+" for line in self.lines)

    @property
    def removed(self) -> int:
        return len(self.lines) - self.added


def diff_lines(diff: str) -> Iterator[tuple[Literal["old", "new", "hunk", "line", "other"], str]]:
    """Each line with what it is. A hunk's are counted off, so that none can pass for another file's name."""
    left = 0
    for line in diff.removesuffix("\n").split("\n"):
        if left > 0:
            left -= {"+": 1, "-": 1, "\\": 0}.get(line[:1], 2)
            yield "line", line
        elif hunk := _HUNK.match(line):
            left = int(hunk[1] or 1) + int(hunk[3] or 1)
            yield "hunk", line
        elif line.startswith(("--- ", "+++ ")):
            yield "old" if line[0] == "-" else "new", line[4:]
        else:
            yield "other", line


def file_changes(diff: str) -> list[FileChange]:
    files: list[tuple[FileChange, list[str]]] = []
    old_path, number = "", 1
    for kind, line in diff_lines(diff):
        if kind == "old":
            old_path = line
        elif kind == "new":
            files.append((from_header(old_path, line), []))
        elif kind == "hunk" and (hunk := _HUNK.match(line)):
            number = int(hunk[2])
        elif kind == "line" and files:
            change, lines = files[-1]
            if not line.startswith(("+", "-")):
                number += 1
                continue
            if not lines:
                files[-1] = replace(change, line=number), lines
            lines.append(line)
    return [replace(change, lines=tuple(lines)) for change, lines in files]


def from_header(old: str, new: str) -> FileChange:
    """What the two names above a file's hunks say of it."""
    if old == NO_FILE:
        return FileChange(new, True, ())
    if new == NO_FILE:
        return FileChange(old, False, (), deleted=True)
    return FileChange(new, False, (), moved_from=old if old != new else "")
