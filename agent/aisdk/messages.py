"""The AI SDK's UI messages: those that open a reply, and the parts of the one that answers."""

from collections.abc import Mapping
from dataclasses import dataclass

from saywell.agent.model.chat import AssistantMessage, Message, SystemMessage, UserMessage
from saywell.agent.tools.spec import parse_arguments
from saywell.agent.web.dialogue import Json
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.system.text import StreamedText

STEP_START = {"type": "step-start"}


@dataclass(slots=True)
class MessagePart:
    """Servers refuse fields that they do not know, so `fields` holds only what they sent themselves."""

    fields: Json
    text: StreamedText | None = None
    shown: ToolCall | None = None

    def encode(self) -> Json:
        return self.fields if self.text is None else self.fields | {"text": str(self.text), "state": "done"}


def result_fields(result: ToolResult) -> Json:
    if result.ok:
        return {"state": "output-available", "output": result.output}
    return {"state": "output-error", "errorText": result.output}


def encode(messages: Mapping[str, Message]) -> list[Json]:
    encoded: list[Json] = []
    for id, message in messages.items():
        match message:
            case SystemMessage(text) | UserMessage(text):
                encoded.append({"id": id, "role": "user", "parts": [{"type": "text", "text": text}]})
            case AssistantMessage(text, calls):
                if encoded[-1]["role"] != "assistant":
                    encoded.append({"id": id, "role": "assistant", "parts": []})
                parts = list(map(_recalled_call, calls)) or [{"type": "text", "text": text}]
                encoded[-1]["parts"] += [STEP_START, *parts]
            case ToolResult():
                encoded[-1]["parts"][-1] |= result_fields(message)
    return encoded


def _recalled_call(call: ToolCall) -> Json:
    """As a dynamic tool, which a server does not check against the tools that it has now."""
    arguments = parse_arguments(call.arguments)
    return {"type": "dynamic-tool", "toolName": call.name, "toolCallId": call.id, "input": arguments}
