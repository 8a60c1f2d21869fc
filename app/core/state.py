"""The core's whole state, and the step in which rules change a copy of it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.intents import Switch
from saywell.app.conversation.session import SessionState
from saywell.app.conversation.turns import PATIENT_SILENCE, Origin
from saywell.app.conversation.updates import Alert, Discretion, Draft
from saywell.app.core.approvals import Approvals
from saywell.app.core.effects import Cue, Effect, SetDevices
from saywell.app.core.jobs import Jobs
from saywell.app.core.line import Utterance, UtteranceLine
from saywell.app.core.notices import Notices
from saywell.app.core.questions.forms import Forms
from saywell.app.core.queues import EndedPlayback, ItemKind, Queues
from saywell.app.core.talk_key import TalkKeyState
from saywell.app.journal.conversation import Conversation
from saywell.app.speech.marks import Marks
from saywell.app.speech.phrases import phrase, phrase_language

# Seconds after an answer, or the wake word alone, in which an utterance needs no wake word.
FOLLOW_UP = 8.0

TimingStage = Literal[
    "transcript", "admission", "request", "first_notice", "reply_end", "speech_request", "first_sound"
]


@dataclass(frozen=True, slots=True)
class AgentOptions:
    """What the settings say of one agent."""

    names: tuple[str, ...] = ()  # by which an utterance may address it
    project_names: tuple[str, ...] = ()  # more of them, which do not stand in for the wake word
    title: str = ""  # what it is called aloud, if not by its key
    program: str = ""  # a coding agent's own name, which several projects may share
    folder: str = ""  # where it works, if it is a coding agent
    in_terminal: bool = False
    colleague: str | None = None  # its name, when there is one
    colleague_folder: str = ""
    narrated: frozenset[Origin] = frozenset()  # the turns whose text may go to the narrator
    narrator_is_named: bool = False  # by the user; otherwise it is the agent's own model
    stream_ambient: bool = False
    keeps_history: bool = False
    acts_unasked: bool = False
    asks_early: bool = True
    language: str = "auto"
    wake_word: str = ""
    cleans_up: bool = False
    cues: bool = False
    speed: float = 1.0
    volume: float = 1.0
    has_window: bool = False

    @property
    def patient(self) -> bool:
        """Reopening a turn undoes nothing that such an agent has remembered or done."""
        return self.keeps_history or self.acts_unasked


@dataclass(frozen=True, slots=True)
class RunningTurn:
    """A turn whose reply has not ended."""

    id: int
    origin: Origin
    marks: Marks = field(default_factory=Marks)
    calls: frozenset[str] = frozenset()
    step: str = ""  # of its plan, while one is in progress
    tool: tuple[str, str] | None = None  # the id and name of the latest call, while it runs
    accepted: bool = False
    corrects: "RunningTurn | None" = None  # the one that it has steered, whose calls may still be running
    stopped: bool = False  # and not acknowledged yet
    streamed: str = ""  # the ambient sentences that are already queued
    streamed_to: int | None = 0  # how far into the response; None once the user has ended them


@dataclass(frozen=True, slots=True)
class Timing:
    turn: int
    speech_end: float
    stages: tuple[tuple[TimingStage, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Ask:
    """Another program's `ask`, which waits for the user's next utterance."""

    ticket: int
    turn: int
    agent: str  # whose conversation shows it
    text: str


@dataclass(frozen=True, slots=True, order=True)
class RecentUtterance:
    """One that "scratch that" may mean."""

    order: int  # its id, or a later number if it was held and then resumed
    agent: str
    id: int


@dataclass(frozen=True, slots=True)
class HeardTurn:
    """The turn whose speech or response was heard last."""

    agent: str
    turn: int
    at: float


@dataclass(frozen=True, slots=True)
class SaidToHalt:
    """A "stop" or a "wait", which may turn out to be the first word of a sentence."""

    utterance: Utterance
    had_effect: bool


@dataclass(slots=True)
class AgentState:
    """One agent's line, turn and jobs. Like the State, it is changed only as a copy."""

    name: str
    options: AgentOptions = field(default_factory=AgentOptions)
    line: UtteranceLine = field(default_factory=UtteranceLine)
    turn: RunningTurn | None = None
    early_request: int | None = None  # the utterance for which the model has been asked ahead
    unprompted: RunningTurn | None = None
    narrating: tuple[RunningTurn, ...] = ()
    notices: Notices = field(default_factory=Notices)
    jobs: Jobs = field(default_factory=Jobs)
    session: SessionState = field(default_factory=SessionState)
    choosing: bool = False  # an option was chosen by voice, and the agent has yet to answer
    timings: tuple[Timing, ...] = ()
    cut_off: str | None = None  # how much was heard of an answer, until the agent has been told
    reopenable: Utterance | None = None  # the latest utterance, while it is hands-free and not taken back
    answer_began: float | None = None  # when its answer began to sound
    edits_approved: tuple[int, ...] = ()  # the turns or jobs in which the user has approved all
    correction_until: float = -math.inf  # after a lone "wait", what is begun by then is a correction
    taken_back: bool = False  # a message that the agent remembers, until it has been told
    images: tuple[TurnImage, ...] = ()  # for its next turn
    sent_images: tuple[int, tuple[TurnImage, ...]] = (0, ())  # the latest turn that had any, for a retry
    draft: Draft = Draft(0, "")  # noqa: RUF009 (it is frozen)

    @property
    def title(self) -> str:
        title = self.options.title or self.name
        return title[:1].upper() + title[1:]

    @property
    def own_name(self) -> str:
        """As the settings and the command line have it, in whichever project it works."""
        return self.options.program or self.name

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.options.project_names, *self.options.names)

    @property
    def at_work(self) -> bool:
        return bool(self.turn or self.unprompted or self.narrating or self.jobs.at_work or self.choosing)

    @property
    def patient_until(self) -> float:
        """Hearing waits long only for the agent in front, so words that name another wait the rest here."""
        first = self.line.next
        if not (first and first.hands_free and self.options.patient):
            return -math.inf
        until = first.times.ended + PATIENT_SILENCE
        goes_on = any(place.hands_free and place.times.began < until for place in self.line.captures)
        return math.inf if goes_on else until

    @property
    def live_turn(self) -> RunningTurn | None:
        return self.turn if self.turn and not self.turn.stopped else None

    @property
    def terminal_turn(self) -> RunningTurn | None:
        return self.unprompted if self.options.in_terminal else None

    @property
    def running(self) -> RunningTurn | None:
        """The turn that it works on, whether Saywell has sent it or not."""
        return self.terminal_turn or self.live_turn

    def runs(self, turn: int) -> bool:
        return any(each and each.id == turn for each in (self.terminal_turn, self.live_turn))


@dataclass(slots=True)
class State:
    """The agents, and the speaker and microphone that they share. `step` only ever assigns to a copy."""

    agents: Mapping[str, AgentState]
    active: str
    switches: frozenset[Switch] = frozenset({Switch.SPEAK})
    last_id: int = 0
    last_draft: int = 0
    recent: tuple[RecentUtterance, ...] = ()
    said_to_halt: SaidToHalt | None = None
    queues: Queues = field(default_factory=Queues)
    approvals: Approvals = field(default_factory=Approvals)
    forms: Forms = field(default_factory=Forms)
    asks: tuple[Ask, ...] = ()
    last_played: EndedPlayback | None = None
    last_heard: HeardTurn | None = None  # until the user sends a turn or switches
    heard_from: tuple[str, float] = ("", -math.inf)  # the terminal whose speech was the last, and its end
    answered_in_terminal: tuple[int, float] = (0, -math.inf)  # a request that was spoken here, and when
    last_read: tuple[int, int] | None = None  # the turn, and where in its response a part was last begun
    acknowledges_opening: bool = False  # a new conversation has been asked for by voice
    background_held_until: float = -math.inf  # after Stop, nothing from the background is spoken until then
    follow_up_until: float = -math.inf  # an utterance that begins by then needs no wake word
    key: TalkKeyState = field(default_factory=TalkKeyState)
    key_used: bool = False  # since the conversation was last quiet
    devices_open_until: float = -math.inf
    metering: bool = False
    hearing_trial: bool = False  # what is said is shown, and is no utterance
    microphone_works: bool = True
    microphone_is_bluetooth: bool = False
    discretion: frozenset[Discretion] = frozenset()
    asked_in_call: frozenset[int] = frozenset()  # turns whose answers are spoken all the same
    held_alert: str = ""  # the latest that discretion keeps off the screen
    heard_language: str = "en"  # of the last words that were meant for Saywell
    closed: bool = False
    devices: SetDevices = field(default_factory=SetDevices)

    @property
    def front(self) -> AgentState:
        """The agent that the user is talking to."""
        return self.agents[self.active]

    @property
    def language(self) -> str:
        """The user's: the one that is set, or else the one last heard."""
        chosen = self.front.options.language
        return self.heard_language if chosen == "auto" else chosen

    @property
    def phrase_language(self) -> str:
        return phrase_language(self.language)

    def phrase(self, name: str, **fields: object) -> str:
        """One that is to be spoken."""
        return phrase(name, self.language, **fields)

    def name_of(self, agent: AgentState, helper: str = "", language: str = "en") -> str:
        """Of it, or of its "colleague" or "subagent". Empty for the agent in front, unless it has a name.

        One that has a name is named, since another may be in front by the time this is heard.
        """
        if agent.names or agent is not self.front:
            return phrase(f"its_{helper}", language, agent=agent.title) if helper else agent.title
        return helper and phrase(f"the_{helper}", language)

    @property
    def key_down(self) -> bool:
        return self.key.down

    @property
    def capturing(self) -> bool:
        return any(agent.line.captures for agent in self.agents.values())

    @property
    def open_ask(self) -> Ask | None:
        """The question that an utterance beginning now would answer: one that the user has begun to hear."""
        unheard = any(item.kind is ItemKind.ASK and not item.has_sounded for item in self.queues.all)
        return self.asks[0] if self.asks and not unheard else None

    @property
    def quiet(self) -> bool:
        return not (
            self.user_talking or self.queues.playing or any(agent.turn for agent in self.agents.values())
        )

    @property
    def user_talking(self) -> bool:
        return self.key_down or self.capturing


@dataclass(frozen=True, slots=True)
class Lexicon:
    """What the rules must know of words. It comes from dictionaries, which the runtime loads."""

    is_ordinary: Callable[[str], bool]
    is_distinct: Callable[[str], bool]  # no other word sounds like it
    language_of: Callable[[str, str], str]  # a text's, given the one that is expected
    with_names: Callable[[str, str], str] = lambda agent, words: words  # as that agent's project spells them


@dataclass(slots=True, kw_only=True)
class Step(State):
    """A copy of the state, with the time of the event, what came before it, and the effects so far."""

    now: float
    pasts: Mapping[str, Conversation]  # read only, and without this step's own entries
    lexicon: Lexicon
    effects: list[tuple[str, Effect]] = field(default_factory=list)

    @classmethod
    def of(cls, state: State, now: float, pasts: Mapping[str, Conversation], lexicon: Lexicon) -> "Step":
        copy = replace(state, agents={name: replace(agent) for name, agent in state.agents.items()})
        return cls(**_fields(copy), now=now, pasts=pasts, lexicon=lexicon)

    def state(self) -> State:
        return State(**_fields(self))

    def past(self, agent: AgentState) -> Conversation:
        return self.pasts[agent.name]

    def do(self, agent: AgentState, *effects: Effect) -> None:
        self.effects.extend((agent.name, effect) for effect in effects)

    def language_of(self, text: str) -> str:
        """For the voice. Where the text leaves doubt, it is the user's."""
        return self.lexicon.language_of(text, self.language)

    def cue(self, cue: Cue) -> None:
        if self.front.options.cues and Switch.SPEAK in self.switches:
            self.do(self.front, cue)

    def alert(self, text: str) -> None:
        if self.discretion:
            self.held_alert = text
        else:
            self.do(self.front, Alert(text))

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def mark(self, agent: AgentState, turn: int | None, stage: TimingStage) -> None:
        """Note the first time that the turn reaches this stage."""
        agent.timings = tuple(
            replace(timing, stages=(*timing.stages, (stage, self.now)))
            if timing.turn == turn and stage not in dict(timing.stages)
            else timing
            for timing in agent.timings
        )


def _fields(state: State) -> dict[str, Any]:
    return {each.name: getattr(state, each.name) for each in fields(State)}
