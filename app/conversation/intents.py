"""What the user asks for, through the window, a hotkey or `saywell ctl`."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.projects import ProjectIntent
from saywell.app.conversation.questions import QuestionKey, UserAnswer
from saywell.app.conversation.session import OptionKind
from saywell.app.conversation.tools import Verdict


@dataclass(frozen=True, slots=True)
class Send:
    text: str
    voice: bool = False  # a reviewed transcript is still a voice turn
    replacing: bool = False  # Stop and send, from the text box


@dataclass(frozen=True, slots=True)
class EditDraft:
    """The text box has changed."""

    number: int  # of the draft that it shows
    text: str
    spoken: bool = False


@dataclass(frozen=True, slots=True)
class AttachImage:
    image: TurnImage


@dataclass(frozen=True, slots=True)
class RemoveImage:
    index: int  # among those that wait for the next turn


@dataclass(frozen=True, slots=True)
class TalkKey:
    """The talk key or button went down or up; None is whichever it is not now. A double tap latches."""

    down: bool | None


class Hotkey(StrEnum):
    """What a key that works from any window can do."""

    TALK = "talk"
    LISTEN = "listen"
    STOP = "stop"
    READ_FULL = "read_full"


class Switch(StrEnum):
    LISTEN = "listen"
    SPEAK = "speak"
    MUTE = "mute"
    DO_NOT_DISTURB = "do_not_disturb"
    REVIEW = "review"


@dataclass(frozen=True, slots=True)
class Flip:
    switch: Switch


@dataclass(frozen=True, slots=True)
class Stop:
    """End what is playing, cancel the agent's work, and withdraw the waiting utterances."""


@dataclass(frozen=True, slots=True)
class Escape:
    """Ends the answer, reading or ambient item that is playing, and is Stop at any other time."""


@dataclass(frozen=True, slots=True)
class StopAndSend:
    """Replace the running turn with the latest waiting utterance."""


class Part(StrEnum):
    RESPONSE = "response"  # Read full response
    QUESTION = "question"  # Repeat question
    SPEECH = "speech"  # Replay


@dataclass(frozen=True, slots=True)
class Read:
    part: Part
    turn: int | None = None  # None is the latest turn that has such a part
    start: int = 0  # Read from here: a character of the response, whose sentence comes first


@dataclass(frozen=True, slots=True)
class CopyFailed:
    """The desktop could not carry out a Copy."""


@dataclass(frozen=True, slots=True)
class Discard:
    turn: int | None = None  # None is every waiting utterance


@dataclass(frozen=True, slots=True)
class Resume:
    """Send the utterances that are held."""


@dataclass(frozen=True, slots=True)
class Retry:
    turn: int | None = None  # None is the latest turn that can be retried


@dataclass(frozen=True, slots=True)
class Decide:
    verdict: Verdict
    approval: int | None = None  # None is the one on the card


@dataclass(frozen=True, slots=True)
class AnswerQuestion:
    answer: UserAnswer
    question: QuestionKey | None = None  # None is the one on the card, here and below


@dataclass(frozen=True, slots=True)
class DeclineQuestion:
    """Answer none of the questions in its form. The agent goes on without."""

    question: QuestionKey | None = None


@dataclass(frozen=True, slots=True)
class PreviousQuestion:
    question: QuestionKey | None = None


@dataclass(frozen=True, slots=True)
class CancelJob:
    job: int


@dataclass(frozen=True, slots=True)
class Choose:
    """A coding agent's mode, model or effort."""

    kind: OptionKind
    value: str


@dataclass(frozen=True, slots=True)
class SwitchAgent:
    agent: str


@dataclass(frozen=True, slots=True)
class Pause:
    """Pause what is being spoken, or go on from the start of its sentence."""


@dataclass(frozen=True, slots=True)
class Skip:
    sentences: int = 1  # below zero is back


@dataclass(frozen=True, slots=True)
class TryVoice:
    """Say a sample sentence."""


@dataclass(frozen=True, slots=True)
class MeterMicrophone:
    """Open the microphone to try it, or stop doing so."""

    on: bool
    transcribes: bool = False  # what is said comes back as TrialWords, and goes nowhere else


Act = (
    SwitchAgent | Send | TalkKey | Flip | Stop | Escape | StopAndSend | Read | Discard | Resume | Retry
    | Decide | CancelJob | Pause | Skip | TryVoice | MeterMicrophone | EditDraft | CopyFailed
    | AnswerQuestion | DeclineQuestion | PreviousQuestion | AttachImage | RemoveImage
    | Choose
)  # fmt: skip
"""What the user does within a conversation."""


@dataclass(frozen=True, slots=True)
class FindConversations:
    """Answered with a ConversationList, and again whenever they change."""

    query: str = ""  # empty lists them all


@dataclass(frozen=True, slots=True)
class NewConversation:
    """With the agent in front. Its running turn is stopped, and its jobs are interrupted."""


@dataclass(frozen=True, slots=True)
class OpenConversation:
    """Ends its agent's work as NewConversation does. One that cannot be continued comes as Archived."""

    number: int
    turn: int | None = None  # the one to show


@dataclass(frozen=True, slots=True)
class ShowEarlier:
    """Also show the earlier turns, which were left on disk."""


@dataclass(frozen=True, slots=True)
class RenameConversation:
    number: int
    title: str  # empty goes back to its first words


@dataclass(frozen=True, slots=True)
class ExportConversation:
    number: int
    path: Path


@dataclass(frozen=True, slots=True)
class DeleteConversation:
    number: int


ConversationIntent = (
    FindConversations | NewConversation | OpenConversation | ShowEarlier | RenameConversation
    | ExportConversation | DeleteConversation
)  # fmt: skip
"""What the user does with whole conversations."""


@dataclass(frozen=True, slots=True)
class Tune:
    """Change these settings of the voice, and keep them. None leaves one as it is."""

    speed: float | None = None
    volume: float | None = None
    voice: str | None = None  # one of DesktopSettings.voices, for the agent in front


@dataclass(frozen=True, slots=True)
class ListEarlier:
    """The conversations that the agent in front keeps. Answered with EarlierConversations."""


@dataclass(frozen=True, slots=True)
class ResumeEarlier:
    """Ends the agent's work as OpenConversation does."""

    conversation: str


@dataclass(frozen=True, slots=True)
class FindFiles:
    """Of the project in front. Answered with FoundFiles, if there is one."""

    query: str


@dataclass(frozen=True, slots=True)
class IgnoreRecorder:
    """From now on, this program's use of the microphone is no call."""

    program: str


@dataclass(frozen=True, slots=True)
class SettingsChanged:
    """The settings file has just been written."""


@dataclass(frozen=True, slots=True)
class Begin:
    """The user has agreed in the first-run guide: fetch and load the models."""


@dataclass(frozen=True, slots=True)
class TryAgain:
    """Load or start again what this topic's problem is about. If it fails again, that is told again."""

    topic: str


@dataclass(frozen=True, slots=True)
class OpenFile:
    """In the user's editor, if it is inside the project."""

    project: str
    path: str
    line: int = 1


Intent = (
    Act
    | ConversationIntent
    | ProjectIntent
    | Tune
    | IgnoreRecorder
    | SettingsChanged
    | Begin
    | TryAgain
    | OpenFile
    | FindFiles
    | ListEarlier
    | ResumeEarlier
)
