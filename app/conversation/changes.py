"""What a unified diff does to each file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")


@dataclass(frozen=True, slots=True)
class FileChange:
    path: str
    created: bool
    lines: tuple[str, ...]  # those that come and go, in order, each after its + or -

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
            left = int(hunk[1] or 1) + int(hunk[2] or 1)
            yield "hunk", line
        elif line.startswith(("--- ", "+++ ")):
            yield "old" if line[0] == "-" else "new", line[4:]
        else:
            yield "other", line


def file_changes(diff: str) -> list[FileChange]:
    files: list[tuple[str, bool, list[str]]] = []
    old_path = ""
    for kind, line in diff_lines(diff):
        if kind == "old":
            old_path = line
        elif kind == "new":
            files.append((line, old_path == "/dev/null", []))
        elif kind == "line" and files and line.startswith(("+", "-")):
            files[-1][2].append(line)
    return [FileChange(path, created, tuple(lines)) for path, created, lines in files]
