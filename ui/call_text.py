"""A tool call's command, diff and arguments as lines to read, with invisible characters named. No Qt here."""

import json
import re
from collections.abc import Callable

from saywell.app.conversation.changes import FileChange, diff_lines, file_changes, from_header
from saywell.app.conversation.tools import FOLDER_KEYS, PLAN_KEYS, SHELL_REMARKS, ToolAction, ToolCall
from saywell.app.system.paths import relative
from saywell.ui.widgets.styled import StyledText, TextStyle
from saywell.ui.wording import revealed

GAP = "⋯"  # stands for the lines between two hunks

_SIGNS = {"+": TextStyle.ADDED, "-": TextStyle.REMOVED}
# The names under which agents pass what an edit's diff shows, or describe it.
_SHOWN_BY_A_DIFF = re.compile(
    r"(?:old|new)_?(?:str|string|text)|content|diff|patch_?(?:text)?|edits|changes|files|paths"
    r"|title|details|description|instruction",
    re.IGNORECASE,
)


def diff_text(diff: str, project: str, *, names: bool = True) -> list[StyledText]:
    lines: list[StyledText] = []
    old_name, previous = "", "new"
    for kind, line in diff_lines(diff) if diff else ():
        if kind == "old":
            old_name = line
        elif kind == "new":
            lines += [(TextStyle.HEADING, revealed(_heading(from_header(old_name, line), project)))] * names
        elif kind == "hunk":
            lines += [(TextStyle.MUTED, GAP)] * (previous != "new")
        elif line == " " and previous == "hunk":
            continue  # blank lines that only lead up to a change
        else:
            lines.append((_SIGNS.get(line[:1], TextStyle.MUTED), revealed(line)))
        previous = kind
    return lines


def _heading(change: FileChange, project: str) -> str:
    name = relative(project, change.path)
    if change.moved_from:
        return f"{name} (moved from {relative(project, change.moved_from)})"
    return f"{name} (new)" if change.created else f"{name} (deleted)" if change.deleted else name


def is_plain_edit(call: ToolCall) -> bool:
    """Whether its diff accounts for every file that it touches."""
    changed = {change.path for change in file_changes(call.diff)}
    return call.action is ToolAction.EDIT and bool(changed) and changed >= set(call.paths)


def beside_the_diff(call: ToolCall, project: str) -> list[StyledText]:
    """All that the call does and its diff does not show: its command, and each argument that matters."""
    if command := call.command:

        def adds_nothing(key: str, value: object) -> bool:
            in_project = key in FOLDER_KEYS and value == project
            return in_project or key in SHELL_REMARKS or (key, value) == ("command", command)

        first = "$ " + revealed(command).replace("\n", "\n  ")
        return [(TextStyle.PLAIN, first), *_fields(call, project, adds_nothing, TextStyle.HEADING)]
    if plan := call.plan:
        more = _fields(call, project, lambda key, value: key in PLAN_KEYS or not value, TextStyle.HEADING)
        return more + [
            (TextStyle.HEADING, line.lstrip("# ")) if re.match("#+ ", line) else (TextStyle.PLAIN, line)
            for line in revealed(plan).split("\n")
        ]
    if is_plain_edit(call):
        files = {change.path for change in file_changes(call.diff)}
        files |= {relative(project, path) for path in files}

        def is_shown(key: str, value: object) -> bool:
            names_a_file = isinstance(value, str) and value in files
            return names_a_file or value is False or bool(_SHOWN_BY_A_DIFF.fullmatch(key))

        return _fields(call, project, is_shown)
    return _fields(call, project)


def whole_call(call: ToolCall) -> list[StyledText]:
    """Its name and every argument, as they were written."""
    return [(TextStyle.HEADING, on_one_line(call.name)), *_fields(call, "")]


def on_one_line(text: str) -> str:
    return revealed(text).replace("\n", "⟨U+000A⟩")


def _fields(
    call: ToolCall,
    project: str,
    omit: Callable[[str, object], bool] = lambda *_: False,
    style: TextStyle = TextStyle.PLAIN,
) -> list[StyledText]:
    """One argument a line where that loses nothing, and otherwise all just as they were written."""
    try:
        pairs = json.loads(call.arguments or "{}", object_pairs_hook=tuple)  # a dict would hide repeated keys
    except (ValueError, RecursionError):
        pairs = None
    if isinstance(pairs, tuple):
        kept = [(key, value) for key, value in pairs if not omit(key, value)]
        if all(
            key.replace("-", "_").isidentifier() and isinstance(value, str | int | None)
            for key, value in kept
        ):
            return [(style, revealed(_field(key, value, project))) for key, value in kept]
    return [(style, revealed(call.arguments))]


def _field(key: str, value: object, project: str) -> str:
    text = value if isinstance(value, str) and value else json.dumps(value)
    if "\n" in text:  # further lines are marked, so that none can pass for another argument
        return f"{key}:\n│ " + text.replace("\n", "\n│ ")
    is_path = project and text.startswith(project) and re.search("path|file|dir|cwd", key, re.IGNORECASE)
    return f"{key}: {relative(project, text) if is_path else text}"
