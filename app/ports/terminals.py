"""What the settings dialog and the guide need in order to connect the programs that run in a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class ProgramState:
    connected: bool
    changes: str  # that connecting makes, as a sentence


class TerminalConnections(Protocol):
    """Its methods block, and may raise SaywellError. `connect` and `disconnect` say what has happened."""

    @property
    def names(self) -> Sequence[tuple[str, str]]:
        """Each program's name and label."""

    @property
    def stored(self) -> str:
        """What the user must know before connecting any."""

    def state(self, name: str) -> ProgramState: ...

    def connect(self, name: str) -> str: ...

    def disconnect(self, name: str) -> str: ...
