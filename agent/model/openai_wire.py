"""The OpenAI chat dialect, with no I/O: messages into JSON, and a stream's chunks into events."""

import codecs
import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from saywell.agent.model.chat import (
    MAX_REPLY_CHARS,
    AssistantMessage,
    ContextOverflow,
    Message,
    ReplyTooLong,
    SystemMessage,
    UserMessage,
)
from saywell.agent.model.failures import Failures, is_overflow
from saywell.agent.port import AgentError, Reasoning, Text, ToolCall, ToolResult
from saywell.agent.tools.spec import ToolError, ToolSpec, is_valid_name, parse_arguments

_DONE = {"stop", "tool_calls", "eos", "eos_token", "end_turn", "stop_sequence"}
_NOT_DONE = {
    "length": "The model hit its token limit before it finished. Ask for less, or raise the limit.",
    "content_filter": "The server's content filter stopped the reply. Put the request another way.",
}
_CALL_CHARS = 100  # what a call counts for at least, so that endless empty ones are bounded too


def encode_tool(tool: ToolSpec) -> dict[str, Any]:
    parameters = {"type": "object", "properties": {}, **tool.parameters}  # OpenAI insists on both
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def encode_message(message: Message) -> dict[str, Any]:
    match message:
        case SystemMessage(text):
            return {"role": "system", "content": text}
        case UserMessage(text):
            return {"role": "user", "content": text}
        case ToolResult(id, ok, output):
            # The dialect has no flag for failure, and the model must not take one for a success.
            content = (output or "(No output.)") if ok else f"Error: {output}"
            return {"role": "tool", "tool_call_id": id, "content": content}
        case AssistantMessage(text, calls, carried):
            encoded: dict[str, Any] = {"role": "assistant", "content": text}
            if calls:
                extras = carried.get("calls") or [{}] * len(calls)
                encoded["tool_calls"] = [_encode_call(c) | e for c, e in zip(calls, extras, strict=True)]
                encoded |= carried.get("message", {})
            return encoded


def _encode_call(call: ToolCall) -> dict[str, Any]:
    """Servers refuse a prompt that repeats a malformed call, which would fail every later turn too."""
    try:
        arguments = call.arguments if parse_arguments(call.arguments) else "{}"
    except ToolError:
        arguments = "{}"
    name = call.name if is_valid_name(call.name) else "unknown"
    return {"id": call.id, "type": "function", "function": {"name": name, "arguments": arguments}}


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None  # some servers send the object itself


class _CallDelta(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    extra_content: Any = None  # Gemini's thought signature


class _Part(BaseModel):
    type: str
    text: str = ""


class _Delta(BaseModel):
    content: str | list[_Part] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None
    tool_calls: list[_CallDelta] | None = None


class _Choice(BaseModel):
    index: int | None = None
    delta: _Delta | None = None
    finish_reason: str | None = None
    error: Any = None


class _Chunk(BaseModel):
    object: str | None = None
    choices: list[_Choice] | None = None
    error: Any = None


class _Pieces:
    """A text in pieces. JSON lets a surrogate pair be split, or half of one stand alone."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-16-le")("replace")
        self._pieces: list[str] = []

    def add(self, piece: str) -> str:
        self._pieces.append(self._decoder.decode(piece.encode("utf-16-le", "surrogatepass")))
        return self._pieces[-1]

    def __str__(self) -> str:
        return "".join(self._pieces)


@dataclass(slots=True)
class _Call:
    id: str
    name: str = ""
    arguments: _Pieces = field(default_factory=_Pieces)
    extra: dict[str, Any] = field(default_factory=dict)


class Completion:
    """Takes a stream's events one by one, and knows whether they add up to a good end."""

    def __init__(self, failures: Failures) -> None:
        self._failures = failures
        self._text, self._reasoning, self._refusal = _Pieces(), _Pieces(), _Pieces()
        self._calls: list[_Call] = []
        self._open: dict[int | None, _Call] = {}  # the latest call at each index
        self._by_id: dict[tuple[int | None, str], _Call] = {}
        self._wants_reasoning_back = False
        self._chunks = 0
        self._chars = 0
        self.finish_reason: str | None = None

    def take(self, kind: str, data: str) -> list[Text | Reasoning]:
        if kind == "error":
            raise self._error(data)
        if kind == "ping" or not data.strip():
            return []
        try:
            chunk = _Chunk.model_validate(json.loads(data))
        except (ValueError, RecursionError):
            raise AgentError(
                "The model server's stream was cut or garbled before the reply ended. Try again."
            ) from None
        self._chunks += 1
        choice = next((choice for choice in chunk.choices or () if not choice.index), _Choice())
        if chunk.error or chunk.object == "error":
            raise self._error(data)
        if choice.error:
            raise self._error(json.dumps(choice.error))
        if choice.finish_reason and self.finish_reason in (None, *_DONE):  # a bad end is never taken back
            self.finish_reason = choice.finish_reason
        return self._take_delta(choice.delta) if choice.delta else []

    def end(self) -> AssistantMessage:
        if refusal := self._failures.quote(str(self._refusal)):
            raise AgentError(f"The model refused: {refusal}. Put the request another way.")
        if not self._chunks:
            raise AgentError("The model server sent an empty stream. Try again, or look at its log.")
        if self.finish_reason is None:
            raise AgentError("The model server's stream was cut before the reply ended. Try again.")
        if self.finish_reason not in _DONE:
            other = f'The model stopped early, for the reason "{self._failures.quote(self.finish_reason)}".'
            raise AgentError(_NOT_DONE.get(self.finish_reason, f"{other} Try again."))
        if self.finish_reason == "tool_calls" and not self._calls:
            raise AgentError("The model stopped to call a tool, but named none. Try again.")
        calls = (ToolCall(_whole(call.id), _whole(call.name), str(call.arguments)) for call in self._calls)
        reasoning = {"reasoning_content": str(self._reasoning)} if self._wants_reasoning_back else {}
        carried = {"message": reasoning, "calls": [call.extra for call in self._calls]}
        return AssistantMessage(str(self._text), tuple(calls), carried)

    def _error(self, body: str) -> AgentError:
        if not self._chars and is_overflow(200, body):
            return ContextOverflow(body)
        return self._failures.in_stream(body)

    def _take_delta(self, delta: _Delta) -> list[Text | Reasoning]:
        content = delta.content or ""
        if isinstance(content, list):
            content = "".join(part.text for part in content if part.type == "text")
        reasoning = delta.reasoning_content or delta.reasoning or ""
        self._wants_reasoning_back |= bool(delta.reasoning_content)
        self._count(len(content) + len(reasoning) + len(delta.refusal or ""))
        if delta.refusal:
            self._refusal.add(delta.refusal)
        for call in delta.tool_calls or ():
            self._take_call(call)
        events: list[Text | Reasoning] = []
        if reasoning := reasoning and self._reasoning.add(reasoning):
            events.append(Reasoning(reasoning))
        if content := content and self._text.add(content):
            events.append(Text(content))
        return events

    def _take_call(self, delta: _CallDelta) -> None:
        function = delta.function or _Function()
        piece = function.arguments
        if not isinstance(piece, str):
            piece = "" if piece is None else json.dumps(piece)
        call = self._by_id.get((delta.index, delta.id or "")) or self._open.get(delta.index)
        if call is None or _starts_another(call, delta, function.name, piece):
            call = _Call(delta.id or "")
            self._calls.append(call)
            self._count(_CALL_CHARS + len(call.id) + len(function.name or ""))
        call.id = call.id or delta.id or ""
        call.name = call.name or function.name or ""
        self._open[delta.index] = call
        if call.id:
            self._by_id[delta.index, call.id] = call
        if delta.extra_content:
            call.extra["extra_content"] = delta.extra_content
        if piece:
            self._count(len(piece))
            call.arguments.add(piece)

    def _count(self, chars: int) -> None:
        self._chars += chars
        if self._chars > MAX_REPLY_CHARS:
            raise ReplyTooLong


def _starts_another(call: _Call, delta: _CallDelta, name: str | None, piece: str) -> bool:
    """Some servers give every call the same index, or none; some repeat the name with each piece."""
    if not name or not call.name:
        return False
    if name != call.name or (delta.id and call.id and delta.id != call.id):
        return True
    anonymous = delta.index is None and not delta.id
    return (anonymous or piece.startswith("{")) and _is_complete(call.arguments)


def _is_complete(arguments: _Pieces) -> bool:
    try:
        parse_arguments(text := str(arguments))
    except ToolError:
        return False
    return bool(text.strip())


def _whole(text: str) -> str:
    return text.encode("utf-8", "replace").decode()
