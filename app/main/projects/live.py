"""Opens and closes projects in the running app, and keeps their list on screen and on disk."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from saywell.app.conversation.projects import CloseProject, OpenProject, ProjectIntent, ProjectList
from saywell.app.main.agents import AgentConfig
from saywell.app.main.live_settings import LiveSettings
from saywell.app.main.projects import file
from saywell.app.main.projects.headings import Headings
from saywell.app.main.projects.roster import Roster
from saywell.app.runtime.agents import Agents
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system import folders
from saywell.app.system.errors import BadInput
from saywell.app.system.projects.folder import checked_folder

RosterChange = Callable[[Roster], tuple[Roster, AgentConfig | None]]
"""Gives the new roster, and who is to come to the front. It may wait for the disk."""


class Projects:
    def __init__(
        self, settings: LiveSettings, stepper: Stepper, agents: Agents, updates: ViewUpdates
    ) -> None:
        self._settings, self._stepper, self._agents, self._updates = settings, stepper, agents, updates
        self._saved = file.KnownProjects()
        self._updates.report("project list", settings.config.projects_trouble)

    @property
    def _headings(self) -> Headings:
        return self._settings.config.headings

    async def take(self, intent: ProjectIntent) -> None:
        """Returns once the right agent is in front."""
        await self._stepper.settled()
        before = self._settings.config.roster
        if isinstance(intent, OpenProject):
            folder = await asyncio.to_thread(checked_folder, intent.folder)
            await self._change(lambda roster: _opened(roster, folder, intent.agent.lower()))
        else:
            folder = await asyncio.to_thread(self._named, intent)
            await self._change(lambda roster: _closed(roster, folder, self._front, forget=intent.forget))
        old, new = before.projects.get(folder), self._settings.config.roster.projects.get(folder)
        if old and not old.has_own_folder and not (new and new.key == old.key):
            await self._agents.release(old.key)

    def heading_of(self, identity: str) -> str:
        return self._headings.of_identity(identity)

    async def reopen(self, identity: str) -> None:
        """Open the project whose conversations these are, with their agent, if both are still there."""
        folder, agent = self._headings.places.get(identity, ("", ""))
        if agent:
            with suppress(BadInput):  # with its folder gone, the conversation can still be read
                await self.take(OpenProject(folder, agent))

    async def listed(self) -> ProjectList:
        return await asyncio.to_thread(self._headings.listed, self._front)

    async def follow_front(self) -> None:
        """Runs until it is cancelled. An agent that comes to the front makes its folder a project."""
        while True:
            front = self._front
            with self._updates.reporting("following projects"):
                await self.note_front()
            await self._stepper.settled(lambda state: state.active != front)  # noqa: B023

    async def note_front(self) -> None:
        def turned(roster: Roster) -> tuple[Roster, None]:
            agent = roster.agents.get(self._front)
            return roster.with_front(agent) if agent else roster, None

        await self._change(turned)

    @property
    def _front(self) -> str:
        return self._stepper.state.active

    def _named(self, intent: CloseProject) -> Path:
        if intent.project:
            return self._headings.folder_called(intent.project)
        front = self._settings.config.roster.agents.get(self._front)
        if front and front.terminal:
            raise BadInput("A terminal is a project for as long as its program runs. End that there.")
        if not (front and front.is_coding and front.folder):
            raise BadInput("No project is in front. Name one.")
        return front.folder

    async def _change(self, change: RosterChange) -> None:
        async with self._settings.changing:
            roster, front = await asyncio.to_thread(change, self._settings.config.roster)
            await self._settings.use_roster(roster, front.key if front else None)
            if roster.known != self._saved:
                with self._updates.reporting("saving projects"):
                    await asyncio.to_thread(file.save, folders.projects_file(), roster.known)
                    self._saved = roster.known


def _opened(roster: Roster, folder: Path, agent: str) -> tuple[Roster, AgentConfig]:
    roster = roster.opened(folder, agent)
    return roster, roster.last_opened(folder)


def _closed(roster: Roster, folder: Path, front: str, *, forget: bool) -> tuple[Roster, AgentConfig | None]:
    """From the project in front, the user goes to the one used before it."""
    agent = roster.agents.get(front)
    was_in_front = agent and agent.is_coding and agent.folder == folder  # a terminal there is not closed
    roster = roster.closed(folder, forget=forget)
    elsewhere = (each for each in roster.agents.values() if not (each.is_coding and each.folder))
    return roster, [*roster.projects.values(), *elsewhere][0] if was_in_front else None
