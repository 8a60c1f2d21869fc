"""The two speech queues, and the one item that is playing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from saywell.app.conversation.intents import Part

# Enough for the agent to see where it was cut off.
_HEARD_CHARACTERS = 600


class Kind(Enum):
    ANSWER = auto()
    NOTICE = auto()
    READING = auto()
    APPROVAL = auto()
    REMINDER = auto()  # of how to answer the open request
    QUERY = auto()
    AMBIENT = auto()


@dataclass(frozen=True, slots=True)
class Item:
    kind: Kind
    text: str | None  # None while the narrator writes it; it keeps its place meanwhile
    agent: str  # whose voice says it, and whose conversation holds its card
    language: str = "en"
    turn: int | None = None
    on_card: bool = False  # the turn's card shows what becomes of it
    is_notice: bool = False  # a fixed phrase, whose sound is never the answer's
    part: Part = Part.SPEECH  # which of its turn's texts it is
    sentence: int = 0  # where it resumes
    written: str = ""  # that sentence as it stands on screen, once it has begun
    heard_before: str = ""  # of the sentences before that one
    heard: str | None = None  # None until it has made a sound
    unheard: str = ""  # the rest of the sentence that it was paused in
    talked_over: bool = False  # paused by the user, whose words will decide its fate
    held: bool = False  # paused until the user says otherwise, and all else waits behind it
    asked_in_call: bool = False  # so the user wants to hear it all the same
    failures: int = 0


@dataclass(frozen=True, slots=True)
class Playing:
    item: Item
    ticket: int  # tells this playback's events from an earlier one's
    sentence: str = ""
    began: float = 0.0
    seconds: float = 0.0

    def at_sentence(self, index: int, text: str, written: str, seconds: float, now: float) -> "Playing":
        heard = self._heard(self.sentence) if self.sentence else self.item.heard_before
        before = heard if index > self.item.sentence else self.item.heard_before
        item = replace(self.item, sentence=index, written=written, heard_before=before, heard=heard)
        return Playing(item, self.ticket, text, now, seconds)

    def paused(self, now: float) -> Item:
        if not self.sentence:
            return self.item
        share = min(1.0, (now - self.began) / self.seconds) if self.seconds else 1.0
        words = self.sentence.split()
        cut = int(share * len(words))
        return replace(self.item, heard=self._heard(" ".join(words[:cut])), unheard=" ".join(words[cut:]))

    def _heard(self, more: str) -> str:
        return f"{self.item.heard or ''} {more}".strip()[-_HEARD_CHARACTERS:]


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
        return tuple(item for item in self.items if item.kind is not Kind.AMBIENT)

    @property
    def ambient(self) -> tuple[Item, ...]:
        return tuple(item for item in self.items if item.kind is Kind.AMBIENT)

    @property
    def next_foreground(self) -> Item | None:
        """An answer that is still being narrated holds up later answers, and nothing else."""
        blocked = False
        for item in self.foreground:
            blocked |= item.text is None
            if not (blocked and item.kind is Kind.ANSWER):
                return item
        return None

    @property
    def next_ambient(self) -> Item | None:
        ready = not self.foreground and self.ambient and self.ambient[0].text is not None
        return self.ambient[0] if ready else None

    @property
    def current(self) -> Item | None:
        """What is playing, or was until the user began to talk or paused it."""
        if self.playing:
            return self.playing.item
        return next((item for item in self.items if item.talked_over or item.held), None)

    @property
    def held(self) -> bool:
        return any(item.held for item in self.items)

    def released(self) -> "Queues":
        return self.map(lambda item: replace(item, held=False))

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
