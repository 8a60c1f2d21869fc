"""The events of Anthropic's stream into text and content blocks, with no I/O."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from saywell.agent.anthropic.prompt import ContentBlock
from saywell.agent.http.failures import HttpFailures
from saywell.agent.model.completion import PART_CHARS, TOKEN_LIMIT, Completion, Garbled
from saywell.agent.tools.spec import ToolError, parse_arguments
from saywell.app.conversation.tools import ToolCall
from saywell.app.ports.agent import Reasoning, Text
from saywell.app.system.text import StreamedText, storable

PAUSED = "pause_turn"
OUTGREW = "The reply outgrew the model's context. Ask for less."

# "message" is the kind of an event that names none.
_KINDS = {
    "message",
    "message_start",
    "message_delta",
    "message_stop",
    "content_block_start",
    "content_block_delta",
}


class _BlockStart(BaseModel):
    model_config = ConfigDict(extra="allow")  # a block goes back as it came, whatever its type

    type: str
    id: str = ""
    name: str = ""
    input: Any = None
    text: str = ""
    thinking: str = ""


class _StopDetails(BaseModel):
    explanation: str | None = None


class _EventDelta(BaseModel):
    type: str | None = None
    text: str = ""
    thinking: str = ""
    signature: str = ""
    partial_json: str = ""
    citation: Any = None
    stop_reason: str | None = None
    stop_details: _StopDetails | None = None


class _StreamEvent(BaseModel):
    type: str | None = None
    index: int = 0
    content_block: _BlockStart | None = None
    delta: _EventDelta = _EventDelta()
    usage: Any = None
    error: Any = None


class _PartialBlock:
    """A content block that is still arriving."""

    def __init__(self, start: _BlockStart) -> None:
        self.start = start
        self.fields = start.model_dump(exclude_unset=True, exclude_none=True)
        self.texts: defaultdict[str, StreamedText] = defaultdict(StreamedText)
        self.input = StreamedText()
        self.citations: list[Any] = []

    @property
    def arguments(self) -> str:
        return str(self.input) or json.dumps(self.start.input or {})

    def whole(self) -> ContentBlock:
        block = self.fields | {key: str(text) for key, text in self.texts.items()}
        if self.citations:
            block["citations"] = self.citations
        if str(self.input):
            with suppress(ToolError):
                block["input"] = parse_arguments(self.arguments)
        return block


class AnthropicCompletion(Completion):
    GOOD_ENDS = frozenset({"end_turn", "stop_sequence", "tool_use", PAUSED})
    BAD_ENDS: ClassVar = {
        "max_tokens": TOKEN_LIMIT,
        "model_context_window_exceeded": OUTGREW,
    }
    CALLING = frozenset({"tool_use"})

    def __init__(self, failures: HttpFailures) -> None:
        super().__init__(failures)
        self._blocks: list[_PartialBlock] = []
        self._at: dict[int, _PartialBlock] = {}
        self._explanation = ""

    def take(self, kind: str, data: str) -> list[Text | Reasoning]:
        if kind == "error":
            raise self._error(data)
        if kind not in _KINDS or data.strip() in ("", "[DONE]"):
            return []
        event = self._parse(_StreamEvent, data)
        if event.error:
            raise self._error(data)
        match event.type or kind:
            case "content_block_start" if start := event.content_block:
                self._count(len(data) - len(start.text) - len(start.thinking))
                return self._write(self._open(event.index, start), start.type, start.text or start.thinking)
            case "content_block_delta":
                return self._grow(event.index, event.delta, len(data))
            case "message_delta":
                self._note_usage(event.usage, "input_tokens", "output_tokens")
                self._stop(event.delta.stop_reason)
                self._explanation = (event.delta.stop_details or _StopDetails()).explanation or ""
            case "message_stop":
                self.over = True
        return []

    def check_end(self) -> None:
        if self.reason == "refusal":
            raise self._refused(self._explanation)
        self._check_end(called=bool(self.calls()))

    def blocks(self) -> list[ContentBlock]:
        return [block.whole() for block in self._blocks]

    def calls(self) -> list[ToolCall]:
        """Those that are Saywell's to run. The server runs its own, which are of other types."""
        uses = (block for block in self._blocks if block.start.type == "tool_use")
        return [ToolCall(storable(use.start.id), storable(use.start.name), use.arguments) for use in uses]

    def _open(self, index: int, start: _BlockStart) -> _PartialBlock:
        self._count(PART_CHARS)
        self._at[index] = block = _PartialBlock(start)
        self._blocks.append(block)
        return block

    def _grow(self, index: int, delta: _EventDelta, size: int) -> list[Text | Reasoning]:
        block = self._at.get(index)
        match delta.type:
            case "text_delta" | "thinking_delta":
                kind = delta.type.removesuffix("_delta")
                if block is None or block.start.type != kind:  # no words are lost to a server's miscounting
                    block = self._open(index, _BlockStart(type=kind))
                return self._write(block, kind, delta.text or delta.thinking)
            case "input_json_delta":
                if block is None:
                    raise Garbled
                self._count(len(delta.partial_json))
                block.input.add(delta.partial_json)
            case "signature_delta" if block:
                self._count(size)
                block.fields["signature"] = delta.signature
            case "citations_delta" if block:
                self._count(size)
                block.citations.append(delta.citation)
        return []

    def _write(self, block: _PartialBlock, kind: str, piece: str) -> list[Text | Reasoning]:
        if kind not in ("text", "thinking"):
            return []
        self._count(len(piece))
        piece = block.texts[kind].add(piece)  # each of the two keeps its words in a field of its own name
        return [Text(piece) if kind == "text" else Reasoning(piece)] if piece else []
