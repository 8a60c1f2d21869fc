"""Estimates sizes in tokens without the model's tokenizer, erring on the large side for most text."""

import json
import math
import string
from collections.abc import Iterable

from saywell.agent.model.chat import AssistantMessage, Message, UserMessage
from saywell.agent.tools.spec import ToolSpec
from saywell.app.conversation.tools import ToolResult

LETTERS_PER_TOKEN = 3.5  # English runs at over four, spaces included; other languages at fewer
FRAME_TOKENS = 8  # the role markers that a chat template puts around each message, call and tool
CUT_MARK = "\n[The middle is left out, because it is too long.]\n"

_LETTERS = (string.ascii_letters + " ").encode()


def text_tokens(text: str) -> int:
    """A digit, a mark or a Cyrillic letter counts one token, a CJK character two, an emoji three."""
    plain = text.encode("ascii", "ignore")
    marks = len(plain.translate(None, _LETTERS))
    continuation_bytes = len(text.encode("utf-8", "replace")) - len(text)
    return math.ceil((len(plain) - marks) / LETTERS_PER_TOKEN) + marks + continuation_bytes


def message_tokens(messages: Iterable[Message]) -> int:
    return sum(FRAME_TOKENS + text_tokens(text) for message in messages for text in _texts(message))


def spec_tokens(tools: Iterable[ToolSpec]) -> int:
    texts = (f"{tool.name} {tool.description} {json.dumps(tool.parameters)}" for tool in tools)
    return sum(FRAME_TOKENS + text_tokens(text) for text in texts)


def clip(text: str, tokens: int) -> str:
    """The start and the end of a text, saying that it was cut. Never longer than the text itself."""
    if text_tokens(text) <= max(tokens, text_tokens(CUT_MARK)):
        return text
    room = max(0, tokens - text_tokens(CUT_MARK))
    while (size := text_tokens(text)) > room:
        half = len(text) * room // size // 2
        text = text[:half] + text[len(text) - half :]
    return text[: len(text) // 2] + CUT_MARK + text[len(text) // 2 :]


def _texts(message: Message) -> list[str]:
    match message:
        case ToolResult():
            return [message.output]
        case AssistantMessage():
            return [message.text, *(call.name + call.arguments for call in message.calls)]
        case UserMessage():
            return list(message.parts)
        case _:
            return [message.text]
