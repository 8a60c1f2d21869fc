"""A turn's work in plain words, for the window and the export: each call, and the files that it changed."""

import json
import re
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

# Claude Code calls such a command completed, and no later result tells how it ended.
_IN_BACKGROUND = re.compile(
    r"Command (?:running in background with ID: |did not complete .{,80} moved to the background \(ID: )"
)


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
    subject = _subject(call, [change.path for change in changes], turn.project)
    verbs = _VERBS[call.action] if subject else _USE
    if subject and call.action is ToolAction.EDIT and changes and all(change.created for change in changes):
        verbs = _CREATE
    elif subject and call.action is ToolAction.DELETE and not all(change.deleted for change in changes):
        verbs = _CHANGE
    # A command that has failed may never have begun, and agents do not always tell which.
    verb = verbs[2 if state is CallState.DONE else 1 if state is CallState.RUNNING else 0]
    first, *more = (subject.strip() or call.name)[: _SUBJECT_CHARACTERS + 1].split("\n")
    cut = "…" if more or len(first) > _SUBJECT_CHARACTERS else ""
    added, removed = sum(change.added for change in changes), sum(change.removed for change in changes)
    return CallSummary(state, verb, first[:_SUBJECT_CHARACTERS] + cut, added, removed)


def _changes(call: ToolCall) -> list[FileChange]:
    """A patch of Codex's may edit, delete and move files. Its diff leaves out a moved one's old name."""
    changes, deletes = file_changes(call.diff), call.action is ToolAction.DELETE
    in_diff = {change.path for change in changes}
    others = [path for path in call.paths if path not in in_diff] if call.action in _CHANGING else []
    return [
        *(FileChange(path, False, (), deleted=deletes and not changes) for path in others),
        *(replace(change, deleted=True) if deletes and not change.line else change for change in changes),
    ]


def _state(use: ToolUse, turn: Turn) -> CallState:
    if use.result and use.result.ok:
        goes_on = use.call.action is ToolAction.EXECUTE and _IN_BACKGROUND.match(use.result.output)
        return CallState.IN_BACKGROUND if goes_on else CallState.DONE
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
                found.setdefault(change.path, []).append(change)
    return [
        replace(
            each[-1], created=each[0].created, lines=tuple(line for change in each for line in change.lines)
        )
        for each in found.values()
    ]
