"""Messages into Anthropic's JSON, with no I/O. The API is strict, so most of this is one of its rules."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from saywell.agent.model.chat import AssistantMessage, Message, SystemMessage, UserMessage
from saywell.agent.model.encoding import object_schema, repeatable, result_text
from saywell.agent.tools.spec import ToolSpec
from saywell.app.conversation.tools import ToolCall, ToolResult

ContentBlock = dict[str, Any]

NO_TEXT = "(No text.)"  # a blank text is refused

_CACHED = {"cache_control": {"type": "ephemeral"}}
_THINKING = ("thinking", "redacted_thinking")
_COMBINATORS = ("oneOf", "anyOf", "allOf")
_VALID_ID = re.compile(r"[A-Za-z0-9_-]+")


def encode_prompt(
    messages: Sequence[Message],
    tools: Sequence[ToolSpec],
    server_tools: Sequence[Mapping[str, Any]] = (),
    paused: Sequence[ContentBlock] = (),
) -> dict[str, Any]:
    """`paused` is the reply so far, for the server to go on with."""
    turns = _turns(messages)
    prompt: dict[str, Any] = {"messages": turns}
    if system := "\n\n".join(m.text for m in messages if isinstance(m, SystemMessage) and m.text.strip()):
        prompt["system"] = system
    if offered := [*server_tools, *map(_tool, tools)]:
        # Cached apart, since the system text that follows them differs between voice and typed turns.
        prompt["tools"] = [*offered[:-1], {**offered[-1], **_CACHED}]
    elif used := _used_tools(messages):
        prompt |= {"tools": used, "tool_choice": {"type": "none"}}
    # Writing to the cache costs extra. A lone question ends here, and no later turn repeats an aside.
    has_aside = any(isinstance(message, UserMessage) and message.aside for message in messages)
    if turns and (offered or (len(turns) > 1 and not has_aside)):
        _cache_up_to(turns[-1])
    if paused:
        turns.append({"role": "assistant", "content": [block for block in paused if not _is_blank(block)]})
    return prompt


def fingerprint(messages: Sequence[Message]) -> int:
    """Good only within this process, which is as far as a signed block goes."""
    return reduce(_extend_fingerprint, messages, 0)


def whole_message(blocks: Sequence[ContentBlock], calls: Sequence[ToolCall], prompt: int) -> AssistantMessage:
    """`prompt` is the fingerprint of the messages that it answers."""
    text = "".join(block["text"] for block in blocks if block["type"] == "text")
    return AssistantMessage(text, tuple(calls), {"blocks": tuple(blocks), "prompt": prompt})


def _cache_up_to(turn: dict[str, Any]) -> None:
    turn["content"][-1] = turn["content"][-1] | _CACHED


def _extend_fingerprint(so_far: int, message: Message) -> int:
    return hash((so_far, message))


def _turns(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """Roles alternate, so the results of parallel calls share one message."""
    turns: list[dict[str, Any]] = []
    before = 0
    for message in messages:
        role = "assistant" if isinstance(message, AssistantMessage) else "user"
        if turns and isinstance(message, UserMessage) and message.aside:
            _cache_up_to(turns[-1])
        if blocks := _blocks(message, before):
            if not turns or turns[-1]["role"] != role:
                turns.append({"role": role, "content": []})
            turns[-1]["content"] += blocks
        before = _extend_fingerprint(before, message)
    return turns


def _blocks(message: Message, before: int) -> list[ContentBlock]:
    match message:
        case SystemMessage():
            return []
        case UserMessage():
            return [{"type": "text", "text": part if part.strip() else NO_TEXT} for part in message.parts]
        case ToolResult(id, ok):
            content = result_text(message)
            return [{"type": "tool_result", "tool_use_id": _id(id), "content": content, "is_error": not ok}]
        case AssistantMessage():
            return list(_assistant_blocks(message, before))


def _assistant_blocks(message: AssistantMessage, before: int) -> Iterator[ContentBlock]:
    """As they came and in their order, when they came from this dialect."""
    rebuilt = [{"type": "text", "text": message.text}, *({"type": "tool_use"} for _ in message.calls)]
    calls = map(repeatable, message.calls)
    # A signature covers all that went before, so thinking is refused once that has been cut to fit.
    signed = message.carried.get("prompt") == before
    for block in message.carried.get("blocks", rebuilt):
        if block["type"] == "tool_use":
            call = next(calls)
            yield block | {"id": _id(call.id), "name": call.name, "input": json.loads(call.arguments)}
        elif not _is_blank(block) and (signed or block["type"] not in _THINKING):
            yield block


def _is_blank(block: ContentBlock) -> bool:
    return block["type"] == "text" and not block["text"].strip()


def _id(id: str) -> str:
    """Earlier turns may come from another server, with ids such as "functions.search:0"."""
    return id if _VALID_ID.fullmatch(id) else f"call_{hashlib.sha256(ascii(id).encode()).hexdigest()[:24]}"


def _tool(tool: ToolSpec) -> dict[str, Any]:
    """One schema with a combinator at its top would fail every turn, so the model reads that part instead."""
    schema, description = object_schema(tool), tool.description
    if combined := {key: schema.pop(key) for key in _COMBINATORS if key in schema}:
        description += f"\n\nThe input must also match this JSON Schema: {json.dumps(combined)}"
    return {"name": tool.name, "description": description, "input_schema": schema}


def _used_tools(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """Gateways refuse a prompt that holds calls but defines no tools."""
    calls = (call for message in messages if isinstance(message, AssistantMessage) for call in message.calls)
    names = sorted({repeatable(call).name for call in calls})
    return [_tool(ToolSpec(name, "Not available now.", {})) for name in names]
