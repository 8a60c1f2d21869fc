"""What a unified diff does to each file."""

import re
from dataclasses import dataclass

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


def file_changes(diff: str) -> list[FileChange]:
    """A hunk's lines are counted off, so that none of them can pass for another file's name."""
    files: list[tuple[str, bool, list[str]]] = []
    old_path, left = "", 0
    for line in diff.split("\n"):
        if left > 0 and files:
            left -= {"+": 1, "-": 1, "\\": 0}.get(line[:1], 2)
            if line.startswith(("+", "-")):
                files[-1][2].append(line)
        elif hunk := _HUNK.match(line):
            left = int(hunk[1] or 1) + int(hunk[2] or 1)
        elif line.startswith("--- "):
            old_path = line[4:]
        elif line.startswith("+++ "):
            files.append((line[4:], old_path == "/dev/null", []))
    return [FileChange(path, created, tuple(lines)) for path, created, lines in files]
