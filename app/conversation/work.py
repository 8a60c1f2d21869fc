"""A turn's work in plain words, for the window and the export: each call, and the files that it changed."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from saywell.app.conversation.changes import FileChange, file_changes
from saywell.app.conversation.tools import ToolAction, ToolCall
from saywell.app.conversation.turns import Outcome, ToolUse, Turn
from saywell.app.system.paths import relative

_SUBJECT_CHARACTERS = 200
_CREATE = ("Create", "Creating", "Created")
_CHANGE = ("Change", "Changing", "Changed")
_USE = ("Use", "Using", "Used")
_VERBS = {
    ToolAction.READ: ("Read", "Reading", "Read"),
    ToolAction.EDIT: ("Edit", "Editing", "Edited"),
    ToolAction.DELETE: ("Delete", "Deleting", "Deleted"),
    ToolAction.MOVE: ("Move", "Moving", "Moved"),
    ToolAction.SEARCH: ("Search for", "Searching for", "Searched for"),
    ToolAction.EXECUTE: ("Run", "Running", "Ran"),
    ToolAction.FETCH: ("Fetch", "Fetching", "Fetched"),
    ToolAction.SWITCH_MODE: ("Start on", "Starting on", "Started on"),
}
_CHANGING = (ToolAction.EDIT, ToolAction.DELETE, ToolAction.MOVE)


class CallState(StrEnum):
    """Its value is what is said of the call, where the verb does not say it."""

    RUNNING = "Running"
    DONE = "Done"
    IN_BACKGROUND = "Sent to the background"
    ASKING = "Waiting for approval"
    DENIED = "Denied"
    FAILED = "Failed"
    UNFINISHED = "No result"  # its turn ended first


@dataclass(frozen=True, slots=True)
class CallSummary:
    state: CallState
    verb: str  # in the past tense only for what has happened
    subject: str  # on one line
    added: int = 0
    removed: int = 0

    @property
    def remark(self) -> str:
        return "" if self.state in (CallState.RUNNING, CallState.DONE) else self.state.value

    def __str__(self) -> str:
        words = f"{self.verb} {self.subject} {line_counts(self.added, self.removed)}".rstrip()
        return f"{words} · {self.remark}" if self.remark else words


@dataclass(frozen=True, slots=True)
class ResponseMessage:
    start: int  # in the response
    text: str


def line_counts(added: int, removed: int) -> str:
    return " ".join(f"{sign}{count:,}" for sign, count in (("+", added), ("−", removed)) if count)


def summarise(use: ToolUse, turn: Turn) -> CallSummary:
    call, state, changes = use.call, _state(use, turn), _changes(use.call)
    subject = _subject(call, _paths(changes), turn.project)
    verbs = _verbs(call, changes) if subject else _USE
    # A command that has failed may never have begun, and agents do not always tell which.
    verb = verbs[2 if state is CallState.DONE else 1 if state is CallState.RUNNING else 0]
    first, *more = (subject.strip() or call.name)[: _SUBJECT_CHARACTERS + 1].split("\n")
    cut = "…" if more or len(first) > _SUBJECT_CHARACTERS else ""
    added, removed = sum(change.added for change in changes), sum(change.removed for change in changes)
    return CallSummary(state, verb, first[:_SUBJECT_CHARACTERS] + cut, added, removed)


def _verbs(call: ToolCall, changes: list[FileChange]) -> tuple[str, str, str]:
    """A patch may edit, delete and move files at once, and its verb must hold for all of them."""
    match call.action:
        case ToolAction.EDIT if changes and all(change.created for change in changes):
            return _CREATE
        case ToolAction.DELETE if not all(change.deleted for change in changes):
            return _CHANGE
        case ToolAction.MOVE if call.diff and not all(change.moved_from for change in changes):
            return _CHANGE
    return _VERBS[call.action]


def _changes(call: ToolCall) -> list[FileChange]:
    """Those in its diff, and its other paths."""
    changes = file_changes(call.diff)
    # Not every diff names what is deleted. Then it is each file that has no text left.
    deletes = call.action is ToolAction.DELETE and not any(change.deleted for change in changes)
    in_diff = set(_paths(changes))
    others = [path for path in call.paths if path not in in_diff] if call.action in _CHANGING else []
    return [
        *(FileChange(path, False, (), deleted=deletes and not changes) for path in others),
        *(replace(change, deleted=True) if deletes and not change.line else change for change in changes),
    ]


def _paths(changes: list[FileChange]) -> list[str]:
    return [path for change in changes for path in (change.moved_from, change.path) if path]


def _state(use: ToolUse, turn: Turn) -> CallState:
    if use.result and use.result.ok:
        return CallState.IN_BACKGROUND if use.result.in_background else CallState.DONE
    if (use.result and use.result.denied) or (use.decision and use.decision.denies):
        return CallState.DENIED
    if use.result:
        return CallState.FAILED
    if turn.outcome is not Outcome.RUNNING:
        return CallState.UNFINISHED
    return CallState.ASKING if use.asking else CallState.RUNNING


def _subject(call: ToolCall, changed: list[str], project: str) -> str:
    """What the action is done to, or nothing when the call does not tell."""
    if call.action is ToolAction.EXECUTE:
        return call.command
    if call.action is ToolAction.SWITCH_MODE:
        return "the plan" if call.plan else ""
    if call.action in (ToolAction.SEARCH, ToolAction.FETCH):
        with suppress(ValueError, RecursionError):
            match json.loads(call.arguments):
                case {"pattern": str(sought)} | {"url": str(sought)} | {"query": str(sought)}:
                    return sought
        return ""
    paths = list(dict.fromkeys(changed or call.paths)) if call.action in _VERBS else []
    return f"{len(paths):,} files" if len(paths) > 2 else ", ".join(relative(project, path) for path in paths)


def message_before(turn: Turn, call: int) -> ResponseMessage:
    """What the agent wrote between its nth call, from 0, and the one before."""
    start = turn.tools[call - 1].position if call else 0
    written = turn.response[start : turn.tools[call].position if call < len(turn.tools) else None]
    text = written.lstrip("\r\n")
    return ResponseMessage(start + len(written) - len(text), text)


def final_message(turn: Turn) -> ResponseMessage:
    return message_before(turn, len(turn.tools))


def changed_files(turn: Turn) -> list[FileChange]:
    """One for each file, however often it was edited. What a command has changed is not known."""
    found: dict[str, list[FileChange]] = {}
    for use in turn.tools:
        if use.result and use.result.ok:
            for change in _changes(use.call):
                if change.moved_from in found:
                    found[change.path] = found.pop(change.moved_from)
                found.setdefault(change.path, []).append(change)
    return [_combined(changes) for changes in found.values()]


def _combined(changes: list[FileChange]) -> FileChange:
    first, last = changes[0], changes[-1]
    old_name = first.moved_from or first.path
    return replace(
        last,
        created=first.created,
        moved_from="" if first.created or old_name == last.path else old_name,
        lines=tuple(line for change in changes for line in change.lines),
    )
