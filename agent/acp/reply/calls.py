"""One tool call, put together from the updates that each tell a part of it."""

import asyncio
import json
import re
from collections.abc import Sequence
from itertools import pairwise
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

from saywell.agent import edits
from saywell.agent.acp.redaction import Redactor
from saywell.agent.acp.reply import extensions, plans
from saywell.agent.acp.reply.printed import Printed
from saywell.agent.calls import plan_of, tells_of_background, tells_of_denial
from saywell.agent.tools.spec import MAX_NAME_CHARS
from saywell.app.conversation.tools import Plan, ToolAction, ToolCall, ToolResult, Verdict
from saywell.app.system.text import storable, tool_output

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
_HUNK_START = re.compile(r"^(@@ -\S+ \+)([1-9]\d*)", re.MULTILINE)
_FENCED = re.compile(r"(`{3,}+)\w*\n(.*)\n\1", re.DOTALL)
# A bracket in the folder or the description could move the line between the two, so then it is not read.
_GEMINI_DETAILS = re.compile(
    r"\[(?:current working directory|in) (?P<cwd>[^\]]*)\]"
    r"(?: \((?P<description>[^\]]*)\))?(?P<background> \[background\])?"
)

CallUpdate = ToolCallStart | ToolCallProgress | ToolCallUpdate


class AcpToolCall:
    def __init__(self, call_id: str, first: CallUpdate, redactor: Redactor, folder: Path) -> None:
        self.id = storable(call_id)
        self.status = "pending"
        self._redactor, self._folder = redactor, folder
        # A title is anything from a tool's name to a whole command, and the name comes first if at all.
        named = _TOOL_NAME.fullmatch(first.title or "") and first.title != _input(first).get("command")
        self._name = first.title if named else None
        self._mcp_tool = ""
        self._kind = "other"
        self._plan_file = plans.gemini_plan_file(first.tool_call_id, first.title)
        self._input: dict[str, Any] = {}
        self._hints: dict[str, Any] = {}  # all that some agents tell of the arguments
        self._asked: dict[str, Any] | None = None
        self._edits: list[edits.Edit] = []
        self._diff = ""
        self._compared = False  # the diff is of the files as they were, so no later account is better
        self._paths: tuple[str, ...] = ()
        self._printed = Printed(redactor)
        self._output = ""
        self._exit_code: int | None = None
        self._has_terminal = extensions.starts_terminal(first.field_meta)
        self._outlives_turn = False

    @property
    def open(self) -> bool:
        return self.status in ("pending", "in_progress")

    @property
    def sets_plan(self) -> bool:
        """OpenCode has a tool for it. One that it asks about is shown as any other."""
        return self._name == "todowrite" and self._asked is None

    @property
    def _action(self) -> ToolAction:
        """Codex calls every patch an edit."""
        if any(edit.deletes for edit in self._edits):
            return ToolAction.DELETE
        return ToolAction.MOVE if any(edit.moved_from for edit in self._edits) else ToolAction(self._kind)

    def update(self, update: CallUpdate) -> str:
        """Returns what the call has printed since the last one."""
        self.status = update.status or self.status
        if self.status == "completed" and extensions.was_killed(update.raw_output):
            self.status = "failed"
        if (code := extensions.exit_code(update.field_meta, update.raw_output)) is not None:
            self._exit_code = code
        self._mcp_tool = _mcp_tool(update) or self._mcp_tool
        self._name = update.name or _claude_tool(update) or self._name
        self._kind = "other" if self._mcp_tool else update.kind or self._kind  # Codex calls these commands
        self._kind = "switch_mode" if self._plan_file else self._kind
        self._input = _input(update) or self._input
        if self.open or not self._hints:  # the title of a finished call describes its outcome
            self._hints |= _hints(update)
        if not self._compared and (found := _edits(update, self._folder)):
            self._edits, self._diff = found, _placed_diff(found, update)
        places = update.locations or ()
        self._paths = tuple(edits.resolved(place.path, self._folder) for place in places) or self._paths
        text = "" if _gemini_command(update) else _text(update)
        printed = self._printed.add(extensions.printed(update.field_meta))
        if self.status == "in_progress" and self._kind == "execute" and text:  # OpenCode, with all so far
            return self._printed.grown_to(text)
        self._output = text or ("" if self._printed else _written(update.raw_output)) or self._output
        return printed

    def ask(self, request: ToolCallUpdate) -> None:
        """A permission request may tell less than is known already, or more. All of it is kept."""
        output = self._output
        self.update(request.model_copy(update={"status": "pending", "raw_input": None}))
        self._asked, self._output = _input(request), output
        hints = {"details": "" if _gemini_command(request) else _text(request)}
        # A command's title and paths are only what the agent has read from it.
        if not self.event().command:
            hints = self._hints | hints
        # Claude Code and Codex title an MCP tool's call with its server and its name.
        named = (self._mcp_tool or self._name or "").replace("__", ": ")
        told = json.dumps([self._name, named, self._input, self._asked])
        for name, hint in hints.items():
            if any(
                json.dumps(part)[1:-1] not in told for part in (hint if isinstance(hint, list) else [hint])
            ):
                self._asked.setdefault(name, hint)

    async def compare_with_disk(self) -> None:
        """While it is asked about, and so has not run."""
        if self._edits:
            self._compared = True
            everywhere = (self._input | (self._asked or {})).get("replace_all") is True
            self._diff = await edits.diff_against_disk(self._edits, everywhere=everywhere)

    async def complete_plan(self, options: Sequence[PermissionOption]) -> None:
        """What approving would allow beyond the plan is one more argument, and so it needs a look."""
        once = self.option(Verdict.APPROVED, options)
        self._asked = asked = self._asked or {}
        if self._kind == "switch_mode" and once and plans.widens(once):
            asked["approving_means"] = once.name
        if self._plan_file and (plan := await asyncio.to_thread(plans.read_plan, self._plan_file)):
            asked["plan"] = plan

    def refuse(self, reason: str) -> None:
        self.status, self._output = "failed", reason

    def turn_ended(self) -> None:
        """Codex leaves a slow command running."""
        if self._has_terminal and self.status == "in_progress":
            self.status, self._outlives_turn = "completed", True

    def option(self, verdict: Verdict, options: Sequence[PermissionOption]) -> PermissionOption | None:
        switches = self._kind == "switch_mode"  # there, each option picks a mode
        narrowest_first = sorted(
            options, key=lambda option: (switches and plans.widens(option), _scope(option))
        )
        return next((o for kind in _OPTION_KINDS[verdict] for o in narrowest_first if o.kind == kind), None)

    def event(self) -> ToolCall:
        given = self._input | (self._asked or {})
        kind = "shell" if self._kind == "execute" and "command" in given else self._kind.replace("_", " ")
        name = self._mcp_tool or self._name or ("tool" if self._kind == "other" else kind)
        hints = {key: hint for key, hint in self._hints.items() if hint != name}
        return ToolCall(
            self.id,
            storable(name[:MAX_NAME_CHARS]),
            storable(json.dumps(given or hints, ensure_ascii=False)),
            self._diff,
            self._action,
            self._paths,
        )

    def result(self) -> ToolResult:
        output = tool_output(self._redactor.redact(_unfenced(self._output))) or str(self._printed)
        ok = self.status == "completed" and not self._exit_code  # to OpenCode, every command has completed
        denied = not ok and self._exit_code is None and tells_of_denial(output)
        goes_on = self._outlives_turn or (self._kind == "execute" and tells_of_background(output))
        return ToolResult(self.id, ok, output, denied, ok and goes_on)

    def plan(self) -> Plan:
        return plan_of(self._input.get("todos"), "content")


def _edits(update: CallUpdate, folder: Path) -> list[edits.Edit]:
    """Codex gives a moved file's old name only as a location, just before the new one."""
    parts = [part for part in update.content or () if isinstance(part, FileEditToolCallContent)]
    edited, places = {part.path for part in parts}, (place.path for place in update.locations or ())
    old_names = {new: edits.resolved(old, folder) for old, new in pairwise(places) if old not in edited}
    found = []
    for part in parts:
        path, kind = edits.resolved(part.path, folder), (part.field_meta or {}).get("kind")
        moved_from = old_names.get(part.path, "") if kind == "update" else ""
        found.append(edits.Edit(path, part.old_text, part.new_text, kind == "delete", moved_from))
    return found


def _placed_diff(found: Sequence[edits.Edit], update: CallUpdate) -> str:
    """Claude Code sends each hunk as if it were the whole file, and its first line as a location."""
    places = update.locations or ()
    if not _claude_tool(update) or len(places) != len(found):
        return edits.as_diff(found)
    return "".join(
        _moved_down(edits.as_diff([edit]), (place.line or 1) - 1)
        for edit, place in zip(found, places, strict=True)
    )


def _moved_down(diff: str, lines: int) -> str:
    return _HUNK_START.sub(lambda start: f"{start[1]}{int(start[2]) + lines}", diff)


def _scope(option: PermissionOption) -> tuple[bool, bool]:
    words = f"{re.sub('[_-]', ' ', option.option_id)} {_NAMED.sub('', option.name)}"
    return bool(_COVERS_MORE.search(words)), bool(_LASTS_LONGER.search(words))


def _claude_tool(update: CallUpdate) -> str | None:
    match update.field_meta:
        case {"claudeCode": {"toolName": str(name)}}:
            return name
    return None


def _mcp_tool(update: CallUpdate) -> str:
    """Codex and Gemini CLI name the server and the tool apart."""
    match update.raw_input, update.field_meta:
        case {"server": str(server), "tool": str(tool)}, _ if update.title == f"{server}: {tool}":
            return f"{server}__{tool}"
        case _, {"gemini-cli": {"mcp": {"server_name": str(server), "tool_name": str(tool)}}}:
            return f"{server}__{tool}"
    return ""


def _input(update: CallUpdate) -> dict[str, Any]:
    match update.raw_input:
        case {"server": str(), "tool": str(), "arguments": dict(given)} if _mcp_tool(update):
            return given
    if isinstance(update.raw_input, dict):
        return dict(update.raw_input)
    return {"input": update.raw_input} if update.raw_input else _gemini_command(update)


def _gemini_command(update: CallUpdate) -> dict[str, Any]:
    """Gemini CLI gives a command as the title, and its other arguments as a line of text."""
    found = update.kind == "execute" and update.title and _GEMINI_DETAILS.fullmatch(_text(update))
    if not found:
        return {}
    fields = {"command": update.title, **found.groupdict(), "background": bool(found["background"])}
    return {name: value for name, value in fields.items() if value}


def _hints(update: CallUpdate) -> dict[str, Any]:
    hints = {"title": update.title, "paths": [location.path for location in update.locations or ()]}
    return {name: hint for name, hint in hints.items() if hint}


def _text(update: CallUpdate) -> str:
    blocks = (part.content for part in update.content or () if isinstance(part, ContentToolCallContent))
    return "\n".join(block.text for block in blocks if isinstance(block, TextContentBlock))


def _unfenced(text: str) -> str:
    """Claude Code sends a result as a block of Markdown code, and the window shows it as code anyway."""
    found = _FENCED.fullmatch(text)
    return found[2] if found and found[1] not in found[2] else text


def _written(raw_output: object) -> str:
    if not raw_output:
        return ""
    return raw_output if isinstance(raw_output, str) else json.dumps(raw_output, ensure_ascii=False)
