"""Builds a reply's messages from AG-UI's events, whether they stream, come in chunks or in a snapshot."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from saywell.agent.agui.messages import StreamedCall, StreamedMessage, encode
from saywell.agent.web.dialogue import CamelCaseModel, Json, new_id
from saywell.agent.web.reply_events import ReplyEvents
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.system.text import StreamedText


class _MessageEvent(CamelCaseModel):
    message_id: str | None = None
    role: str | None = None
    delta: str | None = None
    tool_call_id: str | None = None
    tool_call_name: str | None = None
    parent_message_id: str | None = None
    subagent_run_id: str | None = None
    content: Any = None
    entity_id: str | None = None
    encrypted_value: str | None = None


class _SnapshotFunction(CamelCaseModel):
    name: str
    arguments: str


class _SnapshotCall(CamelCaseModel):
    id: str
    function: _SnapshotFunction


class _SnapshotMessage(CamelCaseModel):
    id: str
    role: str
    content: Any = None
    tool_calls: tuple[_SnapshotCall, ...] | None = None
    tool_call_id: str | None = None
    error: str | None = None
    subagent_run_id: str | None = None


class _MessagesSnapshot(CamelCaseModel):
    messages: tuple[_SnapshotMessage, ...]


class MessageBuilder:
    def __init__(self, opening: list[Json], events: ReplyEvents) -> None:
        self._events = events
        self._opening = opening
        self._entries: list[StreamedMessage] = []
        # With whether it is reasoning, which may share its message's id.
        self._by_id: dict[tuple[str | None, bool], StreamedMessage] = {}
        # Chunks after the first may leave the id out. Each subagent's go on with its own message.
        self._latest: dict[tuple[bool, str | None], StreamedMessage] = {}
        self._calls: dict[str | None, StreamedCall] = {}  # the latest with each id
        self._recent: list[StreamedCall] = []  # since the agent last wrote a message
        self._parent: StreamedMessage | None = None  # of the latest call
        self._chunked: StreamedCall | None = None  # has no end event: it ends when something else comes
        self._answered: dict[str, StreamedCall] = {}  # by the id of the result's message
        self._answer: StreamedMessage | None = None  # the agent's own text since its last call
        self._thinking = StreamedText()
        self._handlers = {
            "TEXT_MESSAGE_START": self._text,
            "TEXT_MESSAGE_CONTENT": self._text,
            "TEXT_MESSAGE_CHUNK": self._text,
            "REASONING_MESSAGE_START": self._reasoning,
            "REASONING_MESSAGE_CONTENT": self._reasoning,
            "REASONING_MESSAGE_CHUNK": self._reasoning,
            "THINKING_TEXT_MESSAGE_CONTENT": self._old_reasoning,
            "REASONING_ENCRYPTED_VALUE": self._encrypted_value,
            "TOOL_CALL_START": self._call_start,
            "TOOL_CALL_ARGS": self._call_arguments,
            "TOOL_CALL_END": self._call_end,
            "TOOL_CALL_CHUNK": self._call_chunk,
            "TOOL_CALL_RESULT": self._call_result,
        }

    def encode(self) -> list[Json]:
        """For a new run, whose messages are new ones even when their ids are not."""
        self._by_id.clear()
        self._latest.clear()
        return [*self._opening, *(entry.encode() for entry in self._entries if not entry.empty)]

    def take(self, event: Json) -> None:
        kind = event["type"]
        if kind == "MESSAGES_SNAPSHOT":
            self.show_calls()
            self._snapshot(_MessagesSnapshot.model_validate(event))
        elif handler := self._handlers.get(kind):
            if kind not in ("TOOL_CALL_CHUNK", "REASONING_ENCRYPTED_VALUE"):
                self.end_chunks()
            handler(_MessageEvent.model_validate(event))

    def call(self, id: str | None) -> StreamedCall | None:
        return self._calls.get(id)

    def open_calls(self) -> list[StreamedCall]:
        return [call for call in self._calls.values() if not call.done]

    def show(self, call: StreamedCall) -> ToolCall:
        call.shown = self._events.call(call.id, call.name, str(call.arguments), call.shown)
        return call.shown

    def show_calls(self) -> None:
        self._chunked = None
        for call in self.open_calls():
            self.show(call)

    def end_chunks(self) -> None:
        call, self._chunked = self._chunked, None
        if call:
            self.show(call)

    def answer(self, call: StreamedCall, result: ToolResult) -> None:
        call.done = True
        message = encode(new_id(), replace(result, id=call.id))
        self._entries.append(StreamedMessage(message["id"], "tool", extra=message))

    def withdraw(self) -> None:
        if self._answer:
            self._answer.content, self._answer = StreamedText(), None
        self._events.withdraw()

    def _entry(self, id: str | None, role: str, subagent: str | None) -> StreamedMessage:
        reasons = role == "reasoning"
        if not (id or subagent or (reasons, None) in self._latest):  # a chunk may leave that out too
            subagent = next((owner for kind, owner in reversed(self._latest) if kind == reasons), None)
        entry = self._by_id.get((id, reasons)) if id else self._latest.get((reasons, subagent))
        if entry is None:
            entry = StreamedMessage(
                id or new_id(), role, extra={"subagentRunId": subagent} if subagent else {}
            )
            self._by_id[entry.id, reasons] = entry
            self._entries.append(entry)
        self._latest[reasons, entry.extra.get("subagentRunId")] = entry
        return entry

    def _text(self, event: _MessageEvent) -> None:
        entry = self._entry(event.message_id, event.role or "assistant", event.subagent_run_id)
        self._write(entry, event.delta or "")

    def _write(self, entry: StreamedMessage, delta: str) -> None:
        piece = entry.content.add(delta)
        if not piece or entry.role != "assistant":
            return
        if "subagentRunId" in entry.extra:  # what a subagent says is for the agent, not for the user
            self._events.reasoning(piece)
            return
        if not entry.calls and piece.strip():
            while self._recent:
                self._recent.pop().passed = True
        self._answer = entry
        self._events.text(entry.id, piece)

    def _reasoning(self, event: _MessageEvent) -> None:
        entry = self._entry(event.message_id, "reasoning", event.subagent_run_id)
        self._events.reasoning(entry.content.add(event.delta or ""))

    def _old_reasoning(self, event: _MessageEvent) -> None:
        self._events.reasoning(self._thinking.add(event.delta or ""))

    def _encrypted_value(self, event: _MessageEvent) -> None:
        """A provider's signature, without which it refuses the next run."""
        id, value = event.entity_id, event.encrypted_value or ""
        if owner := self._calls.get(id) or self._by_id.get((id, True)) or self._by_id.get((id, False)):
            owner.extra["encryptedValue"] = value
        # AG-UI cannot say that a tool failed, so pydantic-ai says it here, just after the result.
        if call := self._answered.get(id or ""):
            with suppress(ValueError):
                match json.loads(value):
                    case {"pydantic_ai": {"outcome": outcome}} if outcome != "success":
                        self._events.failed_after_all(self.show(call))

    def _call_start(self, event: _MessageEvent) -> None:
        if not event.tool_call_id or not event.tool_call_name:
            raise ValueError("a call needs an id and a name")
        if (call := self._calls.get(event.tool_call_id)) and not call.done:
            call.arguments = StreamedText()  # some servers send an interrupted call again when they resume
            return
        parent = self._entry(event.parent_message_id or new_id(), "assistant", event.subagent_run_id)
        self._add_call(parent, StreamedCall(event.tool_call_id, event.tool_call_name))

    def _add_call(self, parent: StreamedMessage, call: StreamedCall) -> StreamedCall:
        # Calls made together go in one message: models refuse one that is not followed by its results.
        if self._recent and not self._recent[-1].done and parent.empty:
            parent = self._parent or parent
        self._parent, self._answer = parent, None
        parent.calls.append(call)
        self._recent.append(call)
        self._calls[call.id] = call
        return call

    def _call_arguments(self, event: _MessageEvent) -> None:
        if call := self._calls.get(event.tool_call_id):
            call.arguments.add(event.delta or "")

    def _call_end(self, event: _MessageEvent) -> None:
        if call := self._calls.get(event.tool_call_id):
            self.show(call)

    def _call_chunk(self, event: _MessageEvent) -> None:
        if self._chunked is None or event.tool_call_id not in (None, self._chunked.id):
            self.end_chunks()
            call = self._calls.get(event.tool_call_id)
            if call is None or call.done or (call.asked and event.tool_call_name):
                self._call_start(event)
            self._chunked = self._calls[event.tool_call_id]
        self._chunked.arguments.add(event.delta or "")

    def _call_result(self, event: _MessageEvent) -> None:
        if call := self._calls.get(event.tool_call_id):
            self._result(call, event.message_id or new_id(), event.content, None)

    def _result(self, call: StreamedCall, id: str, content: object, error: str | None) -> None:
        self._events.result(self.show(call), error is None, _readable(content) or error or "")
        if not call.done:
            call.done, self._answered[id] = True, call
            extra = {"toolCallId": call.id, "content": content or ""}
            self._by_id[id, False] = entry = StreamedMessage(id, "tool", extra=extra)
            self._entries.append(entry)

    def _snapshot(self, snapshot: _MessagesSnapshot) -> None:
        """Only what follows the user's words is this reply. Servers give streamed messages new ids."""
        ids = [message.id for message in snapshot.messages]
        words = self._opening[-1]
        users = [place for place, message in enumerate(snapshot.messages) if message.role == "user"]
        if words["id"] in ids:
            start = ids.index(words["id"])
        elif users and _readable(snapshot.messages[users[-1]].content).strip() == words["content"].strip():
            start = users[-1]
        else:
            return
        said = {str(entry.content).strip() for entry in self._entries if entry.role == "assistant"}
        for message in snapshot.messages[start + 1 :]:
            if message.role == "assistant":
                self._restated(message, said)
            elif message.role == "tool" and (call := self._calls.get(message.tool_call_id)):
                self._result(call, message.id, message.content, message.error)

    def _restated(self, message: _SnapshotMessage, said: set[str]) -> None:
        text = StreamedText().add(_readable(message.content))  # as it would have streamed
        if text.strip() and text.strip() not in said:
            entry = self._entry(message.id, "assistant", message.subagent_run_id)
            streamed = str(entry.content)
            if text.startswith(streamed):
                self._write(entry, text[len(streamed) :])
            elif entry is self._answer:  # a guardrail has rewritten it
                self.withdraw()
                self._write(entry, text)
        for listed in message.tool_calls or ():
            if listed.id not in self._calls:
                parent = self._entry(message.id, "assistant", message.subagent_run_id)
                call = self._add_call(parent, StreamedCall(listed.id, listed.function.name))
                call.arguments.add(listed.function.arguments)
                self.show(call)


def _readable(content: object) -> str:
    match content:
        case None:
            return ""
        case str():
            return content
        case list():
            return "\n".join(map(_readable, content))
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": str(kind), "source": _}:
            return f"[{kind}]"
        case _:
            return json.dumps(content, ensure_ascii=False)
