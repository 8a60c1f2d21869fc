"""The core's whole state, and the step in which rules change a copy of it."""

import math
from dataclasses import dataclass, field, fields, replace
from typing import Literal

from saywell.agent.marks import Marks
from saywell.app.core.approvals import Approvals
from saywell.app.core.effects import Effect, SetDevices
from saywell.app.core.inbox import Inbox
from saywell.app.core.jobs import Jobs
from saywell.app.core.notices import Notices
from saywell.app.core.queues import Queues
from saywell.app.journal.conversation import Conversation
from saywell.ui.intents import Switch
from saywell.ui.view import Origin

Stage = Literal[
    "transcript", "admission", "request", "first_notice", "reply_end", "speech_request", "first_sound"
]


@dataclass(frozen=True, slots=True)
class Options:
    colleague: str | None = None  # its name, when there is one
    narrated: frozenset[Origin] = frozenset()  # the turns whose text may go to the narrator
    stream_ambient: bool = False
    language: str = "en"


@dataclass(frozen=True, slots=True)
class Running:
    """A turn whose reply has not ended."""

    id: int
    origin: Origin
    marks: Marks = field(default_factory=Marks)
    called_tools: bool = False
    stopped: bool = False  # and not acknowledged yet
    streamed: str = ""  # the ambient sentences that are already queued
    streamed_to: int | None = 0  # how far into the response; None once the user has ended them


@dataclass(frozen=True, slots=True)
class Timing:
    turn: int
    speech_end: float
    stages: tuple[tuple[Stage, float], ...] = ()


@dataclass(slots=True)
class State:
    """Every field is immutable, and `step` only ever assigns to a copy."""

    options: Options = field(default_factory=Options)
    switches: frozenset[Switch] = frozenset({Switch.SPEAK})
    last_id: int = 0
    inbox: Inbox = field(default_factory=Inbox)
    turn: Running | None = None
    unprompted: Running | None = None
    narrating: tuple[Running, ...] = ()
    queues: Queues = field(default_factory=Queues)
    notices: Notices = field(default_factory=Notices)
    approvals: Approvals = field(default_factory=Approvals)
    jobs: Jobs = field(default_factory=Jobs)
    timings: tuple[Timing, ...] = ()
    cut_off: str | None = None  # how much was heard of an answer, until the agent has been told
    hushed_until: float = -math.inf
    key_down: bool = False
    key_used: bool = False  # since the conversation was last quiet
    awake_until: float = -math.inf
    closed: bool = False
    devices: SetDevices = field(default_factory=SetDevices)

    @property
    def user_talking(self) -> bool:
        return self.key_down or bool(self.inbox.captures)

    @property
    def live_turn(self) -> Running | None:
        return self.turn if self.turn and not self.turn.stopped else None

    @property
    def user_turn(self) -> bool:
        return bool(self.turn and not self.turn.origin.ambient)


@dataclass(slots=True, kw_only=True)
class Step(State):
    """A copy of the state, with the time of the event, what came before it, and the effects so far."""

    now: float
    past: Conversation  # read only, and without this step's own entries
    effects: list[Effect] = field(default_factory=list)

    @classmethod
    def of(cls, state: State, now: float, past: Conversation) -> "Step":
        return cls(**{f.name: getattr(state, f.name) for f in fields(State)}, now=now, past=past)

    def state(self) -> State:
        return State(**{f.name: getattr(self, f.name) for f in fields(State)})

    def do(self, *effects: Effect) -> None:
        self.effects.extend(effects)

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def mark(self, turn: int | None, stage: Stage) -> None:
        """Note the first time that the turn reaches this stage."""
        self.timings = tuple(
            replace(timing, stages=(*timing.stages, (stage, self.now)))
            if timing.turn == turn and stage not in dict(timing.stages)
            else timing
            for timing in self.timings
        )
