"""What a conversation holds: turns with their speech cards, jobs and requests for approval."""

from dataclasses import dataclass
from enum import StrEnum

from saywell.app.conversation.questions import AskedForm
from saywell.app.conversation.tools import Decision, Plan, ToolCall, ToolResult

# Seconds of silence before hands-free words go to an agent whose turn cannot be taken back.
PATIENT_SILENCE = 1.2


class Origin(StrEnum):
    VOICE = "voice"
    TYPED = "typed"
    WAKE = "wake"  # the agent's response to a colleague's notes
    AGENT = "agent"  # what the agent emitted between turns
    TERMINAL = "terminal"  # typed in the agent's terminal, or begun there by the agent
    NOTIFY = "notify"
    ASK = "ask"  # another program's question is the response, and the user's answer the words

    @property
    def ambient(self) -> bool:
        return self not in (Origin.VOICE, Origin.TYPED)

    @property
    def is_the_users(self) -> bool:
        return self in (Origin.VOICE, Origin.TYPED, Origin.TERMINAL)


class Outcome(StrEnum):
    RUNNING = "running"
    ENDED_WELL = "ended_well"
    FAILED = "failed"
    POSSIBLY_CUT = "possibly_cut"  # the agent called the reply complete, but it breaks off
    STOPPED = "stopped"
    CORRECTED = "corrected"  # the agent went on with the user's correction, which is the next turn
    WITHDRAWN = "withdrawn"  # taken back by Stop, Discard or "scratch that"; its words can be restored


class Source(StrEnum):
    AUTHORED = "authored"
    VERBATIM = "verbatim"
    QUOTED = "quoted"
    REPHRASED = "rephrased"
    NOTICE = "notice"


class Delivery(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    HEARD = "heard"
    CUT_SHORT = "cut_short"
    NOT_PLAYED = "not_played"


@dataclass(frozen=True, slots=True)
class Card:
    text: str
    source: Source
    delivery: Delivery
    remark: str = ""  # why the narrator's text is not the speech


@dataclass(frozen=True, slots=True)
class ToolUse:
    call: ToolCall
    result: ToolResult | None = None  # None while it runs, and for good if its turn ended first
    position: int = 0  # how long the response was when the call was made
    printed: str = ""  # the end of its output while it ran
    asking: bool = False  # it waits for the user's approval
    decision: Decision | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    """Turns stand in the order of their first appearance, which need not be that of their ids."""

    id: int
    origin: Origin
    words: str  # the user's; for a wake turn, the notes that it is about
    time: float  # seconds since the epoch
    outcome: Outcome = Outcome.RUNNING
    raw: str = ""  # the transcript before it was mended, when that differs from `words`
    response: str = ""  # untrusted Markdown; it only grows while the turn runs, and may change at its end
    reasoning: str = ""
    tools: tuple[ToolUse, ...] = ()
    plan: Plan | None = None
    question: str = ""
    failure: str = ""  # what happened and what to do
    can_retry: bool = False
    card: Card | None = None  # a typed turn has none, nor has planning chatter; it may follow the reply
    timing: tuple[tuple[str, int], ...] = ()  # stage, and milliseconds from the end of speech
    project: str = ""  # the folder in which a coding agent took it
    forms: tuple[AskedForm, ...] = ()  # what the agent asked the user on its way
    images: tuple[str, ...] = ()  # the thumbnails of those that went with it


class JobStatus(StrEnum):
    QUEUED = "queued"
    PICKED_UP = "picked_up"
    WORKING = "working"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"

    @property
    def open(self) -> bool:
        return self in (JobStatus.QUEUED, JobStatus.PICKED_UP, JobStatus.WORKING)


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    task: str
    statuses: tuple[tuple[JobStatus, str], ...]  # oldest first, each with its tool, phase or reason
    notes: tuple[str, ...] = ()

    @property
    def status(self) -> JobStatus:
        return self.statuses[-1][0]


class Risk(StrEnum):
    """Why a request needs a look."""

    UNCLEAR = "unclear"  # too long to be read out, or ambiguous by ear
    DESTRUCTIVE = "destructive"
    PRIVILEGED = "privileged"
    OUTSIDE = "outside"  # of the project
    SENSITIVE = "sensitive"  # a file that runs by itself, or sets the agent's permissions
    UNASKED = "unasked"  # the user's own choice of a mode that does not ask


@dataclass(frozen=True, slots=True)
class Approval:
    id: int
    call: ToolCall
    asker: str = ""  # empty for the agent in front
    project: str = ""  # the folder that the asker works in
    risk: Risk | None = None
    number: int | None = None  # to be said after "confirm". It is shown, and never spoken
    confirms_always: bool = False  # the user has said "always", and the number is for that
    answerable: bool = False  # by voice, just now. "Deny" and a click count at any time
    being_spoken: bool = False  # or about to be, after which it is answerable
