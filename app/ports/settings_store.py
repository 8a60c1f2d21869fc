"""What the dialog and the guide need of the app. Plain values, and no Qt here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

Key = tuple[str, ...]  # a place in the file, such as ("voice", "speed") or ("agents", "coder", "folder")
Value = str | bool | float | tuple[str, ...] | None  # None is "not set"
Option = tuple[str, str]  # a value and its label
KeySource = Literal["environment", "keyring", "none"]


@dataclass(frozen=True, slots=True)
class Amend:
    """A change to a list, which spares whatever someone else has put into it meanwhile."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Rename:
    """A change to ("agents", NAME). There, None removes the agent."""

    name: str


Change = Value | Amend | Rename
Changes = Sequence[tuple[Key, Change]]  # in the order in which they were made


@dataclass(frozen=True, slots=True)
class Download:
    purpose: Literal["hearing", "voice", "agent"]
    label: str
    size: int | None  # bytes still to come; None when only the hub could tell


@dataclass(frozen=True, slots=True)
class Template:
    """What a new agent can start from."""

    name: str
    label: str
    fields: tuple[tuple[str, str], ...]
    kind: Literal["program", "server", "other"]


@dataclass(frozen=True, slots=True)
class Snapshot:
    values: Mapping[Key, Value]  # with the defaults; an agent has just the keys that its protocol takes
    options: Mapping[Key, tuple[Option, ...]]  # for the keys whose choices depend on the file or the machine
    agents: tuple[str, ...]  # those that have a section
    templates: tuple[Template, ...]
    downloads: tuple[Download, ...]  # what these settings need and the disk lacks


@dataclass(frozen=True, slots=True)
class Review:
    """What the user should know of a change before it is made."""

    missing: str = ""  # what must be filled in before it can be written
    cautions: tuple[str, ...] = ()  # such as that audio would leave the machine
    downloads: tuple[Download, ...] = ()


class SettingsStore(Protocol):
    """Every method blocks and may raise SaywellError. `held` is changes that are not written yet."""

    @property
    def path(self) -> Path: ...

    def read(self, held: Changes) -> Snapshot: ...

    def review(self, changes: Changes) -> Review:
        """Raises when they are invalid."""

    def write(self, changes: Changes) -> None:
        """All of them or none, onto the file as it is now."""

    def microphones(self) -> tuple[Option, ...]:
        """The first, whose value is empty, is the system's default."""

    def speakers(self) -> tuple[Option, ...]: ...

    def key_source(self, section: Key, held: Changes) -> KeySource:
        """Where the key for that section's server would come from now."""

    def save_key(self, section: Key, held: Changes, key: str) -> None:
        """Into the keyring, for that section's server."""

    def forget_key(self, section: Key, held: Changes) -> None:
        """Out of the keyring, unless another section uses it."""

    def list_models(self, agent: str, held: Changes) -> tuple[str, ...]:
        """Its server's models, or a Letta server's agents."""

    def test_agent(self, agent: str, held: Changes) -> str:
        """What was found to work. No turn is run."""

    def starts_at_login(self) -> bool: ...

    def start_at_login(self, on: bool) -> None: ...
