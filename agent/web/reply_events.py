"""Turns what happens in the runs of one reply into the port's events."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from saywell.agent.model.chat import MAX_REPLY_CHARS, ReplyTooLong
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import AgentEvent, Marked, Reasoning, Retracted, Text
from saywell.app.system.text import storable, tool_output

# The names of an AG-UI CUSTOM event, and of an AI SDK part after its "data-". The value is {"text": "…"}.
MARKS: dict[str, Literal["spoken", "question"]] = {"saywell-spoken": "spoken", "saywell-question": "question"}
MAX_NAME_CHARS = 100  # a tool's name is spoken


class ReplyEvents:
    def __init__(self, identified: Callable[[ToolCall], ToolCall]) -> None:
        self.empty = True  # nothing yet that could be an answer
        self._identified = identified
        self._events: list[AgentEvent] = []
        self._chars = 0
        self._message: object = None  # whose text came last, since the last tool call
        self._questions: dict[str, str] = {}
        self._results: dict[str, ToolResult] = {}

    def drain(self) -> list[AgentEvent]:
        events, self._events = self._events, []
        return events

    def text(self, message: object, piece: str) -> None:
        """A piece that has been through StreamedText. Each new message starts a paragraph."""
        if piece:
            gap = "" if self._message in (None, message) else "\n\n"
            self._message = message
            self.empty &= piece.isspace()
            self._add(Text(gap + piece, new_message=bool(gap)), len(piece))

    def reasoning(self, piece: str) -> None:
        if piece:
            self._add(Reasoning(piece), len(piece))

    def mark(self, name: str, value: object, part: str | None = None) -> None:
        """Other data is not for us. A question in a part with an id waits, since it may be rewritten."""
        if name not in MARKS:
            return
        text = value.get("text") if isinstance(value, dict) else value
        if not isinstance(text, str) or not (text := storable(text).strip()):
            return
        self.empty = False
        if part and MARKS[name] == "question":
            self._questions[part] = text
        else:
            self._add(Marked(MARKS[name], text), len(text))

    def end_run(self) -> None:
        for text in self._questions.values():
            self._add(Marked("question", text), len(text))
        self._questions.clear()

    def call(self, id: str, name: str, arguments: str, earlier: ToolCall | None = None) -> ToolCall:
        """Show a call under an id of its own, or show an earlier one again if it has changed."""
        call = ToolCall(storable(id), storable(name[:MAX_NAME_CHARS]), storable(arguments))
        call = replace(call, id=earlier.id) if earlier else self._identified(call)
        if call != earlier:
            self.empty, self._message = False, None
            self._add(call, len(arguments))
        return call

    def result(self, call: ToolCall, ok: bool, output: str) -> None:
        """The first result stands: a server repeats what we told it, and may call a denial a success."""
        if call.id not in self._results:
            self.settle(ToolResult(call.id, ok, tool_output(output)))

    def settle(self, result: ToolResult) -> None:
        self._results[result.id] = result
        self._events.append(result)

    def failed_after_all(self, call: ToolCall) -> None:
        if (result := self._results.get(call.id)) and result.ok:
            self.settle(replace(result, ok=False))

    def withdraw(self) -> None:
        self._questions.clear()
        if not self.empty:
            self._events.append(Retracted())
            self.empty, self._message = True, None

    def _add(self, event: AgentEvent, chars: int) -> None:
        self._chars += chars
        if self._chars > MAX_REPLY_CHARS:
            raise ReplyTooLong
        self._events.append(event)
