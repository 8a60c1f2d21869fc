"""The events of a Responses stream into text and output items, with no I/O."""

import json
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from saywell.agent.http.failures import HttpFailures
from saywell.agent.model.chat import AssistantMessage
from saywell.agent.model.completion import CONTENT_FILTER, PART_CHARS, TOKEN_LIMIT, Completion
from saywell.app.conversation.tools import ToolCall
from saywell.app.ports.agent import Reasoning, Text
from saywell.app.system.text import StreamedText, storable


class _ItemPart(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str = ""
    text: str = ""
    refusal: str = ""


class _ResponseOutput(BaseModel):
    model_config = ConfigDict(extra="allow")  # an item goes back as it came, whatever its type

    type: str
    status: str | None = None
    content: list[_ItemPart] | None = None
    call_id: str | None = None
    name: str | None = None
    arguments: Any = None  # an object in the calls of the server's own tools

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.content or () if part.type == "output_text")


class _IncompleteDetails(BaseModel):
    reason: str | None = None


class _ResponseState(BaseModel):
    status: str | None = None
    error: Any = None
    incomplete_details: _IncompleteDetails | None = None
    output: list[_ResponseOutput] | None = None
    usage: Any = None
    prompt_cache_options: Any = None


class _ResponsesEvent(BaseModel):
    type: str | None = None
    delta: Any = None
    item: _ResponseOutput | None = None
    response: _ResponseState = _ResponseState()
    error: Any = None


class ResponsesCompletion(Completion):
    GOOD_ENDS = frozenset({"completed"})
    BAD_ENDS: ClassVar = {"max_output_tokens": TOKEN_LIMIT, "content_filter": CONTENT_FILTER}

    def __init__(self, failures: HttpFailures) -> None:
        super().__init__(failures)
        self.has_cache_options = False
        self._items: list[_ResponseOutput] = []
        self._text, self._reasoning, self._refusal = StreamedText(), StreamedText(), StreamedText()
        self._has_text = self._message_has_text = False
        self._has_reasoning = False
        self._output_tokens = 0

    def take(self, kind: str, data: str) -> list[Text | Reasoning]:
        if kind == "error":
            raise self._error(data)
        if data.strip() in ("", "[DONE]"):
            return []
        event = self._parse(_ResponsesEvent, data)
        if event.error or event.type == "error":
            raise self._error(data)
        match event.type or kind, event.delta:
            case "response.output_text.delta", str(piece):
                return self._write(piece)
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta", str(piece):
                return self._think(piece)
            case "response.reasoning_summary_part.added", _ if self._has_reasoning:
                return self._think("\n\n")
            case "response.refusal.delta", str(piece):
                self._count(len(piece))
                self._refusal.add(piece)
            case "response.output_item.added", _ if event.item and event.item.type == "message":
                self._message_has_text = False
            case "response.output_item.done", _ if event.item:
                return self._take_item(event.item)
            case "response.completed" | "response.incomplete" | "response.failed" as ending, _:
                return self._take_end(ending.removeprefix("response."), event.response)
        return []

    def end(self, output_limit: object, context_tokens: int | None) -> AssistantMessage:
        """llama.cpp and Ollama call a reply completed at either limit, so its size must tell."""
        refusals = (part.refusal for item in self._items for part in item.content or ())
        if refusal := str(self._refusal).strip() or "".join(refusals):
            raise self._refused(refusal)
        if self._output_tokens == output_limit or self.tokens >= (context_tokens or self.tokens + 1):
            self._stop("max_output_tokens")
        self._check_end()
        calls = tuple(
            ToolCall(storable(item.call_id or ""), storable(item.name or ""), _arguments(item))
            for item in self._items
            if item.type == "function_call"
        )
        items = [item.model_dump(exclude_unset=True, exclude_none=True) for item in self._items]
        return AssistantMessage(str(self._text), calls, {"items": items})

    def _write(self, piece: str) -> list[Text | Reasoning]:
        self._count(len(piece))
        if not (piece := self._text.add(piece)):
            return []
        another = self._has_text and not self._message_has_text  # such as the answer, after commentary
        self._has_text = self._message_has_text = True
        return [Text("\n\n" * another + piece, new_message=another)]

    def _think(self, piece: str) -> list[Text | Reasoning]:
        self._count(len(piece))
        self._has_reasoning = True
        return [Reasoning(piece)] if (piece := self._reasoning.add(piece)) else []

    def _take_item(self, item: _ResponseOutput) -> list[Text | Reasoning]:
        self._count(PART_CHARS + len(str(item.model_dump(exclude={"content"}))))
        self._items.append(item)
        if item.type != "message":
            return []
        unstreamed = [] if self._message_has_text else self._write(item.text)
        self._message_has_text = False
        return unstreamed

    def _take_end(self, ending: str, response: _ResponseState) -> list[Text | Reasoning]:
        if response.error:
            raise self._error(json.dumps(response.error))
        self.over, self.has_cache_options = True, bool(response.prompt_cache_options)
        self._note_usage(response.usage, "input_tokens", "output_tokens")
        self._output_tokens = response.usage.get("output_tokens", 0) if self.tokens else 0
        # Some servers tell of their items only here, and some only before.
        unstreamed = (
            [] if self._items else [e for item in response.output or () for e in self._take_item(item)]
        )
        why = (response.incomplete_details or _IncompleteDetails()).reason
        of_items = (item.status for item in self._items if item.type in ("message", "function_call"))
        for word in (why, ending, response.status, *of_items):
            self._stop(word)
        return unstreamed


def _arguments(call: _ResponseOutput) -> str:
    return storable(call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments or {}))
