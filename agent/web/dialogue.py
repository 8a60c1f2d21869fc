"""What the two protocols have in common: a reply is one or more runs, each a request and its stream."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from saywell.agent.model.chat import Message, UserMessage
from saywell.agent.tools.spec import ToolSpec
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.system.errors import AgentError

Json = dict[str, Any]

CANCELLED = "The agent's server cancelled the run. Try again, or look at its log."


def failed(quotation: str) -> AgentError:
    return AgentError(f"The agent failed: {quotation or 'it gave no reason'}. Try again, or look at its log.")


def new_id() -> str:
    return str(uuid.uuid4())


class CamelCaseModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


@dataclass(frozen=True, slots=True)
class RunInput:
    """What the first run of a reply is sent."""

    thread: str
    history: Mapping[str, Message]  # by id, oldest first
    aside: str
    words: str
    tools: Sequence[ToolSpec]

    def messages(self) -> dict[str, Message]:
        """The aside is a user message of its own, the one form that every server passes to its model.

        AI SDK 7 fails on a system message, LangGraph drops one, and pydantic-ai ignores AG-UI's `context`.
        """
        turn = [self.aside, self.words] if self.aside else [self.words]
        return {**self.history, **{new_id(): UserMessage(text) for text in turn}}


@dataclass(frozen=True, slots=True)
class ServerApproval:
    """The agent asks before it does something."""

    call: ToolCall
    answer: Callable[[bool], None]


@dataclass(frozen=True, slots=True)
class ClientCall:
    """The agent has left a call for us to run."""

    call: ToolCall
    answer: Callable[[ToolResult], None]


class Dialogue(Protocol):
    """One reply in one protocol, with no I/O. It tells its Activity what the user should see.

    Any method raises AgentError for a bad end, and ValueError for an event that makes no sense.
    """

    finished: bool  # the run has had the protocol's positive word
    blocked: bool  # the thread may take no new words until this reply has had its next run

    def begin(self) -> Json:
        """The request that starts the next run."""

    def take(self, event: Json) -> None: ...

    def end(self) -> Sequence[ServerApproval | ClientCall] | None:
        """After a finished run: what to answer before the next one, or None when the reply is complete."""
