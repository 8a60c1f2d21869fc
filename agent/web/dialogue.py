"""The base of both web protocols: a reply is one or more runs, each a request and its stream."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from saywell.agent.elicitation import Elicited
from saywell.agent.model.chat import Message, UserMessage
from saywell.agent.model.encoding import object_schema
from saywell.agent.tools.spec import ToolSpec
from saywell.agent.web.reply_events import ReplyEvents
from saywell.app.conversation.tools import Decision, ToolCall, ToolResult
from saywell.app.system.errors import AgentError

Json = dict[str, Any]

CANCELLED = "The agent's server cancelled the run. Try again, or look at its log."


def new_id() -> str:
    return str(uuid.uuid4())


class CamelCaseModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


@dataclass(slots=True)
class ClientState:
    """The agent's own data, which a protocol may have its client hold from run to run."""

    value: Any = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class RunInput:
    """What the first run of a reply is sent."""

    thread: str
    history: Mapping[str, Message]  # by id, oldest first
    instructions: str
    words: str
    tools: Sequence[ToolSpec]
    state: ClientState

    def offer(self) -> dict[str, Json]:
        """The tools that we can run for the agent, by name."""
        return {t.name: {"description": t.description, "parameters": object_schema(t)} for t in self.tools}

    def messages(self) -> dict[str, Message]:
        """The instructions are a user message, the one form that every server passes to its model.

        AI SDK 7 fails on a system message, LangGraph drops one, and pydantic-ai ignores AG-UI's `context`.
        """
        turn = [self.instructions, self.words] if self.instructions else [self.words]
        return {**self.history, **{new_id(): UserMessage(text) for text in turn}}


@dataclass(frozen=True, slots=True)
class ServerApproval:
    """The agent asks before it does something."""

    call: ToolCall
    answer: Callable[[Decision], None]


@dataclass(frozen=True, slots=True)
class ServerForm:
    """The agent needs something from the user."""

    message: str
    schema: Json
    answer: Callable[[Elicited], None]


@dataclass(frozen=True, slots=True)
class ClientCall:
    """The agent has left a call for us to run."""

    call: ToolCall
    answer: Callable[[ToolResult], None]


Pending = ServerApproval | ServerForm | ClientCall


class WebDialogue(ABC):
    """Builds one reply's requests and reads its events, in one protocol, with no I/O.

    Any method raises AgentError for a bad end, and ValueError for an event that makes no sense.
    """

    def __init__(self, run_input: RunInput, events: ReplyEvents, quote: Callable[[str], str]) -> None:
        self.finished = False  # the server has said that the run is complete
        self.blocked = False  # the thread may take no new words until this reply has had its next run
        self._run_input, self._events, self._quote = run_input, events, quote

    @abstractmethod
    def begin(self) -> Json:
        """The request that starts the next run."""

    @abstractmethod
    def take(self, event: Json) -> None: ...

    @abstractmethod
    def end(self) -> Sequence[Pending] | None:
        """After a finished run: what to answer before the next one, or None when the reply is complete."""

    def _failed(self, words: object) -> AgentError:
        reason = self._quote(str(words or "")) or "it gave no reason"
        return AgentError(f"The agent failed: {reason}. Try again, or look at its log.")
