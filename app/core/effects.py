"""All that the core can ask for. Journal entries are effects too, and are written before the others run."""

from dataclasses import dataclass
from typing import Literal

from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.intents import NewConversation, Switch, Tune
from saywell.app.conversation.questions import FormResult
from saywell.app.conversation.session import OptionKind
from saywell.app.conversation.tools import Decision
from saywell.app.conversation.updates import Alert, Copy, Draft, LiveWords, TrialWords
from saywell.app.journal.entries import Entry


@dataclass(frozen=True, slots=True)
class RunTurn:
    """The request is completed from the journal, once this step's entries are in it."""

    work: int
    context: tuple[str, ...] = ()
    corrects: int | None = None  # the running turn that it steers, and whose place it takes
    images: tuple[TurnImage, ...] = ()


@dataclass(frozen=True, slots=True)
class RequestEarly:
    """Ask the model before the turn is certain. The reply waits for a RunTurn with the same request."""

    words: str
    run: RunTurn


@dataclass(frozen=True, slots=True)
class DropEarlyRequest:
    pass


@dataclass(frozen=True, slots=True)
class RunJob:
    work: int


@dataclass(frozen=True, slots=True)
class CancelWork:
    work: int


@dataclass(frozen=True, slots=True)
class InterruptTerminal:
    """Stop the turn that was typed there."""


@dataclass(frozen=True, slots=True)
class CancelSubagent:
    subagent: str


@dataclass(frozen=True, slots=True)
class SetOption:
    kind: OptionKind
    value: str
    by_voice: bool = False  # so an OptionSet must follow


@dataclass(frozen=True, slots=True)
class AnswerApproval:
    work: int
    call: str
    decision: Decision


@dataclass(frozen=True, slots=True)
class AnswerForm:
    work: int
    ticket: int
    result: FormResult


@dataclass(frozen=True, slots=True)
class AnswerAsk:
    ticket: int
    text: str | None


@dataclass(frozen=True, slots=True)
class Switched:
    """This effect's agent is now in front."""


@dataclass(frozen=True, slots=True)
class Narrate:
    turn: int
    response: str
    question: str


@dataclass(frozen=True, slots=True)
class Prepare:
    """Synthesize this ahead of the gate, and play none of it."""

    text: str
    language: str


@dataclass(frozen=True, slots=True)
class Play:
    ticket: int
    text: str
    language: str
    first_sentence: int = 0


@dataclass(frozen=True, slots=True)
class Silence:
    pass


@dataclass(frozen=True, slots=True)
class SetDevices:
    microphone: bool = False
    hands_free: bool = False
    key_down: bool = False
    latched: bool = False
    patient: bool = False  # no hands-free utterance ends before the long silence
    speaker: bool = False


@dataclass(frozen=True, slots=True)
class Cue:
    name: Literal["listening", "sent"]


@dataclass(frozen=True, slots=True)
class CleanUp:
    """Have a model mend these words, and bring them back as Transcribed, also when that fails."""

    capture: int
    text: str


@dataclass(frozen=True, slots=True)
class Remember:
    switch: Switch
    on: bool


Action = (
    RunTurn | RunJob | CancelWork | AnswerApproval | AnswerForm | AnswerAsk | Switched | Narrate
    | Prepare | Play | Silence | SetDevices | Remember | Draft | Alert
    | Cue | CleanUp | LiveWords | TrialWords | Copy | Tune | NewConversation
    | SetOption | CancelSubagent | RequestEarly | DropEarlyRequest | InterruptTerminal
)  # fmt: skip
Effect = Entry | Action
