"""Writes the changes to a file as a unified diff."""

import re
from collections.abc import Iterable
from difflib import unified_diff
from itertools import dropwhile, islice, pairwise

from saywell.app.conversation.changes import NO_FILE

# difflib's time grows with the lines times the places that differ. Past either limit, which is about
# a second's work, the file is shown as replaced whole.
MAX_COMPARED_LINES = 20_000
MAX_LINES_TIMES_CHANGES = 2_000_000


def diff(path: str, old_text: str | None, new_text: str | None, moved_from: str = "") -> str:
    """`old_text` is None for a new file, and `new_text` for a deleted one."""
    old, new = _lines(old_text or ""), _lines(new_text or "")
    lines: Iterable[str]
    if _quick_to_compare(old, new):
        lines = islice(unified_diff(old, new), 2, None)  # without its own names for the files
    else:
        head = hunk_head(1, len(old), 1, len(new))
        lines = [head, *(f"-{line}" for line in old), *(f"+{line}" for line in new)]
    return unified(path, lines, created=old_text is None, deleted=new_text is None, moved_from=moved_from)


def from_patch(path: str, patch: str, *, deleted: bool = False, moved_from: str = "") -> str:
    """Another program's diff of one file, with its header written anew."""
    hunks = list(dropwhile(lambda line: not line.startswith("@@ "), _lines(patch)))
    created = bool(hunks) and hunks[0].startswith("@@ -0,0 ")
    return unified(path, hunks, created=created, deleted=deleted, moved_from=moved_from)


def hunk_head(old_start: int, old_lines: int, new_start: int, new_lines: int) -> str:
    return f"@@ -{old_start},{old_lines} +{new_start},{new_lines} @@\n"


def unified(
    path: str, lines: Iterable[str], *, created: bool = False, deleted: bool = False, moved_from: str = ""
) -> str:
    """The lines of a file's hunks under its name, or nothing when it stays as it is."""
    names = moved_from or (NO_FILE if created else path), NO_FILE if deleted else path
    old, new = (name.replace("\n", "\\n") for name in names)
    hunks = "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
    return f"--- {old}\n+++ {new}\n{hunks}" if hunks or old != new else ""


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)  # str.splitlines also splits at form feeds and the like


def _quick_to_compare(old: list[str], new: list[str]) -> bool:
    if not old or not new:
        return True
    changes = min(len(set(pairwise(a)) - set(pairwise(b))) for a, b in ((old, new), (new, old)))
    longest = max(len(old), len(new))
    return longest <= MAX_COMPARED_LINES and longest * changes <= MAX_LINES_TIMES_CHANGES
