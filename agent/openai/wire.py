"""The OpenAI chat dialect, with no I/O: messages into JSON, and a stream's chunks into events."""

import json
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, ClassVar

from pydantic import BaseModel

from saywell.agent.http.failures import HttpFailures
from saywell.agent.model.chat import AssistantMessage, Message, SystemMessage, UserMessage
from saywell.agent.model.completion import CONTENT_FILTER, PART_CHARS, TOKEN_LIMIT, Completion
from saywell.agent.model.encoding import object_schema, repeatable, result_text
from saywell.agent.tools.spec import ToolError, ToolSpec, parse_arguments
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import Reasoning, Text
from saywell.app.system.text import StreamedText, storable


def encode_tool(tool: ToolSpec) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": object_schema(tool)}
    return {"type": "function", "function": function}


def encode_message(message: Message, *, with_reasoning: bool = False) -> dict[str, Any]:
    """`with_reasoning` gives an empty one to a message of the model's whose own was not kept."""
    match message:
        case SystemMessage(text):
            return {"role": "system", "content": text}
        case UserMessage(text, aside):
            parts = [{"type": "text", "text": part} for part in message.parts]
            return {"role": "user", "content": parts if aside else text}
        case ToolResult(id):
            return {"role": "tool", "tool_call_id": id, "content": result_text(message)}
        case AssistantMessage(text, calls, carried):
            encoded: dict[str, Any] = {"role": "assistant", "content": text}
            if with_reasoning:
                encoded["reasoning_content"] = ""
            if calls:
                extras = carried.get("calls") or [{}] * len(calls)
                encoded["tool_calls"] = [_encode_call(c) | e for c, e in zip(calls, extras, strict=True)]
                encoded |= carried.get("message", {})
            return encoded


def _encode_call(call: ToolCall) -> dict[str, Any]:
    call = repeatable(call)
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


class _FunctionDelta(BaseModel):
    name: str | None = None
    arguments: Any = None  # some servers send the object itself


class _CallDelta(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _FunctionDelta | None = None
    extra_content: Any = None  # Gemini's thought signature


class _ContentPart(BaseModel):
    type: str
    text: str = ""


class _ChoiceDelta(BaseModel):
    content: str | list[_ContentPart] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    reasoning_details: list[dict[str, Any]] | None = None  # OpenRouter's, with the provider's signatures
    refusal: str | None = None
    tool_calls: list[_CallDelta] | None = None


class _ChunkChoice(BaseModel):
    index: int | None = None
    delta: _ChoiceDelta | None = None
    finish_reason: str | None = None
    error: Any = None


class _CompletionChunk(BaseModel):
    object: str | None = None
    choices: list[_ChunkChoice] | None = None
    usage: Any = None
    error: Any = None


@dataclass(slots=True)
class _PartialCall:
    id: str
    name: str = ""
    arguments: StreamedText = field(default_factory=StreamedText)
    extra: dict[str, Any] = field(default_factory=dict)


class OpenAICompletion(Completion):
    # Gateways pass on their providers' own words.
    CALLING = frozenset({"tool_calls", "tool_call", "tool_use", "function_call"})
    GOOD_ENDS = CALLING | {"stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete"}
    BAD_ENDS: ClassVar = {
        **dict.fromkeys(("length", "max_tokens", "model_length"), TOKEN_LIMIT),
        **dict.fromkeys(("content_filter", "safety"), CONTENT_FILTER),
    }

    def __init__(self, failures: HttpFailures) -> None:
        super().__init__(failures)
        self._text, self._reasoning, self._refusal = StreamedText(), StreamedText(), StreamedText()
        self._calls: list[_PartialCall] = []
        self._open: dict[int | None, _PartialCall] = {}  # the latest call at each index
        self._by_id: dict[tuple[int | None, str], _PartialCall] = {}
        self._wants_reasoning_back = False
        self._details: list[dict[str, Any]] = []

    def take(self, kind: str, data: str) -> list[Text | Reasoning]:
        if kind == "error":
            raise self._error(data)
        self.over = data.strip() == "[DONE]"
        if self.over or kind == "ping" or not data.strip():
            return []
        chunk = self._parse(_CompletionChunk, data)
        choice = next((choice for choice in chunk.choices or () if not choice.index), _ChunkChoice())
        if chunk.error or chunk.object == "error":
            raise self._error(data)
        if choice.error:
            raise self._error(json.dumps(choice.error))
        self._note_usage(chunk.usage, "prompt_tokens", "completion_tokens")
        self._stop(choice.finish_reason)
        return self._take_delta(choice.delta) if choice.delta else []

    def end(self) -> AssistantMessage:
        if refusal := str(self._refusal).strip():
            raise self._refused(refusal)
        self._check_end(called=bool(self._calls))
        calls = (
            ToolCall(storable(call.id), storable(call.name), str(call.arguments)) for call in self._calls
        )
        reasoning: dict[str, Any] = {"reasoning_details": _joined(self._details)} if self._details else {}
        if self._wants_reasoning_back:
            reasoning["reasoning_content"] = str(self._reasoning)
        elif str(self._reasoning) and not self._details:  # Ollama and vLLM read it under their own name
            reasoning["reasoning"] = str(self._reasoning)
        carried = {"message": reasoning, "calls": [call.extra for call in self._calls]}
        return AssistantMessage(str(self._text), tuple(calls), carried)

    def _take_delta(self, delta: _ChoiceDelta) -> list[Text | Reasoning]:
        content = delta.content or ""
        if isinstance(content, list):
            content = "".join(part.text for part in content if part.type == "text")
        reasoning = delta.reasoning_content or delta.reasoning or ""
        self._wants_reasoning_back |= "reasoning_content" in delta.model_fields_set  # even when it is empty
        if delta.reasoning_details:
            self._count(len(str(delta.reasoning_details)))
            self._details += delta.reasoning_details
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
        function = delta.function or _FunctionDelta()
        piece = function.arguments
        if not isinstance(piece, str):
            piece = "" if piece is None else json.dumps(piece)
        call = self._by_id.get((delta.index, delta.id or "")) or self._open.get(delta.index)
        if call is None or _starts_another(call, delta, function.name, piece):
            call = _PartialCall(delta.id or "")
            self._calls.append(call)
            self._count(PART_CHARS + len(call.id) + len(function.name or ""))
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


def _joined(details: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A text comes in pieces and its signature last, and the provider takes back only the whole."""
    whole: list[dict[str, Any]] = []
    for (kind, _), run in groupby(details, lambda piece: (piece.get("type"), piece.get("index"))):
        if kind not in ("reasoning.text", "reasoning.summary"):
            whole += run
            continue
        key, pieces = kind.removeprefix("reasoning."), list(run)
        fields = {name: value for piece in pieces for name, value in piece.items() if value not in (None, "")}
        whole.append(fields | {key: "".join(str(piece.get(key) or "") for piece in pieces)})
    return whole


def _starts_another(call: _PartialCall, delta: _CallDelta, name: str | None, piece: str) -> bool:
    """Some servers give every call the same index, or none; some repeat the name with each piece."""
    if not name or not call.name:
        return False
    if name != call.name or (delta.id and call.id and delta.id != call.id):
        return True
    anonymous = delta.index is None and not delta.id
    return (anonymous or piece.startswith("{")) and _is_complete(call.arguments)


def _is_complete(arguments: StreamedText) -> bool:
    try:
        parse_arguments(text := str(arguments))
    except ToolError:
        return False
    return bool(text.strip())
