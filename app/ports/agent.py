"""The Agent port: what Saywell sends to an agent, and the events that come back."""

import re
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.questions import FormOutcome, FormResult, QuestionForm
from saywell.app.conversation.session import EarlierConversation, OptionKind, SessionState
from saywell.app.conversation.tools import Decision, Plan, ToolCall, ToolOutput, ToolResult, Verdict
from saywell.app.conversation.turns import JobStatus


@dataclass(frozen=True, slots=True)
class Exchange:
    """An earlier turn, for agents that keep no history of their own. Its text has no tags."""

    user: str
    response: str
    spoken: str | None = None  # the speech, when the agent authored one
    tools: tuple[tuple[ToolCall, ToolResult], ...] = ()


@dataclass(frozen=True, slots=True)
class AppTool:
    """A tool of Saywell's own, such as `delegate`. It takes one text and never needs approval."""

    name: str
    description: str
    parameter: str
    run: Callable[[str], Awaitable[str]]


AskUser = Callable[[QuestionForm], Awaitable[FormResult]]
"""Puts questions to the user. It may wait for as long as they do, and cancelling it takes the questions off
the screen. A form that blocks is cancelled when its reply ends; any other may also be put after that."""


async def ask_no_one(form: QuestionForm) -> FormResult:
    return FormResult(FormOutcome.CANCELLED)


@dataclass(frozen=True, slots=True)
class Request:
    text: str  # the user's exact words, or the report that starts a wake turn, or a job's task
    voice: bool = False  # carry the voice instructions, for this turn and its continuations alone
    context: tuple[str, ...] = ()  # what the agent should know for this turn, apart from `text`
    history: tuple[Exchange, ...] = ()  # oldest first; the adapter keeps what fits
    tools: tuple[AppTool, ...] = ()
    preview: str | None = None  # stands in for `text` when the model's context cannot hold that
    ask: AskUser = ask_no_one
    images: tuple[TurnImage, ...] = ()  # only for an agent whose SessionState says that it takes them
    # For an agent that steers: it corrects the running reply, whose generator then raises. This one goes on.
    steers: bool = False


def is_slash_command(text: str) -> bool:
    """The agent may carry one out and print nothing. A path is none."""
    return bool(re.match(r"/[\w:-]+(?:\s|$)", text))


@dataclass(frozen=True, slots=True)
class Accepted:
    """The agent has taken the request."""


@dataclass(frozen=True, slots=True)
class Delayed:
    """A busy server has turned a request away, and it will be sent again. This may come before Accepted."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Text:
    """A piece of the reply as the agent wrote it, tags and all."""

    text: str
    new_message: bool = False  # it begins another message, with no tool call after the one before


@dataclass(frozen=True, slots=True)
class Reasoning:
    text: str


@dataclass(frozen=True, slots=True)
class Marked:
    """Speech or a question that came as structured data. It counts as its tag would, at this point."""

    tag: Literal["spoken", "question"]
    text: str


@dataclass(frozen=True, slots=True)
class Retracted:
    """The latest message was a draft, and is withdrawn with its speech and question."""


@dataclass(frozen=True, slots=True)
class Bookmark:
    """What an agent that keeps its own history needs to resume it. The latest goes to its next connection."""

    token: str


@dataclass(frozen=True, slots=True)
class Subagent:
    """How one of the agent's own subagents stands. It may outlast the reply that started it."""

    id: str
    task: str
    status: JobStatus
    detail: str = ""  # its tool or phase; at its end, its result or the reason
    edit: ToolCall | None = None  # one that it has just made


@dataclass(frozen=True, slots=True)
class Aborted:
    """A message between turns will never be finished. Within a reply, the adapter raises instead."""

    reason: str
    possibly_whole: bool = False  # only the word that it ended well is lacking, so the user is told of it


@dataclass(frozen=True, slots=True)
class Prompted:
    """The user has typed this in the agent's terminal. It begins a turn there, or joins the one that runs."""

    words: str  # empty when the agent has begun the turn by itself


@dataclass(frozen=True, slots=True)
class Interrupted:
    """The turn was stopped in the agent's terminal. Within a reply, the adapter then raises."""


@dataclass(frozen=True, slots=True)
class Finished:
    """The protocol's positive word that the whole reply has ended well. Always the last event."""


AgentEvent = (
    Accepted
    | Delayed
    | Text
    | Reasoning
    | ToolCall
    | ToolOutput
    | ToolResult
    | Plan
    | Marked
    | Retracted
    | Bookmark
    | SessionState
    | Subagent
    | Aborted
    | Prompted
    | Interrupted
    | Finished
)


@dataclass(frozen=True, slots=True)
class EarlierTurn:
    """A turn of one of the agent's earlier conversations, as the agent replays it."""

    words: str
    events: tuple[AgentEvent, ...]


Approve = Callable[[ToolCall], Awaitable[Decision]]
"""Asks whether a call may run, after its ToolCall event. It may wait for as long as the user does,
and cancelling it takes the request off the screen."""


async def deny(call: ToolCall) -> Decision:
    """The Approve of an agent that has not been started, and so has no one to ask."""
    return Decision(Verdict.DENIED)


class ToolServers(Protocol):
    """The user's MCP servers, for an agent that Saywell gives tools to."""

    async def start(self) -> None:
        """Start those that are not running. A server that fails is reported, and nothing is raised."""


class Agent(Protocol):
    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        """Get ready, so that the first reply is quick; raise SaywellError when that is impossible.

        What the agent emits between turns goes to `unprompted`, each message ending in Finished or
        Aborted, and what it asks then goes to `approve`. It is called once, and `reply` may be called
        before it has returned. A failed start is not final: the next reply tries again.
        SessionState and Subagent go to `unprompted` too, at any time, and are part of no message.
        """

    def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        """Stream one whole reply, through every tool call; end in Finished or raise SaywellError.

        Cancelling the task that reads it cancels the agent's work, and the generator's end is
        the agent's acknowledgement. After three seconds without one, the agent is closed and made anew.
        """

    async def close(self) -> None:
        """Let go of every connection and child process."""


@runtime_checkable
class TerminalAgent(Agent, Protocol):
    """One that the user also types to. Such a turn goes to `unprompted`, and may end in Interrupted.

    Its terminal shows each request too. When that is answered first, the request here is cancelled.
    """

    def ask_through(self, ask: AskUser) -> None:
        """For the questions of typed turns. It is called before `start`."""

    def interrupt(self) -> None:
        """Stop the typed turn."""


@runtime_checkable
class CodingAgent(Agent, Protocol):
    """One that sends SessionState or Subagent."""

    async def choose(self, kind: OptionKind, value: str) -> None:
        """Set an option, for later conversations too; raise SaywellError when the agent refuses."""

    async def cancel_subagent(self, subagent: str) -> None:
        """Its last Subagent event says whether that worked."""

    async def earlier_conversations(self) -> list[EarlierConversation]:
        """Those of its folder, latest first; raise SaywellError when it cannot list them."""

    async def history_of(self, conversation: str) -> list[EarlierTurn]:
        """Raise SaywellError when it no longer has that one. Its id is a Bookmark's token."""
