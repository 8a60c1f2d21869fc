"""What the settings put behind the core. A part that a change leaves alone stays the same object."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from saywell.agent.model.chat import Chat
from saywell.app.conversation.updates import AgentInfo, DesktopSettings
from saywell.app.core.state import AgentOptions
from saywell.app.ports.audio import Voice
from saywell.app.runtime.agent_runner import AgentFactories
from saywell.audio.hearing.models import HearingModels


class Closable(Protocol):
    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class AgentParts:
    """What stands behind one of the core's desks."""

    identity: str  # whose conversations are its own
    options: AgentOptions
    team: AgentFactories
    shared: tuple[Closable, ...]  # what its team uses with others: the tools, and the built-in model
    voice: Voice
    setup: AgentInfo
    look: DesktopSettings


@dataclass(frozen=True, slots=True)
class CleanUp:
    clean: Callable[[str], Awaitable[str]]
    chat: Chat


@dataclass(frozen=True, slots=True)
class Parts:
    seats: Mapping[str, AgentParts]
    models: HearingModels
    clean_up: CleanUp | None
    microphone: str | None
    speaker: str | None

    @property
    def closable(self) -> set[Closable]:
        of_seats = (part for seat in self.seats.values() for part in (seat.voice, *seat.shared))
        return {*of_seats, *([self.clean_up.chat] if self.clean_up else [])}

    def changed_teams(self, other: "Parts") -> list[str]:
        """The agents here that have another team in the other parts, or none."""
        seats = other.seats
        return [
            agent
            for agent, seat in self.seats.items()
            if agent not in seats or seats[agent].team is not seat.team
        ]

    def keeping_teams(self, agents: list[str], of: "Parts") -> "Parts":
        seats = dict(self.seats)
        for agent in agents:
            new = seats.get(agent, of.seats[agent])
            seats[agent] = replace(of.seats[agent], voice=new.voice, look=new.look)
        return replace(self, seats=seats)
