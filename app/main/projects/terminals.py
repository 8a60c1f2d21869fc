"""Makes each followed terminal a project of the running app, for as long as its program runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from saywell.agent.terminal.following import FollowedTerminals
from saywell.app.main.agents import AgentConfig
from saywell.app.main.catalogue import TERMINAL_PROGRAMS
from saywell.app.main.control import relay
from saywell.app.main.live_settings import LiveSettings
from saywell.app.main.settings import BUILTIN
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.view_updates import ViewUpdates


class TerminalProjects:
    def __init__(self, settings: LiveSettings, stepper: Stepper, updates: ViewUpdates) -> None:
        self._settings, self._stepper, self._updates = settings, stepper, updates
        self.followed = FollowedTerminals(TERMINAL_PROGRAMS, relay.command(), updates.report)

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        """Enter it once the control socket listens."""
        listing = asyncio.create_task(self._keep_listed())
        try:
            with self._updates.reporting("terminals"):
                await self.followed.refresh()
            yield
        finally:
            with self._updates.reporting("terminals"):
                await self.followed.leave()
            async with self._settings.changing:  # so that no change is left half made
                listing.cancel()

    async def _keep_listed(self) -> None:
        while await self.followed.changed.wait():
            async with self._settings.changing:
                self.followed.changed.clear()
                listed, roster = self.followed.listed.values(), self._settings.config.roster
                terminals = tuple(AgentConfig(each.program.name, each, each.folder) for each in listed)
                new = (each.key for each in terminals if each.key not in roster.agents)
                front = next(new, None) if self._no_one_is_chosen else None
                with self._updates.reporting("terminals"):
                    await self._settings.use_roster(replace(roster, terminals=terminals), front)

    @property
    def _no_one_is_chosen(self) -> bool:
        """The built-in model is in front only for want of another, and the user is not talking to it."""
        config, state = self._settings.config, self._stepper.state
        spoken_to = any(each.agent == BUILTIN for each in state.recent)
        in_use = state.front.at_work or state.user_talking or state.front.draft.text or spoken_to
        return state.active == BUILTIN and not (config.has_chosen_agent or in_use)
