"""What the settings dialog and the first-run guide need of the app."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Literal, Protocol

from saywell.app.ports.terminals import TerminalConnections
from saywell.app.settings.setting import Key, Option, Setting

SettingValue = str | bool | float | tuple[str, ...] | None  # None is "not set"
KeySource = Literal["environment", "keyring", "none"]
Purpose = Literal["hearing", "voice", "agent"]
ANY_AGENT = ("agents", "")


@dataclass(frozen=True, slots=True)
class Amend:
    """A change to a list, which spares whatever someone else has put into it meanwhile."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Rename:
    """A change to ("agents", NAME). There, None removes the agent."""

    name: str


Change = SettingValue | Amend | Rename
Changes = Sequence[tuple[Key, Change]]  # in the order in which they were made


@dataclass(frozen=True, slots=True)
class Download:
    purpose: Purpose
    label: str
    size: int | None  # bytes still to come; None when only the hub could tell


@dataclass(frozen=True, slots=True)
class RecommendedModel:
    """A transcriber's model that is too large to be fetched unasked."""

    model: str  # as `hearing.model` names it
    label: str
    merit: str
    obstacle: str  # why it is not for this user or this computer
    chosen: bool
    downloads: tuple[Download, ...]


@dataclass(frozen=True, slots=True)
class NewAgent:
    """An agent that can be added, and the change that adds it."""

    name: str
    label: str
    kind: Literal["program", "server", "other"]
    change: tuple[Key, str]
    lacks_adapter: bool = False


@dataclass(frozen=True, slots=True)
class Review:
    """Why changes are held."""

    missing: str = ""  # what must be filled in before they can be written
    cautions: tuple[str, ...] = ()  # such as that audio would leave the machine
    downloads: tuple[Download, ...] = ()


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The settings with the held changes. The mappings have just the keys that have an effect."""

    settings: Mapping[Key, Setting] = field(default_factory=dict)
    values: Mapping[Key, SettingValue] = field(default_factory=dict)
    options: Mapping[Key, Sequence[Option]] = field(default_factory=dict)
    agents: tuple[str, ...] = ()  # those that have a section
    new_agents: tuple[NewAgent, ...] = ()
    downloads: tuple[Download, ...] = ()  # what these settings need and the disk lacks
    review: Review = Review()
    recommended: RecommendedModel | None = None
    local_voices: Mapping[str, str] = field(default_factory=dict)  # each engine's name, and its merit


class Asking(Enum):
    """Which changes are held until the user accepts them."""

    AS_NEEDED = auto()
    NOT_FOR_DOWNLOADS = auto()  # in the guide, where nothing is fetched until it has been announced
    ALWAYS = auto()


class SettingsStore(Protocol):
    """Its methods block, and may raise SaywellError. Edits are for one thread, and say if they wrote."""

    path: Path

    @property
    def declared(self) -> Sequence[tuple[Key, Setting]]:
        """The settings of every protocol and engine, with an agent's under ANY_AGENT. It does not block."""

    @property
    def terminals(self) -> TerminalConnections:
        """They are not in the file, since connecting changes another program's files too."""

    def read(self) -> Snapshot: ...

    def propose(self, changes: Changes) -> bool:
        """They are held while they lack something, or until the user has accepted what they bring."""

    def accept(self, seen: Review) -> bool:
        """Write what is held, unless the file has changed so that there is something else to accept."""

    def discard(self) -> bool: ...

    def set_key(self, section: Key, key: str | None) -> bool:
        """Put the key of that section's server into the keyring. None forgets it, unless another uses it."""

    def key_source(self, section: Key) -> KeySource: ...

    def list_names(self, agent: str) -> Sequence[str]:
        """Its server's models, or a Letta server's agents."""

    def test_agent(self, agent: str) -> str:
        """What was found to work. No turn is run."""

    def microphones(self) -> Sequence[Option]:
        """The first, whose value is empty, is the system's default."""

    def speakers(self) -> Sequence[Option]: ...


OpenStore = Callable[[Asking], SettingsStore]  # each store holds changes of its own
