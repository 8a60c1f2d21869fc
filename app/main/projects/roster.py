"""Everyone whom the user can talk to: the settings' agents, a coding agent in each project, the terminals."""

from argparse import Namespace
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from saywell.app.main import agents
from saywell.app.main.agents import AgentConfig
from saywell.app.main.projects.file import KnownProjects
from saywell.app.main.settings import Settings
from saywell.app.system.errors import BadInput
from saywell.app.system.projects.folder import checked_folder


class NoCodingAgent(BadInput):
    def __init__(self) -> None:
        super().__init__(
            "A project needs a coding agent, and none was found. Install Claude Code, Codex or Gemini CLI "
            "with its ACP adapter, or add another program that speaks ACP in Settings, under Agents."
        )


@dataclass(frozen=True)
class Roster:
    """Reading it may wait for the disk, the first time."""

    settings: Settings
    chosen: AgentConfig  # who answers by the command line or the settings
    known: KnownProjects
    terminals: tuple[AgentConfig, ...] = ()

    @cached_property
    def offered(self) -> dict[str, AgentConfig]:
        """By name, each as it is set up."""
        return {agent.name: agent for agent in agents.on_offer(self.settings, self.chosen)}

    @property
    def coding(self) -> dict[str, AgentConfig]:
        return {name: agent for name, agent in self.offered.items() if agent.is_coding}

    @cached_property
    def projects(self) -> dict[Path, AgentConfig]:
        """The open ones, the last used first. One whose agent is gone is not handed to another unasked."""
        opened = {
            each.folder: self.coding[each.agent].working_in(each.folder)
            for each in self.known.projects
            if each.open and each.agent in self.coding
        }
        for agent in self.coding.values():
            if agent.has_own_folder and agent.folder:
                opened.setdefault(agent.folder, agent)
        return opened

    @cached_property
    def agents(self) -> dict[str, AgentConfig]:
        """By key. A coding agent with no folder and no project works where Saywell was started."""
        in_projects = {agent.name for agent in self.projects.values()}

        def stands_alone(agent: AgentConfig) -> bool:
            if not agent.is_coding or agent.has_own_folder:
                return True
            asked_for = agent is self.chosen or agent.name in self.settings.agents
            return agent.name not in in_projects and (asked_for or agent.folder is not None)

        alone = filter(stands_alone, self.offered.values())
        return {agent.key: agent for agent in (*alone, *self.projects.values(), *self.terminals)}

    @property
    def first_choice(self) -> AgentConfig:
        """The chosen agent where it is set up, or else in its latest project."""
        name = self.chosen.name
        return self.agents.get(name) or next(each for each in self.projects.values() if each.name == name)

    @property
    def front(self) -> AgentConfig:
        return (self.known.front and self.projects.get(self.known.front)) or self.first_choice

    def opened(self, folder: Path, name: str = "") -> "Roster":
        """With no agent named: the project's own, the one last used, or the first that there is."""
        if name and name not in self.coding:
            raise BadInput(
                f'There is no coding agent "{name}". There are: {", ".join(self.coding) or "none"}.'
            )
        own = (each.name for each in [self.projects.get(folder)] if each)
        before = self.known.find(folder)
        wishes = (name, *own, before.agent if before else "", self.known.agent, *self.coding)
        if not (name := next((each for each in wishes if each in self.coding), "")):
            raise NoCodingAgent
        agent = self.coding[name].working_in(folder)
        known = self.known.opened(folder, name, agent.identity)
        # The settings keep such a project open, for as long as they name its folder.
        return replace(self, known=known.closed(folder) if agent.has_own_folder else known).with_front(agent)

    def last_opened(self, folder: Path) -> AgentConfig:
        """The agent that `opened` has just chosen for it."""
        return self.coding[self.known.agent].working_in(folder)

    def with_front(self, agent: AgentConfig) -> "Roster":
        """With this agent in front, for the next start and for the next project."""
        if agent.terminal:  # it may be gone by then
            return self
        if agent.is_coding and agent.folder and not agent.has_own_folder:
            return replace(self, known=self.known.opened(agent.folder, agent.name, agent.identity))
        last_used = agent.name if agent.is_coding else self.known.agent
        return replace(self, known=self.known.changed(front=None, agent=last_used))

    def closed(self, folder: Path, *, forget: bool) -> "Roster":
        if (agent := self.projects.get(folder)) and agent.has_own_folder:
            raise BadInput(
                f"The settings keep {folder} open, as the folder of “{agent.name}”. Change it there."
            )
        return replace(self, known=self.known.closed(folder, forget=forget))


def at_start(roster: Roster, arguments: Namespace) -> tuple[Roster, AgentConfig]:
    """And who is in front: whom the command line asks for, or the project that was in front last."""
    chosen, asked = roster.chosen, agents.is_asked_for(arguments)
    if arguments.folder is not None:
        folder = checked_folder(arguments.folder)
        if asked and not chosen.is_coding:  # the folder is for its vocabulary and its colleague
            roster = replace(roster, chosen=replace(chosen, project=folder))
            return roster, roster.chosen
        roster = roster.opened(folder, chosen.name if asked else "")
        return roster, roster.last_opened(folder)
    if chosen.is_coding and chosen.folder and not chosen.has_own_folder:  # from a terminal, in a project
        roster = roster.opened(chosen.folder, chosen.name if asked else "")
        return roster, roster.last_opened(chosen.folder)
    front = roster.first_choice if asked else roster.front
    return roster.with_front(front), front
