"""What the window draws. Each value is whole, and replaces the last one with its identity."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from saywell.app.conversation.intents import Hotkey, Intent, Part, Switch
from saywell.app.conversation.projects import ProjectList
from saywell.app.conversation.questions import OpenQuestion
from saywell.app.conversation.session import EarlierConversation, SessionState
from saywell.app.conversation.turns import Approval, Job, Turn


class Activity(StrEnum):
    IDLE = "idle"
    LISTENING = "listening"  # hands-free, and nobody is talking
    HEARING = "hearing"  # the key is down, or the user is talking
    TRANSCRIBING = "transcribing"
    WORKING = "working"
    ASKING = "asking"  # waiting for an approval or an answer
    SPEAKING = "speaking"


@dataclass(frozen=True, slots=True)
class Waiting:
    turn: int
    words: str
    held: bool


class Discretion(StrEnum):
    """Why listening is suspended, and automatic speech and notifications are held."""

    CALL = "call"  # another program records from the microphone
    LOCKED = "locked"


@dataclass(frozen=True, slots=True)
class Playback:
    """What is being spoken, or is paused."""

    turn: int | None  # None for what is on no turn of this conversation, such as a notice
    part: Part  # which text of that turn
    index: int  # of the sentence, from 0
    sentence: str  # as written but without Markdown's marks; a table's row also has its headings
    paused: bool = False
    start: int = 0  # where in the response the reading began


@dataclass(frozen=True, slots=True)
class AgentActivity:
    """An agent that is at work."""

    name: str
    waits: bool  # for the user's approval or answer
    doing: str  # its plan's step or its running tool, where it has one
    title: str = ""  # what it is called, if not by its name
    typed_in_terminal: bool = False  # where the user sees it work


@dataclass(frozen=True, slots=True)
class Status:
    activity: Activity = Activity.IDLE
    switches: frozenset[Switch] = frozenset({Switch.SPEAK})  # those that are on
    microphone_open: bool = False
    key_down: bool = False
    turn_running: bool = False
    can_stop: bool = False
    waiting: tuple[Waiting, ...] = ()
    approval: Approval | None = None
    ambient_waiting: int = 0
    wake_word: str = ""  # what a hands-free utterance must begin with just now, if anything
    query: str = ""  # another program's question, which the next utterance answers
    latched: bool = False  # a double tap keeps the key down
    playback: Playback | None = None
    discretion: frozenset[Discretion] = frozenset()
    at_work: tuple[AgentActivity, ...] = ()
    session: SessionState = SessionState()  # noqa: RUF009 (it is frozen)
    question: OpenQuestion | None = None
    destination: str = ""  # who gets what is being said, while any terminal is followed
    images: tuple[str, ...] = ()  # the thumbnails of those that go with the next turn

    def work_of(self, agents: tuple[str, ...]) -> Literal["waiting", "working", ""]:
        """Whether one of these waits for the user, or else works."""
        waits = [each.waits for each in self.at_work if each.name in agents]
        return "waiting" if any(waits) else "working" if waits else ""


@dataclass(frozen=True, slots=True)
class AgentInfo:
    """Who answers and how, for the window's header and its empty state."""

    agent: str
    caveat: str = ""  # such as that the built-in model is small
    online_voice: str = ""  # where audio or spoken text is sent, when it leaves the machine
    name: str = ""  # the agent's name in `agents`
    agents: tuple[tuple[str, str], ...] = ()  # the name and label of each that can be switched to


@dataclass(frozen=True, slots=True)
class Clear:
    """Another conversation's turns and jobs follow, or more of the same one's."""

    has_earlier: bool = False  # older turns are still on disk, and ShowEarlier brings them
    reveal: int | None = None  # the turn to scroll to, in place of the latest


@dataclass(frozen=True, slots=True)
class Summary:
    """A stored conversation, as the list shows it."""

    number: int
    title: str
    agent: str
    time: float  # of its latest entry
    excerpt: str = ""  # around the words that were searched for
    turn: int | None = None  # where they are
    heading: str = ""  # the key of its project or agent; empty when neither is known any more


@dataclass(frozen=True, slots=True)
class ConversationList:
    summaries: tuple[Summary, ...]  # latest first; one with nothing in it is left out
    current: int | None = None
    query: str = ""
    open: tuple[int, ...] = ()  # the conversation that each agent is in


@dataclass(frozen=True, slots=True)
class EarlierConversations:
    conversations: tuple[EarlierConversation, ...]
    trouble: str = ""  # why they could not be listed


@dataclass(frozen=True, slots=True)
class Archived:
    """A conversation that can only be read, since its agent is not here to go on with it."""

    title: str
    markdown: str  # untrusted


@dataclass(frozen=True, slots=True)
class DesktopSettings:
    """The settings that the desktop itself follows. It comes again whenever one changes."""

    hotkeys: tuple[tuple[Hotkey, str], ...] = ()  # each with its chord; one that is turned off is left out
    theme: Literal["system", "light", "dark"] = "system"
    overlay: bool = True
    close_to_tray: bool = True
    speed: float = 1.0
    volume: float = 1.0
    voice: str = ""  # of the agent in front; empty is the engine's own choice
    voices: tuple[tuple[str, str], ...] = ()  # the name and label of each that can be chosen


@dataclass(frozen=True, slots=True)
class Level:
    value: float  # the microphone's loudness, 0 to 1


@dataclass(frozen=True, slots=True)
class LiveWords:
    """A rough transcript of what the user is saying; empty once there is none to show."""

    text: str


@dataclass(frozen=True, slots=True)
class TrialWords:
    """What the user has said while trying the microphone. Empty when no words were made out."""

    text: str


@dataclass(frozen=True, slots=True)
class Draft:
    """What the text box holds in the conversation in front."""

    number: int  # another conversation's draft has another
    text: str
    spoken: bool = False  # it holds a transcript, so it is sent as a voice turn
    added: str = ""  # the words that have just joined it; adding these alone loses no keystroke


@dataclass(frozen=True, slots=True)
class FoundFiles:
    query: str
    paths: tuple[str, ...]  # inside the project, the best first


@dataclass(frozen=True, slots=True)
class Remedy:
    """A button on a problem's banner."""

    label: str
    intent: Intent


@dataclass(frozen=True, slots=True)
class Problem:
    topic: str
    message: str  # empty once the problem is over
    remedy: Remedy | None = None


@dataclass(frozen=True, slots=True)
class Progress:
    label: str
    done: int  # bytes
    total: int | None  # None when unknown
    finished: bool = False


@dataclass(frozen=True, slots=True)
class Alert:
    """An ambient item has arrived; a hidden window shows it as a desktop notification."""

    text: str


@dataclass(frozen=True, slots=True)
class Copy:
    """Put this on the clipboard."""

    text: str


@dataclass(frozen=True, slots=True)
class Raise:
    """Come to the front."""


Update = (
    Clear | Turn | Job | Status | AgentInfo | Level | LiveWords | Draft | Problem | Progress | Alert | Raise
    | ConversationList | ProjectList | Archived | DesktopSettings | Copy | FoundFiles | EarlierConversations
    | TrialWords
)  # fmt: skip

SLOWEST, FASTEST = 0.5, 2.5  # the voice's speed; beyond these it is hard to follow
