"""Messages into the input items of the Responses API, with no I/O."""

from collections.abc import Iterator, Sequence
from typing import Any

from saywell.agent.model.chat import AssistantMessage, Message, SystemMessage, UserMessage
from saywell.agent.model.encoding import object_schema, repeatable, result_text
from saywell.agent.tools.spec import ToolSpec
from saywell.app.conversation.tools import ToolResult

ResponseItem = dict[str, Any]


def encode_tool(tool: ToolSpec) -> dict[str, Any]:
    # Strict is the default, and would make every optional argument a required one.
    described = {"name": tool.name, "description": tool.description, "parameters": object_schema(tool)}
    return {"type": "function", **described, "strict": False}


def encode_input(messages: Sequence[Message], *, breakpoints: bool) -> list[ResponseItem]:
    items = [item for message in messages for item in _items(message)]
    if breakpoints and any(isinstance(message, UserMessage) and message.aside for message in messages):
        # OpenAI caches up to the newest message, whose aside no later prompt has. Of these two before it,
        # the first finds what the last turn cached, and the second caches for the next.
        for earlier in [item for item in items if item.get("role") == "user"][-3:-1]:
            earlier["content"][-1]["prompt_cache_breakpoint"] = {"mode": "explicit"}
    return items


def _items(message: Message) -> Iterator[ResponseItem]:
    match message:
        case SystemMessage(text):
            yield {"type": "message", "role": "system", "content": text}
        case UserMessage():
            content = [{"type": "input_text", "text": part} for part in message.parts]
            yield {"type": "message", "role": "user", "content": content}
        case ToolResult():
            yield {"type": "function_call_output", "call_id": message.id, "output": result_text(message)}
        case AssistantMessage():
            yield from _output_items(message)


def _output_items(message: AssistantMessage) -> Iterator[ResponseItem]:
    """As they came and in their order, reasoning too, when they came from this dialect."""
    rebuilt = [{"type": "message", "role": "assistant", "content": message.text}] if message.text else []
    calls = map(repeatable, message.calls)
    for item in message.carried.get("items", [*rebuilt, *({"type": "function_call"} for _ in message.calls)]):
        if item["type"] == "function_call":
            call = next(calls)
            yield item | {"call_id": call.id, "name": call.name, "arguments": call.arguments}
        elif item["type"] != "reasoning" or item.get("encrypted_content") or item.get("content"):
            yield item  # reasoning with neither would be looked up by its id, and nothing is stored
