"""The adapters and options that the settings call for. What a change leaves alone stays the same object."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from saywell.app.conversation.updates import AgentInfo, DesktopSettings
from saywell.app.core.state import AgentOptions
from saywell.app.ports.audio import Voice
from saywell.app.ports.rewriting import TranscriptCleaner
from saywell.app.ports.sound import HearingModels
from saywell.app.runtime.runner.agent_runner import AgentFactories
from saywell.app.runtime.tasks import Closable


@dataclass(frozen=True, slots=True)
class AgentParts:
    """One agent's adapters, voice and options."""

    identity: str  # under which the journal keeps its conversations
    options: AgentOptions
    factories: AgentFactories
    shared: tuple[Closable, ...]  # with other agents: the tools, and the built-in model
    voice: Voice
    info: AgentInfo
    desktop: DesktopSettings
    folder: Path | None  # its project's; a model has one only from --folder


@dataclass(frozen=True, slots=True)
class Parts:
    agents: Mapping[str, AgentParts]  # the first is in front at the start
    models: HearingModels
    cleaner: TranscriptCleaner | None
    microphone: str | None
    speaker: str | None
    ignored_recorders: tuple[str, ...]

    @property
    def closable(self) -> set[Closable | None]:
        return {self.cleaner, *(part for one in self.agents.values() for part in (one.voice, *one.shared))}

    def agents_replaced_in(self, other: "Parts") -> list[str]:
        """The agents here that have other factories in the other parts, or are gone from them."""
        return [
            agent
            for agent, parts in self.agents.items()
            if agent not in other.agents or other.agents[agent].factories is not parts.factories
        ]

    def keeping(self, agents: list[str], of: "Parts") -> "Parts":
        """With these agents as they are in the other parts, but for their voices and desktop settings."""
        # Two must never write to one conversation, so one that would take over from these waits too.
        held = {of.agents[agent].identity for agent in agents}
        kept = {
            key: parts for key, parts in self.agents.items() if key in agents or parts.identity not in held
        }
        for agent in agents:
            new = kept.get(agent, of.agents[agent])
            kept[agent] = replace(of.agents[agent], voice=new.voice, desktop=new.desktop)
        return replace(self, agents=kept)
