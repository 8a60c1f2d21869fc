"""Changes to files, in words."""

import re
from collections.abc import Sequence

from saywell.app.conversation.changes import FileChange
from saywell.app.speech.phrases import phrase
from saywell.app.system.paths import within

MOST_FILES = 5  # to be named in one go
_MOST_LINES = 40  # some two minutes of listening
_LONGEST_LINE = 200


def sized(change: FileChange, project: str, language: str) -> str:
    """The file, and how many lines come and go."""
    counts = {"lines_added": change.added, "lines_removed": change.removed}
    lines = ", ".join(phrase(name, language, count=count) for name, count in counts.items() if count)
    file = file_name(change.path, project, language)
    if change.moved_from:
        file = phrase("file_moved", language, old=file_name(change.moved_from, project, language), new=file)
    if not lines:
        return phrase("file_empty", language, file=file) if change.created else f"{file}."
    return phrase("file_created" if change.created else "file_changed", language, file=file, lines=lines)


def file_name(path: str, project: str, language: str) -> str:
    """With its folders inside the project, which the voice would otherwise leave out."""
    parts = re.split(r"[/\\]", str(within(project, path) or path))
    return phrase("in_path", language).join(_as_code(part) for part in parts if part.strip())


def changed_lines(changes: Sequence[FileChange], project: str, language: str) -> str:
    said = []
    for change in changes:
        said += [f"{file_name(change.path, project, language)}."] * (len(changes) > 1)
        for line in change.lines:
            if code := line[1:].strip():
                rest = phrase("line_goes_on", language) * (len(code) > _LONGEST_LINE)
                name = "line_added" if line[0] == "+" else "line_removed"
                said.append(f"{phrase(name, language)} {_as_code(code[:_LONGEST_LINE])} {rest}")
    more = [phrase("more_lines", language, count=len(said) - _MOST_LINES)] * (len(said) > _MOST_LINES)
    return "\n\n".join(said[:_MOST_LINES] + more) or phrase("only_blank_lines", language)


def _as_code(text: str) -> str:
    """So that nothing in it is taken for Markdown."""
    return f"`{' '.join(text.replace('`', ' ').split())}`"
