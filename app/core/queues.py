"""The two speech queues, and the one item that is playing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from saywell.app.conversation.intents import Part
from saywell.app.conversation.turns import Source

# Enough for the agent to see where it was cut off.
_HEARD_CHARACTERS = 600


class ItemKind(Enum):
    ANSWER = auto()
    NOTICE = auto()
    ACKNOWLEDGEMENT = auto()  # of a command; whatever it interrupts goes on after it
    READING = auto()
    APPROVAL = auto()
    REMINDER = auto()  # of how to answer the open request
    ASK = auto()
    QUESTION = auto()  # of an agent's, in the middle of its work
    OPTIONS = auto()  # of that question, or a reminder of how to answer it
    AMBIENT = auto()

    @property
    def is_passing(self) -> bool:
        """Once interrupted, it is not worth resuming."""
        return self in (ItemKind.NOTICE, ItemKind.ACKNOWLEDGEMENT)

    @property
    def is_request(self) -> bool:
        """It waits for the user's answer, so neither Escape nor a switch of agent ends it."""
        return self in (ItemKind.APPROVAL, ItemKind.REMINDER, ItemKind.ASK) or self.is_question

    @property
    def is_question(self) -> bool:
        return self in (ItemKind.QUESTION, ItemKind.OPTIONS)


class ItemPhase(Enum):
    """Of an item that is not playing."""

    NARRATING = auto()  # it keeps its place while the narrator writes its text
    QUEUED = auto()
    TALKED_OVER = auto()  # the user's words will decide whether it goes on
    HELD = auto()  # until the user says otherwise, and all else waits behind it


@dataclass(frozen=True, slots=True)
class Position:
    """How far an item has been played."""

    sentence: int = 0  # where it resumes
    written: str = ""  # that sentence as it stands on screen, once it has begun
    said: str = ""  # and as the voice says it
    heard_before: str = ""  # of the sentences before that one
    heard: str | None = None  # None until it has made a sound
    unheard: str = ""  # the rest of the sentence that it was paused in

    def heard_and(self, more: str) -> str:
        return f"{self.heard or ''} {more}".strip()[-_HEARD_CHARACTERS:]


@dataclass(frozen=True, slots=True)
class Item:
    kind: ItemKind
    text: str
    agent: str  # whose voice says it, and whose conversation holds its card
    language: str = "en"
    turn: int | None = None
    part: Part = Part.SPEECH  # which of that turn's texts it is
    card: Source | None = None  # the source of the card that shows what becomes of it
    phase: ItemPhase = ItemPhase.QUEUED
    position: Position = Position()
    failures: int = 0
    asked_in_call: bool = False  # so the user wants to hear it all the same

    @property
    def has_sounded(self) -> bool:
        return self.position.heard is not None

    @property
    def is_notice(self) -> bool:
        """A fixed phrase, whose sound is never the answer's."""
        return self.kind is ItemKind.NOTICE or self.card is Source.NOTICE


@dataclass(frozen=True, slots=True)
class Playing:
    item: Item
    ticket: int  # tells this playback's events from an earlier one's
    sentence: str = ""
    began: float = 0.0
    seconds: float = 0.0

    def at_sentence(self, index: int, text: str, written: str, seconds: float, now: float) -> "Playing":
        was = self.item.position
        heard = was.heard_and(self.sentence) if self.sentence else was.heard_before
        position = Position(index, written, text, heard if index > was.sentence else was.heard_before, heard)
        return Playing(replace(self.item, position=position), self.ticket, text, now, seconds)

    def paused(self, now: float) -> Item:
        if not self.sentence:
            return self.item
        share = min(1.0, (now - self.began) / self.seconds) if self.seconds else 1.0
        words, position = self.sentence.split(), self.item.position
        cut = int(share * len(words))
        heard, unheard = position.heard_and(" ".join(words[:cut])), " ".join(words[cut:])
        return replace(self.item, position=replace(position, heard=heard, unheard=unheard))


@dataclass(frozen=True, slots=True)
class EndedPlayback:
    item: Item
    sentence: str  # its last
    ended: float


@dataclass(frozen=True, slots=True)
class Queues:
    """One sequence holds both queues: an item's kind says which it is in."""

    items: tuple[Item, ...] = ()
    playing: Playing | None = None
    tickets: int = 0

    @property
    def all(self) -> tuple[Item, ...]:
        return (self.playing.item, *self.items) if self.playing else self.items

    @property
    def foreground(self) -> tuple[Item, ...]:
        return tuple(item for item in self.items if item.kind is not ItemKind.AMBIENT)

    @property
    def ambient(self) -> tuple[Item, ...]:
        return tuple(item for item in self.items if item.kind is ItemKind.AMBIENT)

    @property
    def next_foreground(self) -> Item | None:
        """An answer that is still being narrated holds up later answers, and nothing else."""
        blocked = False
        for item in self.foreground:
            blocked |= item.phase is ItemPhase.NARRATING
            if not (blocked and item.kind is ItemKind.ANSWER):
                return item
        return None

    @property
    def next_ambient(self) -> Item | None:
        ready = not self.foreground and self.ambient and self.ambient[0].phase is not ItemPhase.NARRATING
        return self.ambient[0] if ready else None

    @property
    def current(self) -> Item | None:
        """What is playing, or was until the user began to talk or paused it."""
        if self.playing:
            return self.playing.item
        paused = (ItemPhase.TALKED_OVER, ItemPhase.HELD)
        return next((item for item in self.items if item.phase in paused), None)

    @property
    def held(self) -> bool:
        return any(item.phase is ItemPhase.HELD for item in self.items)

    def released(self) -> "Queues":
        """What was held goes on once no one talks."""
        return self.moved(ItemPhase.HELD, ItemPhase.TALKED_OVER)

    def moved(self, old: ItemPhase, new: ItemPhase) -> "Queues":
        return self.map(lambda item: replace(item, phase=new) if item.phase is old else item)

    def add(self, item: Item) -> "Queues":
        return replace(self, items=(*self.items, item))

    def add_first(self, item: Item) -> "Queues":
        return replace(self, items=(item, *self.items))

    def map(self, change: Callable[[Item], Item]) -> "Queues":
        return replace(self, items=tuple(map(change, self.items)))

    def without(self, unwanted: Callable[[Item], bool]) -> "Queues":
        return replace(self, items=tuple(item for item in self.items if not unwanted(item)))

    def play(self, item: Item) -> "Queues":
        rest = self.without(lambda other: other is item)
        return Queues(rest.items, Playing(item, self.tickets + 1), self.tickets + 1)
