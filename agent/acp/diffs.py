"""A file's old and new text as a unified diff."""

import re
from collections.abc import Iterable
from difflib import unified_diff
from itertools import pairwise

# difflib's time grows with the lines times the places that differ. Past either limit, which is about
# a second's work, the file is shown as replaced whole.
MAX_COMPARED_LINES = 20_000
MAX_LINES_TIMES_CHANGES = 2_000_000


def diff(path: str, old_text: str | None, new_text: str) -> str:
    """`old_text` is None for a new file."""
    old, new = _lines(old_text or ""), _lines(new_text)
    path = path.replace("\n", "\\n")
    source = "/dev/null" if old_text is None else path
    lines: Iterable[str]
    if _quick_to_compare(old, new):
        lines = unified_diff(old, new, source, path)
    else:
        head = [f"--- {source}\n", f"+++ {path}\n", f"@@ -1,{len(old)} +1,{len(new)} @@\n"]
        lines = [*head, *(f"-{line}" for line in old), *(f"+{line}" for line in new)]
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)  # str.splitlines also splits at form feeds and the like


def _quick_to_compare(old: list[str], new: list[str]) -> bool:
    if not old or not new:
        return True
    changes = min(len(set(pairwise(a)) - set(pairwise(b))) for a, b in ((old, new), (new, old)))
    longest = max(len(old), len(new))
    return longest <= MAX_COMPARED_LINES and longest * changes <= MAX_LINES_TIMES_CHANGES
