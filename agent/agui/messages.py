"""AG-UI's messages: those that open a reply, and those that its runs add, kept to be sent back."""

from dataclasses import dataclass, field

from saywell.agent.model.chat import AssistantMessage, Message, SystemMessage, UserMessage
from saywell.agent.web.dialogue import Json
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.system.text import StreamedText


@dataclass(slots=True)
class StreamedCall:
    id: str
    name: str
    arguments: StreamedText = field(default_factory=StreamedText)
    shown: ToolCall | None = None
    done: bool = False
    asked: bool = False  # an interrupt has named it
    denied: bool = False
    passed: bool = False  # the agent has gone on to write another message
    extra: Json = field(default_factory=dict)

    def encode(self) -> Json:
        return _encode_call(ToolCall(self.id, self.name, str(self.arguments) or "{}")) | self.extra


@dataclass(slots=True)
class StreamedMessage:
    """A message that grows as it streams."""

    id: str
    role: str
    content: StreamedText = field(default_factory=StreamedText)
    calls: list[StreamedCall] = field(default_factory=list)
    extra: Json = field(default_factory=dict)

    @property
    def empty(self) -> bool:
        return not (self.calls or self.extra or str(self.content))

    def encode(self) -> Json:
        message: Json = {"id": self.id, "role": self.role, "content": str(self.content)}
        if self.calls:
            message["toolCalls"] = [call.encode() for call in self.calls]
        return message | self.extra


def encode(id: str, message: Message) -> Json:
    match message:
        case SystemMessage(text) | UserMessage(text):
            return {"id": id, "role": "user", "content": text}
        case AssistantMessage(text, calls):
            encoded: Json = {"id": id, "role": "assistant", "content": text}
            return encoded | {"toolCalls": list(map(_encode_call, calls))} if calls else encoded
        case ToolResult(call, ok, output):
            encoded = {"id": id, "role": "tool", "toolCallId": call, "content": output}
            # Many servers pass on the content alone, and the model must not take a failure for a success.
            return encoded if ok else encoded | {"content": f"Error: {output}", "error": output}


def _encode_call(call: ToolCall) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
