"""The line: captures that hold a place in it, and utterances that wait for their turn."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.questions import QuestionKey
from saywell.app.conversation.turns import Origin


class Channel(Enum):
    """How an utterance came."""

    KEY = auto()
    HANDS_FREE = auto()
    TEXT_BOX = auto()
    OTHER = auto()  # `ctl say`, Retry, or the journal after a restart


class UtterancePhase(Enum):
    SPEAKING = auto()
    TRANSCRIBING = auto()
    CLEANING_UP = auto()
    WAITING = auto()


class SendStatus(Enum):
    """Whether it is to be sent. This can change in any phase."""

    IN_LINE = auto()
    HELD = auto()
    WITHDRAWN = auto()  # before its words were known
    SCRATCHED = auto()  # the same, and they go to the text box


@dataclass(frozen=True, slots=True)
class ExpectedAnswer:
    """An agent's question that had been presented, and what would answer it."""

    key: QuestionKey
    picks: bool  # words that are about its options
    words: bool  # any words


@dataclass(frozen=True, slots=True)
class StateAtStart:
    """What waited for the user's answer as an utterance began, and what the voice was saying."""

    approval: int | None = None
    answerable: bool = False  # that approval had just been heard whole
    ask: int | None = None
    question: ExpectedAnswer | None = None
    reply_to: str = ""  # the terminal that the user had just heard from
    audible: str = ""  # words that the microphone may have caught


@dataclass(frozen=True, slots=True)
class Times:
    began: float = 0.0
    ended: float = math.inf  # the end of speech, where that is known
    transcribed: float | None = None


@dataclass(frozen=True, slots=True)
class Utterance:
    id: int  # fixed when capture begins, so it is the place in line
    channel: Channel = Channel.OTHER
    origin: Origin = Origin.VOICE
    words: str = ""
    raw: str = ""  # as transcribed
    phase: UtterancePhase = UtterancePhase.WAITING
    status: SendStatus = SendStatus.IN_LINE
    capture: int | None = None  # hearing's number for it
    times: Times = Times()
    at_start: StateAtStart = StateAtStart()
    early: bool = False  # begun before the latest reply ended, so no answer to it
    context: tuple[str, ...] = ()  # what else the agent must know of it
    named: str = ""  # the agent whose name begins what has been heard of it so far
    corrects: int | None = None  # the turn that it is to steer, if that is still running
    images: tuple[TurnImage, ...] = ()
    retries: bool = False

    @property
    def hands_free(self) -> bool:
        return self.channel is Channel.HANDS_FREE

    @property
    def held(self) -> bool:
        return self.status is SendStatus.HELD

    @property
    def withdrawn(self) -> bool:
        return self.status in (SendStatus.WITHDRAWN, SendStatus.SCRATCHED)

    def with_status(self, status: SendStatus) -> "Utterance":
        """What has been withdrawn stays so."""
        stays = self.withdrawn and status is not SendStatus.SCRATCHED
        return self if stays else replace(self, status=status)

    def readdressed(self) -> "Utterance":
        """One agent's reply or failure has no bearing on what is said to another."""
        return replace(self.with_status(SendStatus.IN_LINE), early=False)


@dataclass(frozen=True, slots=True)
class UtteranceLine:
    places: tuple[Utterance, ...] = ()

    @property
    def captures(self) -> tuple[Utterance, ...]:
        return tuple(place for place in self.places if place.phase is not UtterancePhase.WAITING)

    @property
    def waiting(self) -> tuple[Utterance, ...]:
        return tuple(place for place in self.places if place.phase is UtterancePhase.WAITING)

    @property
    def busy(self) -> bool:
        """Something is being said, or waits to be sent. Held utterances block nothing."""
        return bool(self.captures) or not all(place.held for place in self.places)

    @property
    def next(self) -> Utterance | None:
        """The first in line, once its words are known. New utterances pass held ones."""
        first = next((place for place in self.places if not place.held), None)
        return first if first and first.phase is UtterancePhase.WAITING else None

    def captured(self, capture: int) -> Utterance | None:
        return next((place for place in self.captures if place.capture == capture), None)

    def put(self, utterance: Utterance) -> "UtteranceLine":
        places = (*self.without(utterance).places, utterance)
        return UtteranceLine(tuple(sorted(places, key=lambda place: place.id)))

    def without(self, utterance: Utterance) -> "UtteranceLine":
        return UtteranceLine(tuple(place for place in self.places if place.id != utterance.id))

    def after_reply(self) -> "UtteranceLine":
        return UtteranceLine(tuple(replace(place, early=True) for place in self.places))

    def with_status(self, status: SendStatus) -> "UtteranceLine":
        return UtteranceLine(tuple(place.with_status(status) for place in self.places))
