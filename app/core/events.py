"""All that can happen to the core. The user's intents are events too."""

from collections.abc import Mapping
from dataclasses import dataclass

from saywell.app.conversation.intents import Act
from saywell.app.conversation.questions import QuestionForm
from saywell.app.conversation.session import OptionKind, SessionState
from saywell.app.conversation.tools import ToolCall
from saywell.app.conversation.updates import Discretion
from saywell.app.core.state import AgentOptions
from saywell.app.ports.agent import AgentEvent, Subagent

BETWEEN_TURNS = 0  # the number of no turn and no job


@dataclass(frozen=True, slots=True)
class Opened:
    """The first event: the journal has been read."""


@dataclass(frozen=True, slots=True)
class Closing:
    """After this, only the words of what was being said are still taken."""


@dataclass(frozen=True, slots=True)
class ConversationLeft:
    """The agent's conversation is about to be left. Whatever is open in it ends."""


@dataclass(frozen=True, slots=True)
class ConversationOpened:
    """The agent has another conversation, whose journal has been read."""


@dataclass(frozen=True, slots=True)
class Configured:
    """The agents that there are from now on. One that is left out has left its conversation."""

    options: Mapping[str, AgentOptions]
    active: str


@dataclass(frozen=True, slots=True)
class Tick:
    """A deadline has come."""


@dataclass(frozen=True, slots=True)
class CaptureBegan:
    capture: int
    hands_free: bool = False


@dataclass(frozen=True, slots=True)
class CaptureEnded:
    capture: int
    silence: float = 0.0  # seconds since the end of speech


@dataclass(frozen=True, slots=True)
class Transcribed:
    """Ends every capture, with no text when it held no speech or could not be transcribed."""

    capture: int
    text: str
    raw: str = ""  # before it was mended
    language: str = ""  # where the transcriber tells it


@dataclass(frozen=True, slots=True)
class CapturePaused:
    """The user has fallen silent. Unless they go on, the capture ends with these words."""

    words: Transcribed


@dataclass(frozen=True, slots=True)
class CaptureResumed:
    capture: int


@dataclass(frozen=True, slots=True)
class HeardSoFar:
    capture: int
    text: str


@dataclass(frozen=True, slots=True)
class Overheard:
    """A word or two over the voice, which may be nothing but its echo."""

    text: str


@dataclass(frozen=True, slots=True)
class Said:
    """A spoken utterance that comes as text."""

    text: str


@dataclass(frozen=True, slots=True)
class MicrophoneChanged:
    works: bool


@dataclass(frozen=True, slots=True)
class MicrophoneIsBluetooth:
    on: bool


@dataclass(frozen=True, slots=True)
class SpeakerLost:
    """The device that was playing has gone, as when headphones are pulled out."""


@dataclass(frozen=True, slots=True)
class KeyExpired:
    """The talk key's capture has ended by itself, after too long a silence or too long in all."""


@dataclass(frozen=True, slots=True)
class Discreet:
    reason: Discretion
    on: bool


@dataclass(frozen=True, slots=True)
class Requested:
    """The request is on its way. `work` is the number of a turn or a job, here and below."""

    work: int


@dataclass(frozen=True, slots=True)
class RepliedEarly:
    """An early request has been answered whole."""

    work: int
    text: str


@dataclass(frozen=True, slots=True)
class FromAgent:
    work: int
    event: AgentEvent


@dataclass(frozen=True, slots=True)
class ApprovalNeeded:
    work: int  # BETWEEN_TURNS for what the agent asks of its own accord
    call: ToolCall


@dataclass(frozen=True, slots=True)
class ApprovalWithdrawn:
    work: int
    call: str


@dataclass(frozen=True, slots=True)
class FormReceived:
    work: int  # the turn or job that asks, which for a form that does not block may have ended
    ticket: int
    form: QuestionForm


@dataclass(frozen=True, slots=True)
class FormWithdrawn:
    work: int
    ticket: int


@dataclass(frozen=True, slots=True)
class BookmarkChanged:
    keeper: str
    token: str


@dataclass(frozen=True, slots=True)
class WorkEnded:
    """Ends every turn and job once, also when it was cancelled. Only a Finished reply has no failure."""

    work: int
    failure: str | None = None


@dataclass(frozen=True, slots=True)
class Delegated:
    work: int
    task: str


@dataclass(frozen=True, slots=True)
class NoteSent:
    work: int
    text: str


@dataclass(frozen=True, slots=True)
class Unprompted:
    """The agent emitted this between turns."""

    event: AgentEvent


@dataclass(frozen=True, slots=True)
class OptionSet:
    kind: OptionKind
    refused: bool = False


@dataclass(frozen=True, slots=True)
class Notified:
    text: str


@dataclass(frozen=True, slots=True)
class AskReceived:
    ticket: int
    text: str


@dataclass(frozen=True, slots=True)
class AskExpired:
    """Its time is up, or its asker has gone."""

    ticket: int


@dataclass(frozen=True, slots=True)
class Narrated:
    turn: int
    text: str | None
    refusal: str = ""  # why there is no text: the source was too large, the request failed, or a check did


@dataclass(frozen=True, slots=True)
class SentenceBegan:
    ticket: int
    index: int
    text: str
    seconds: float
    written: str = ""  # the sentence as it stands on screen


@dataclass(frozen=True, slots=True)
class PlaybackEnded:
    ticket: int
    failed: bool = False


Event = (
    Act | Opened | Closing | ConversationLeft | ConversationOpened | Configured | Tick
    | MicrophoneChanged | MicrophoneIsBluetooth | SpeakerLost | KeyExpired | Discreet
    | CaptureBegan | HeardSoFar | CaptureEnded | Transcribed | Overheard | Said
    | CapturePaused | CaptureResumed | RepliedEarly
    | Requested | FromAgent | ApprovalNeeded | WorkEnded | Delegated | NoteSent
    | ApprovalWithdrawn | BookmarkChanged | Unprompted | Notified | AskReceived | AskExpired
    | FormReceived | FormWithdrawn | Narrated | SentenceBegan | PlaybackEnded
    | SessionState | Subagent | OptionSet
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class At:
    """An event of one agent's. Any other is of the agent in front."""

    agent: str
    event: Event
