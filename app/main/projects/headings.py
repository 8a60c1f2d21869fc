"""What each project is called, and under which project or agent each stored conversation stands."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from saywell.agent.terminal.description import TerminalSettings, folder_digest, folder_digest_in
from saywell.app.conversation.projects import Heading, HeadingKind, ProjectList
from saywell.app.main.agents import AgentConfig
from saywell.app.main.projects.roster import Roster
from saywell.app.system.errors import BadInput
from saywell.app.words.addressing.agent_names import called
from saywell.app.words.addressing.project_names import ProjectName, project_names, terminal_name


class Headings:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._in_folder: dict[Path, list[AgentConfig]] = {each.folder: [] for each in roster.known.projects}
        for agent in {
            each.key: each for each in (*roster.projects.values(), *roster.agents.values())
        }.values():
            if agent.is_coding and agent.folder:
                self._in_folder.setdefault(agent.folder, []).append(agent)
        others = [agent for agent in roster.offered.values() if not agent.is_coding]
        taken = [name for agent in others for name in (agent.name, *agent.settings.aliases)]
        self._terminals = {agent.key: agent.terminal for agent in roster.terminals if agent.terminal}
        self._names = project_names(
            [*self._in_folder, *(each.folder for each in self._terminals.values())], taken
        )

    def _terminal_name(self, terminal: TerminalSettings) -> ProjectName:
        folder = terminal.folder
        several = sum(each.folder == folder for each in self._terminals.values()) > 1
        beside_project = bool(self._in_folder.get(folder))
        return terminal_name(
            self._names[folder],
            terminal.number,
            terminal.program.label,
            several=several,
            beside_project=beside_project,
        )

    def of(self, agent: AgentConfig) -> str:
        """The key of its heading."""
        return str(agent.folder) if agent.is_coding and agent.folder else agent.key

    def label(self, agent: AgentConfig) -> str:
        """For a coding agent: its project, and then its program."""
        if agent.terminal:
            return f"{self._terminal_name(agent.terminal).shown} · {agent.program}"
        return f"{self._names[agent.folder].shown} · {agent.program}" if agent.folder else agent.program

    def spoken(self, agent: AgentConfig) -> tuple[str, tuple[str, ...]]:
        """What it is called aloud, and the names that it answers to as a project."""
        if agent.terminal:
            names = self._terminal_name(agent.terminal).spoken
            return names[0], names
        if not (agent.is_coding and agent.folder):
            return "", ()
        names = self._names[agent.folder].spoken
        if self._roster.projects.get(agent.folder) == agent:
            return names[0], names
        return f"{names[0]} {agent.name}", ()

    def folder_called(self, name: str) -> Path:
        """Of an open or a recent project, from its name or its full path."""
        known = {str(each): self._names[each] for each in self._in_folder if self._kind(each).is_project}
        if Path(name).is_absolute():
            found = list({name, str(Path(name).resolve())} & known.keys())
        else:
            found = called(name, {folder: names.spoken for folder, names in known.items()})
        if len(found) == 1:
            return Path(found[0])
        shown = ", ".join(known[folder].shown for folder in found or known) or "none"
        raise BadInput(f'There is {"more than one" if found else "no"} project "{name}". There are: {shown}.')

    @cached_property
    def places(self) -> dict[str, tuple[str, str]]:
        """For each known identity: its heading, and the agent that can go on with it."""
        roster = self._roster
        past = {each: (str(one.folder), "") for one in roster.known.projects for each in one.identities}
        possible = [
            agent.working_in(folder) for folder in self._in_folder for agent in roster.coding.values()
        ]
        return past | {
            each.identity: (self.of(each), each.name) for each in (*possible, *roster.agents.values())
        }

    def of_identity(self, identity: str) -> str:
        """A terminal's earlier conversations stand under whatever has its folder now."""
        if identity in self.places:
            return self.places[identity][0]
        return self._by_digest.get(folder_digest_in(identity), "")

    @cached_property
    def _by_digest(self) -> dict[str, str]:
        terminals = {folder_digest(each.folder): key for key, each in reversed(self._terminals.items())}
        return {folder_digest(folder): str(folder) for folder in self._in_folder} | terminals

    def listed(self, front: str) -> ProjectList:
        """It looks at each folder, which may wait for the disk."""
        agents = self._roster.agents
        programs = tuple((name, agent.program) for name, agent in self._roster.coding.items())
        return ProjectList(
            tuple(self._headings()), self.of(agents[front]) if front in agents else "", programs
        )

    def _headings(self) -> Iterator[Heading]:
        for folder, agents in self._in_folder.items():
            before = self._roster.known.find(folder)
            kind = self._kind(folder)
            name = before.agent if before and kind is HeadingKind.RECENT else agents[0].name
            program = self._roster.coding[name].program if name in self._roster.coding else name
            keys, missing = tuple(agent.key for agent in agents), not os.path.isdir(folder)  # noqa: PTH112 (it never raises)
            yield Heading(
                str(folder), self._names[folder].shown, kind, keys, name, program, str(folder), missing
            )
        for key, agent in self._roster.agents.items():
            if terminal := agent.terminal:
                name, kind = self._terminal_name(terminal).shown, HeadingKind.TERMINAL
                yield Heading(key, name, kind, (key,), agent.name, agent.program, str(terminal.folder))
            elif self.of(agent) == key:
                yield Heading(key, agent.program, HeadingKind.AGENT, (key,), agent.name)

    def _kind(self, folder: Path) -> HeadingKind:
        if agent := self._roster.projects.get(folder):
            return HeadingKind.IN_SETTINGS if agent.has_own_folder else HeadingKind.OPEN
        return HeadingKind.RECENT if self._roster.known.find(folder) else HeadingKind.AGENT
