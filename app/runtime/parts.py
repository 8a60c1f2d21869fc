"""What the settings put behind the core. A part that a change leaves alone stays the same object."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from saywell.agent.model.chat import Chat
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.core.state import Options
from saywell.app.runtime.staff import Team
from saywell.audio.hearing.ears import Models
from saywell.audio.ports import Voice
from saywell.ui.view import Look, Setup


@dataclass(frozen=True, slots=True)
class Seat:
    """What stands behind one of the core's desks."""

    identity: str  # whose conversations are its own
    options: Options
    team: Team
    voice: Voice
    setup: Setup
    look: Look


@dataclass(frozen=True, slots=True)
class CleanUp:
    clean: Callable[[str], Awaitable[str]]
    chat: Chat


@dataclass(frozen=True, slots=True)
class Parts:
    seats: Mapping[str, Seat]
    toolbox: Toolbox
    models: Models
    clean_up: CleanUp | None
    microphone: str | None
    speaker: str | None

    @property
    def closable(self) -> set[Toolbox | Voice | Chat]:
        voices = (seat.voice for seat in self.seats.values())
        return {self.toolbox, *voices, *([self.clean_up.chat] if self.clean_up else [])}
