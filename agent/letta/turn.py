"""One of Letta's turns, whoever began it: its deltas become the port's events."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from saywell.agent.diffs import hunk_head, unified
from saywell.agent.letta.wire import CallPiece, FileDiff, MessageDelta, Permission, ToolReturn, text_of
from saywell.agent.model.chat import MAX_REPLY_CHARS
from saywell.app.conversation.tools import ToolAction, ToolCall, ToolResult
from saywell.app.ports.agent import AgentEvent, Approve, Reasoning, Retracted, Text
from saywell.app.system.text import StreamedText, storable, tool_output

_PROGRESS = "synthetic-tool-return-stream-"  # a running command's output so far, sent as a result
_DIFF_SIGNS = {"add": "+", "remove": "-"}


@dataclass(slots=True)
class _CallPieces:
    name: str = ""
    arguments: list[str] = field(default_factory=list)


class LettaTurn:
    def __init__(self, deliver: Callable[[AgentEvent], None], approve: Approve) -> None:
        self.approve = approve
        self.shown = False  # whether any event has come of it
        self.answered = False  # whether it has written or done anything
        self.failure: str | None = None  # why it cannot end well, whatever Letta says in the end
        self.error: str | None = None  # the latest, in the model server's words
        self._deliver = deliver
        self._drafting = False  # whether the request to the model that is under way has given text
        self._called = False
        self._drafted = MessageDelta(message_type="")  # the latest with text
        self._size = 0
        self._calls: dict[str, _CallPieces] = {}  # still being written
        self._open: dict[str, ToolCall] = {}  # announced, with no result yet
        self._texts = {Text: StreamedText(), Reasoning: StreamedText()}

    def take(self, delta: MessageDelta) -> None:
        if self.failure:
            return
        match delta.event_type or delta.message_type:
            case "assistant_message":
                self._write_message(delta)
            case "reasoning_message":
                if text := self._added(Reasoning, delta.reasoning or ""):
                    self.emit(Reasoning(text))
            case "approval_request_message" | "tool_call_message":
                pieces = delta.tool_calls or delta.tool_call or []
                for piece in pieces if isinstance(pieces, list) else [pieces]:
                    self._add(piece)
            case "stop_reason" | "client_tool_start":
                self._announce_calls()
            case "tool_return_message" if not (delta.id or "").startswith(_PROGRESS):
                self._announce_calls()
                self._drafting = False
                for returned in delta.tool_returns or [delta]:
                    self._close(returned)
            case "error_message":
                self.error = delta.message
            case "retry":
                self._retract()
                self.error = None
                self._calls.clear()

    def asks(self, permission: Permission) -> ToolCall:
        """The call as it would run, which the user must see in place of what the model wrote."""
        self._announce_calls()
        arguments = json.dumps(permission.input, ensure_ascii=False, separators=(",", ":"))
        diff = "".join(map(_unified, permission.diffs))
        return self._announce(permission.tool_call_id, permission.tool_name, arguments, diff)

    def emit(self, event: AgentEvent) -> None:
        self.shown = True
        self._deliver(event)

    def _fits(self, piece: str) -> bool:
        self._size += len(piece)
        if self._size > MAX_REPLY_CHARS:
            self.failure = f"Letta's reply went past {MAX_REPLY_CHARS:,} characters. Ask it for less."
        return not self.failure

    def _added(self, kind: type[Text | Reasoning], piece: str) -> str:
        text = self._texts[kind].add(piece)
        return text if text and self._fits(text) else ""

    def _write_message(self, delta: MessageDelta) -> None:
        """Within one message the `otid` changes after a thought, so it is another only if both ids differ."""
        if text := self._added(Text, text_of(delta.content)):
            before, self._drafted = self._drafted, delta
            anew = (
                self._drafting
                and delta.id != before.id
                and (delta.otid or delta.id) != (before.otid or before.id)
            )
            if not text.isspace():
                self.answered = self._drafting = True
            self.emit(Text("\n\n" * anew + text, new_message=anew))

    def _retract(self) -> None:
        """Letta asks its model again and streams on, so what the failed request wrote is no answer."""
        if self._drafting:
            self.answered, self._drafting = self._called, False
            self.emit(Retracted())

    def _add(self, piece: CallPiece) -> None:
        call_id = piece.tool_call_id or next(reversed(self._calls), None)
        if call_id and self._fits(piece.arguments or ""):
            call = self._calls.setdefault(call_id, _CallPieces())
            call.name = piece.name or call.name
            call.arguments.append(piece.arguments or "")

    def _announce_calls(self) -> None:
        calls, self._calls = self._calls, {}
        for call_id, call in calls.items():
            self._announce(call_id, call.name, "".join(call.arguments))

    def _announce(self, call_id: str, name: str, arguments: str, diff: str = "") -> ToolCall:
        action = ToolAction.EXECUTE if name == "Bash" else ToolAction.OTHER
        call = ToolCall(storable(call_id), storable(name), storable(arguments), storable(diff), action)
        if self._open.get(call_id) != call:
            self._open[call_id] = call
            self.answered = self._called = True
            self.emit(call)
        return call

    def _close(self, returned: ToolReturn) -> None:
        if call := self._open.pop(returned.tool_call_id or "", None):
            output = text_of(returned.tool_return)
            self.emit(ToolResult(call.id, returned.status == "success", tool_output(output)))


def _unified(diff: FileDiff) -> str:
    lines = []
    for hunk in diff.hunks:
        lines.append(hunk_head(hunk.old_start, hunk.old_lines, hunk.new_start, hunk.new_lines))
        lines += (f"{_DIFF_SIGNS.get(line.type, ' ')}{line.content}\n" for line in hunk.lines)
    return unified(diff.file_name, lines)
