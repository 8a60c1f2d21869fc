"""Finds out whether Ollama would cut a prompt, which it does without a word in all of our dialects.

It drops the oldest messages first. So its own API is asked to render the prompt, which runs no model, with a
marked exchange put first. If the mark is gone, the prompt does not fit.
"""

import json
from collections.abc import Sequence
from typing import Any

from saywell.agent.http.endpoint import BadResponse, Endpoint
from saywell.agent.model.chat import AssistantMessage, Message, SystemMessage, UserMessage
from saywell.agent.model.discovery import LOAD_SECONDS
from saywell.agent.openai.wire import encode_message, encode_tool
from saywell.agent.tools.spec import ToolSpec

TEMPLATE_TOKENS = 512  # more than a chat template adds by itself
LEAST_REPLY_TOKENS = 128  # the marked exchange is this long, so a prompt that passes leaves room to answer

_MARK = "Saywell measures this prompt."
_MARKED = (UserMessage(_MARK), AssistantMessage(" a" * LEAST_REPLY_TOKENS))


def most_tokens(messages: Sequence[Message], tools: Sequence[ToolSpec]) -> int:
    """No tokenizer makes more than a token of each byte."""
    text = json.dumps(_body(messages, tools), ensure_ascii=False)
    return len(text.encode(errors="replace")) + TEMPLATE_TOKENS


async def would_cut(
    endpoint: Endpoint, model: str, messages: Sequence[Message], tools: Sequence[ToolSpec]
) -> bool:
    """Loads the model. False when Ollama does not tell."""
    if not await _loses_the_mark(endpoint, model, messages, tools):
        return False
    # A template that shows no history at all would lose it too.
    return not await _loses_the_mark(endpoint, model, [UserMessage("Hi")], ())


async def _loses_the_mark(
    endpoint: Endpoint, model: str, messages: Sequence[Message], tools: Sequence[ToolSpec]
) -> bool:
    first = next((i for i, message in enumerate(messages) if not isinstance(message, SystemMessage)), 0)
    body = _body([*messages[:first], *_MARKED, *messages[first:]], tools)
    # A version that does not know how to render alone writes one token.
    body |= {"model": model, "_debug_render_only": True, "stream": False, "options": {"num_predict": 1}}
    try:
        path = f"{endpoint.path.removesuffix('/v1')}/api/chat"
        answer = await endpoint.fetch(path, LOAD_SECONDS, body=body)
    except BadResponse:  # the request itself will be refused too, and explained
        return False
    match answer:
        case {"_debug_info": {"rendered_template": str(rendered)}}:
            return _MARK not in rendered
        case _:
            return False


def _body(messages: Sequence[Message], tools: Sequence[ToolSpec]) -> dict[str, Any]:
    encoded = list(map(encode_message, messages))
    for message, original in zip(encoded, messages, strict=True):
        if isinstance(original, UserMessage):  # its own API takes no parts, and this is how it joins them
            message["content"] = "\n\n".join(original.parts)
    for call in (call for message in encoded for call in message.get("tool_calls", ())):
        call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    return {"messages": encoded, "tools": list(map(encode_tool, tools))}
