"""The Chat interface and its messages, which are the same for every dialect."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from saywell.agent.tools.spec import ToolSpec
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import Accepted, Reasoning, Text
from saywell.app.system.errors import AgentError

MAX_REPLY_CHARS = 16_000_000  # text, reasoning and arguments: far past any model, well within memory


class ContextOverflow(AgentError):
    """The prompt was refused for its size and nothing was written, so a smaller one may be sent."""


class ServerBusy(AgentError):
    """The request was provably not taken, so it may be sent again after `seconds`, which may be 0."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class ReplyTooLong(AgentError):
    def __init__(self) -> None:
        super().__init__(
            f"The reply passed the limit of {MAX_REPLY_CHARS:,} characters and was cut off. Ask for less."
        )


@dataclass(frozen=True, slots=True)
class SystemMessage:
    text: str


@dataclass(frozen=True, slots=True)
class UserMessage:
    text: str
    aside: str = ""  # what Saywell tells for this turn alone

    @property
    def parts(self) -> tuple[str, ...]:
        """Of one message, since many chat templates refuse a late system message, or two of the user's."""
        return (self.aside, self.text) if self.aside else (self.text,)


@dataclass(frozen=True, slots=True)
class AssistantMessage:
    text: str
    calls: tuple[ToolCall, ...] = ()
    # What the dialect must hand back with the results of these calls, such as signed reasoning.
    carried: Mapping[str, Any] = field(default_factory=dict, hash=False)


Message = SystemMessage | UserMessage | AssistantMessage | ToolResult

ChatEvent = Accepted | Text | Reasoning | AssistantMessage


class Chat(Protocol):
    @property
    def context_tokens(self) -> int | None:
        """The size of the model's context, as far as it is known now."""

    async def start(self) -> None:
        """Get ready, or raise AgentError. Called before every reply, so it is instant once it has worked."""

    def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()
    ) -> AsyncGenerator[ChatEvent, None]:
        """Stream one completion. It ends well with the whole AssistantMessage, or raises AgentError.

        Accepted comes once for each request that it takes.
        The ids of the message's calls are the server's own, so they may be empty or repeated.
        """

    async def close(self) -> None: ...
