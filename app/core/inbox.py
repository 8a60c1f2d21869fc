"""The line: captures that hold a place in it, and utterances that wait for their turn."""

from dataclasses import dataclass, replace

from saywell.app.conversation.turns import Origin


@dataclass(frozen=True, slots=True)
class Utterance:
    id: int  # fixed when capture begins, so it is the place in line
    origin: Origin = Origin.VOICE
    words: str = ""
    raw: str = ""  # as transcribed
    capture: int | None = None  # set until the words are known
    hands_free: bool = False
    answers: int | None = None  # the approval that could be answered by voice when it began
    approval_open: bool = False  # when it began, whether or not the voice could answer it
    query: int | None = None  # and the `ask` that was open then
    began: float = 0.0
    ended: float | None = None  # the end of speech; None while the user talks
    transcribed: float | None = None
    early: bool = False  # begun before the latest reply ended, so no answer to it
    told: tuple[str, ...] = ()  # what else the agent must know of it
    held: bool = False
    withdrawn: bool = False  # Stop came before its words did
    scratched: bool = False  # or "scratch that" did, so they go to the text box too

    def readdressed(self) -> "Utterance":
        """One agent's reply or failure has no bearing on what is said to another."""
        return replace(self, early=False, held=False)


@dataclass(frozen=True, slots=True)
class Inbox:
    places: tuple[Utterance, ...] = ()

    @property
    def captures(self) -> tuple[Utterance, ...]:
        return tuple(place for place in self.places if place.capture is not None)

    @property
    def waiting(self) -> tuple[Utterance, ...]:
        return tuple(place for place in self.places if place.capture is None)

    @property
    def busy(self) -> bool:
        """Something is being said, or waits to be sent. Held utterances block nothing."""
        return any(place.capture is not None or not place.held for place in self.places)

    @property
    def next(self) -> Utterance | None:
        """The first in line, once its words are known. New utterances pass held ones."""
        first = next((place for place in self.places if not place.held), None)
        return first if first and first.capture is None else None

    def captured(self, capture: int) -> Utterance | None:
        return next((place for place in self.places if place.capture == capture), None)

    def put(self, utterance: Utterance) -> "Inbox":
        return Inbox(tuple(sorted((*self.without(utterance).places, utterance), key=lambda place: place.id)))

    def without(self, utterance: Utterance) -> "Inbox":
        return Inbox(tuple(place for place in self.places if place.id != utterance.id))

    def after_reply(self) -> "Inbox":
        return Inbox(tuple(replace(place, early=True) for place in self.places))

    def holding(self, held: bool) -> "Inbox":
        return Inbox(tuple(replace(place, held=held) for place in self.places))
