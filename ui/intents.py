"""What the user asks for. The window, the hotkey and `saywell ctl` all speak in these. No Qt here."""

from dataclasses import dataclass
from enum import StrEnum

from saywell.agent.port import Verdict as Verdict


@dataclass(frozen=True, slots=True)
class Send:
    text: str
    voice: bool = False  # a reviewed transcript is still a voice turn
    replacing: bool = False  # Stop and send, from the text box


@dataclass(frozen=True, slots=True)
class TalkKey:
    """The talk key or button went down or up; None is whichever it is not now."""

    down: bool | None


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
    pass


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


@dataclass(frozen=True, slots=True)
class Discard:
    turn: int | None = None  # None is every waiting utterance


@dataclass(frozen=True, slots=True)
class Resume:
    pass


@dataclass(frozen=True, slots=True)
class Retry:
    turn: int | None = None  # None is the latest turn that can be retried


@dataclass(frozen=True, slots=True)
class Decide:
    verdict: Verdict
    approval: int | None = None  # None is the one on the card


@dataclass(frozen=True, slots=True)
class CancelJob:
    job: int


@dataclass(frozen=True, slots=True)
class SwitchAgent:
    agent: str


Intent = (
    SwitchAgent
    | Send
    | TalkKey
    | Flip
    | Stop
    | Escape
    | StopAndSend
    | Read
    | Discard
    | Resume
    | Retry
    | Decide
    | CancelJob
)
