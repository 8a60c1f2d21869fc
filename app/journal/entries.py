"""The journal's entries. Their kinds and fields are the stored format, and what `--json` prints."""

import json
from dataclasses import asdict, dataclass
from typing import ClassVar, Literal, get_args

from saywell.app.conversation.questions import FormOutcome
from saywell.app.conversation.tools import Plan, ToolAction, ToolCall, ToolResult, Verdict
from saywell.app.conversation.turns import Delivery, JobStatus, Origin, Source


@dataclass(frozen=True, slots=True)
class Queued:
    """An utterance has its words and its place in line."""

    kind: ClassVar = "queued"
    turn: int
    text: str
    origin: Origin
    from_text_box: bool = False  # in journals that have no DraftKept, it says that the box was emptied
    has_images: bool = False


@dataclass(frozen=True, slots=True)
class Withdrawn:
    kind: ClassVar = "withdrawn"
    turn: int


@dataclass(frozen=True, slots=True)
class Drafted:
    """Spoken words went to the text box."""

    kind: ClassVar = "drafted"
    text: str


@dataclass(frozen=True, slots=True)
class DraftKept:
    """All that the text box holds from now on."""

    kind: ClassVar = "draft"
    text: str
    spoken: bool = False


@dataclass(frozen=True, slots=True)
class Commanded:
    kind: ClassVar = "command"
    command: str


@dataclass(frozen=True, slots=True)
class Heard:
    """A user turn, as sent."""

    kind: ClassVar = "heard"
    turn: int
    text: str
    origin: Origin
    raw: str = ""  # the transcript before it was mended, when that differs
    project: str = ""  # the folder of a coding agent
    images: tuple[str, ...] = ()  # a small JPEG of each, in base64. The image itself is not stored


@dataclass(frozen=True, slots=True)
class Reopened:
    """The user had only paused. This turn's words begin the next that is queued."""

    kind: ClassVar = "reopened"
    turn: int


@dataclass(frozen=True, slots=True)
class Began:
    """A turn that the user did not start. A wake turn names the notes that it is about."""

    kind: ClassVar = "began"
    turn: int
    origin: Origin
    notes: tuple[int, ...] = ()
    project: str = ""


@dataclass(frozen=True, slots=True)
class TypedInTerminal:
    """The words that began a turn there, or more that joined a turn."""

    kind: ClassVar = "prompt"
    turn: int
    text: str


@dataclass(frozen=True, slots=True)
class Wrote:
    """The response so far is its first `keep` characters, and then `text`."""

    kind: ClassVar = "wrote"
    turn: int
    keep: int
    text: str


@dataclass(frozen=True, slots=True)
class Thought:
    kind: ClassVar = "thought"
    turn: int
    text: str


@dataclass(frozen=True, slots=True)
class ToolCalled:
    """It stands after what was written before it. A later entry for the same call takes its place."""

    kind: ClassVar = "tool_call"
    turn: int
    call: str
    name: str
    arguments: str
    diff: str = ""
    action: ToolAction = ToolAction.OTHER
    paths: tuple[str, ...] = ()

    @classmethod
    def of(cls, turn: int, call: ToolCall) -> "ToolCalled":
        return cls(turn, call.id, call.name, call.arguments, call.diff, call.action, call.paths)


@dataclass(frozen=True, slots=True)
class Planned:
    kind: ClassVar = "plan"
    turn: int
    plan: Plan


@dataclass(frozen=True, slots=True)
class ToolPrinted:
    """More output of a call that is still running."""

    kind: ClassVar = "tool_output"
    turn: int
    call: str
    text: str


@dataclass(frozen=True, slots=True)
class ToolReturned:
    kind: ClassVar = "tool_result"
    turn: int
    call: str
    ok: bool
    output: str
    denied: bool = False  # by the user, so it was not run
    in_background: bool = False

    @classmethod
    def of(cls, turn: int, result: ToolResult) -> "ToolReturned":
        return cls(turn, result.id, result.ok, result.output, result.denied, result.in_background)


@dataclass(frozen=True, slots=True)
class ApprovalRequested:
    kind: ClassVar = "approval"
    approval: int
    name: str
    arguments: str
    text: str  # the request as it is spoken
    turn: int | None = None
    job: int | None = None
    number: int | None = None  # that confirms it; a later entry for the same approval brings a new one
    call: str = ""


@dataclass(frozen=True, slots=True)
class Decided:
    kind: ClassVar = "decision"
    approval: int
    verdict: Verdict
    reason: str = ""


@dataclass(frozen=True, slots=True)
class QuestionAsked:
    """One of a form's questions has been reached, or gone back to."""

    kind: ClassVar = "question"
    form: int
    index: int
    question: str
    options: tuple[str, ...]
    text: str  # as it is spoken
    turn: int | None = None
    job: int | None = None


@dataclass(frozen=True, slots=True)
class FormEnded:
    kind: ClassVar = "form_ended"
    form: int
    outcome: FormOutcome
    answers: tuple[str, ...] = ()  # one for each question, empty if it was skipped
    turn: int | None = None


@dataclass(frozen=True, slots=True)
class Replied:
    kind: ClassVar = "reply"
    turn: int
    text: str
    question: str = ""


@dataclass(frozen=True, slots=True)
class Failed:
    kind: ClassVar = "failed"
    turn: int
    reason: str
    possibly_cut: bool = False  # the agent called the reply complete, but it breaks off


@dataclass(frozen=True, slots=True)
class Stopped:
    kind: ClassVar = "stopped"
    turn: int
    corrected: bool = False  # the agent was steered by the next turn, and not cancelled


@dataclass(frozen=True, slots=True)
class Retried:
    """The turn's words or notes went back in line, for a new turn."""

    kind: ClassVar = "retried"
    turn: int


@dataclass(frozen=True, slots=True)
class Spoke:
    """A turn's card. Whether it was heard follows as Played."""

    kind: ClassVar = "speech"
    turn: int
    text: str
    pronounced: str
    source: Source
    queue: Literal["foreground", "ambient"]
    remark: str = ""  # why the narrator's text is not the speech


@dataclass(frozen=True, slots=True)
class Played:
    kind: ClassVar = "played"
    turn: int
    delivery: Delivery


@dataclass(frozen=True, slots=True)
class Noticed:
    """Saywell's own words, which are on no card."""

    kind: ClassVar = "notice"
    text: str
    turn: int | None = None


@dataclass(frozen=True, slots=True)
class Timed:
    """Milliseconds from the end of speech; None for what never came."""

    kind: ClassVar = "timing"
    turn: int
    transcript: int | None = None
    admission: int | None = None
    request: int | None = None
    first_notice: int | None = None
    reply_end: int | None = None
    speech_request: int | None = None
    first_sound: int | None = None


@dataclass(frozen=True, slots=True)
class ColleagueJoined:
    kind: ClassVar = "colleague"
    name: str


@dataclass(frozen=True, slots=True)
class JobReported:
    """`detail` is the task when the job is queued, and later its tool, phase or reason."""

    kind: ClassVar = "job"
    job: int
    status: JobStatus
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Noted:
    kind: ClassVar = "note"
    note: int
    job: int
    text: str


@dataclass(frozen=True, slots=True)
class Answered:
    """The user's answer to another program's question; None when there was none."""

    kind: ClassVar = "answer"
    turn: int
    text: str | None


@dataclass(frozen=True, slots=True)
class Bookmarked:
    """The token by which an agent or colleague that keeps its own history resumes this conversation."""

    kind: ClassVar = "bookmark"
    keeper: str  # "agent", or "colleague" and its identity
    token: str


Entry = (
    Queued | Withdrawn | Drafted | Commanded | Heard | Began | Wrote | Thought | ToolCalled | ToolReturned
    | ApprovalRequested | Decided | Replied | Failed | Stopped | Retried | Spoke | Played | Noticed | Timed
    | ColleagueJoined | JobReported | Noted | Planned | Answered | Bookmarked | Reopened | DraftKept
    | ToolPrinted | QuestionAsked | FormEnded | TypedInTerminal
)  # fmt: skip

ENTRY_TYPES: dict[str, type[Entry]] = {entry_type.kind: entry_type for entry_type in get_args(Entry)}


@dataclass(frozen=True, slots=True)
class Record:
    """An entry as it stands in the journal."""

    offset: int
    time: float  # seconds since the epoch
    entry: Entry


def as_json(record: Record, **more: object) -> str:
    head = {"offset": record.offset, "kind": record.entry.kind, "time": round(record.time, 3)}
    fields = asdict(record.entry)
    if "turn" in fields and fields["turn"] is None:
        del fields["turn"]
    return json.dumps(head | fields | more)
