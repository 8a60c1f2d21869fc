"""One tool call, put together from the updates that each tell a part of it."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from acp.schema import (
    ContentToolCallContent,
    FileEditToolCallContent,
    PermissionOption,
    TextContentBlock,
    ToolCallProgress,
    ToolCallStart,
    ToolCallUpdate,
)

from saywell.agent.acp.redaction import Redactor
from saywell.agent.diffs import diff
from saywell.app.conversation.tools import ToolAction, ToolCall, ToolResult, Verdict
from saywell.app.system.text import storable, tool_output

MAX_NAME_CHARS = 64  # what models allow for a tool's name

DENIED = "You denied this call, so it was not run."
NO_SINGLE_APPROVAL = "The agent offered no way to allow this call just once, so it was not run."

_TOOL_NAME = re.compile(rf"[A-Za-z][\w-]{{,{MAX_NAME_CHARS - 1}}}")
_OPTION_KINDS = {
    Verdict.APPROVED: ("allow_once",),
    Verdict.ALWAYS: ("allow_always", "allow_once"),
    Verdict.DENIED: ("reject_once", "reject_always"),
}
# The protocol has no field for an option's scope, so its id and its label must tell.
_COVERS_MORE = re.compile(
    r"server|prefix|starts? with|every|bypass|\b(?:all|any)\b(?! future)", re.IGNORECASE
)
_LASTS_LONGER = re.compile(r"future|save|permanent|persist|forever", re.IGNORECASE)
_NAMED = re.compile(r'"[^"]*"|`[^`]*`')  # a tool or a command, in the label

CallUpdate = ToolCallStart | ToolCallProgress | ToolCallUpdate


class AcpToolCall:
    def __init__(self, call_id: str, first: CallUpdate) -> None:
        self.id = storable(call_id)
        self.status = "pending"
        # A title is anything from a tool's name to a whole command, and the name comes first if at all.
        self._name = first.title if _TOOL_NAME.fullmatch(first.title or "") else None
        self._kind = "other"
        self._input: dict[str, Any] = {}
        self._hints: dict[str, Any] = {}  # all that some agents tell of the arguments
        self._asked: dict[str, Any] = {}
        self._diff = ""
        self._paths: tuple[str, ...] = ()
        self._output = ""

    @property
    def open(self) -> bool:
        return self.status in ("pending", "in_progress")

    def update(self, update: CallUpdate) -> None:
        self.status = update.status or self.status
        self._name = update.name or _claude_tool(update) or self._name
        self._kind = update.kind or self._kind
        self._input = _fields(update.raw_input) or self._input
        if self.open or not self._hints:  # the title of a finished call describes its outcome
            self._hints |= _hints(update)
        self._diff = _diff(update) or self._diff
        self._paths = tuple(_resolved(location.path) for location in update.locations or ()) or self._paths
        self._output = _text(update) or _written(update.raw_output) or self._output

    def ask(self, request: ToolCallUpdate) -> None:
        """A permission request may tell less than is known already, or more. All of it is kept."""
        self.update(request.model_copy(update={"status": "pending", "raw_input": None}))
        self._asked = _fields(request.raw_input)
        told = json.dumps([self._name, self._input, self._asked])
        for name, hint in (self._hints | {"details": _text(request)}).items():
            if any(
                json.dumps(part)[1:-1] not in told for part in (hint if isinstance(hint, list) else [hint])
            ):
                self._asked.setdefault(name, hint)

    def refuse(self, reason: str) -> None:
        self.status, self._output = "failed", reason

    def option(self, verdict: Verdict, options: Sequence[PermissionOption]) -> PermissionOption | None:
        if verdict is Verdict.ALWAYS and self._kind == "switch_mode":
            verdict = Verdict.APPROVED  # there, "always" picks a mode in which no tool asks any more
        narrowest_first = sorted(options, key=_scope)
        return next((o for kind in _OPTION_KINDS[verdict] for o in narrowest_first if o.kind == kind), None)

    def event(self) -> ToolCall:
        name = self._name or ("tool" if self._kind == "other" else self._kind.replace("_", " "))
        hints = {key: hint for key, hint in self._hints.items() if hint != name}
        arguments = json.dumps(self._input | self._asked or hints, ensure_ascii=False)
        return ToolCall(
            self.id,
            storable(name[:MAX_NAME_CHARS]),
            storable(arguments),
            self._diff,
            ToolAction(self._kind),
            self._paths,
        )

    def result(self, redactor: Redactor) -> ToolResult:
        return ToolResult(self.id, self.status == "completed", tool_output(redactor.redact(self._output)))


def _scope(option: PermissionOption) -> tuple[bool, bool]:
    words = f"{re.sub('[_-]', ' ', option.option_id)} {_NAMED.sub('', option.name)}"
    return bool(_COVERS_MORE.search(words)), bool(_LASTS_LONGER.search(words))


def _claude_tool(update: CallUpdate) -> str | None:
    match update.field_meta:
        case {"claudeCode": {"toolName": str(name)}}:
            return name
    return None


def _fields(raw_input: object) -> dict[str, Any]:
    if isinstance(raw_input, dict):
        return dict(raw_input)
    return {"input": raw_input} if raw_input else {}


def _hints(update: CallUpdate) -> dict[str, Any]:
    hints = {"title": update.title, "paths": [location.path for location in update.locations or ()]}
    return {name: hint for name, hint in hints.items() if hint}


def _resolved(path: str) -> str:
    """A link inside the project may lead out of it."""
    path = storable(path)
    return os.path.realpath(path) if Path(path).is_absolute() and "\0" not in path else path


def _diff(update: CallUpdate) -> str:
    edits = (part for part in update.content or () if isinstance(part, FileEditToolCallContent))
    return storable("".join(diff(_resolved(edit.path), edit.old_text, edit.new_text) for edit in edits))


def _text(update: CallUpdate) -> str:
    blocks = (part.content for part in update.content or () if isinstance(part, ContentToolCallContent))
    return "\n".join(block.text for block in blocks if isinstance(block, TextContentBlock))


def _written(raw_output: object) -> str:
    if not raw_output:
        return ""
    return raw_output if isinstance(raw_output, str) else json.dumps(raw_output, ensure_ascii=False)
