"""Keeps the running assistant in step with the settings files."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from saywell.app.conversation.intents import Flip, Switch
from saywell.app.main.config import Config, reload_config
from saywell.app.main.projects.roster import Roster
from saywell.app.main.wiring import Wiring
from saywell.app.runtime.live_parts import LiveParts
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.logs import explain

# How soon an edit by hand takes effect. Qt's file watcher is the only one on board, and --headless has no Qt.
_CHECK_SECONDS = 1.0


class LiveSettings:
    def __init__(
        self,
        config: Config,
        wiring: Wiring,
        parts: LiveParts,
        stepper: Stepper,
        preferences: Preferences,
        updates: ViewUpdates,
    ) -> None:
        self.config = config
        self._wiring, self._parts, self._stepper = wiring, parts, stepper
        self._preferences, self._updates = preferences, updates
        self._seen = _stamps(config)
        self._written, self._catching_up = asyncio.Event(), asyncio.Lock()
        self.changing = asyncio.Lock()  # held while a new config is derived from the present one
        self.on_change: Callable[[], None] = lambda: None

    def written(self) -> None:
        """Saywell itself has changed the file, so it is read at once."""
        self._written.set()

    async def watch(self) -> None:
        """Runs until it is cancelled."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_CHECK_SECONDS):
                    await self._written.wait()
            await self.catch_up()

    async def catch_up(self) -> None:
        """Returns once what has been written so far is in force."""
        async with self._catching_up:
            told = self._written.is_set()
            self._written.clear()
            changes = await self._preferences.saved()
            stamps = await asyncio.to_thread(_stamps, self.config)
            # With no settings file, an editor is in the middle of saving it.
            if stamps[0] and (told or stamps != self._seen):
                self._seen = stamps
                try:
                    async with self.changing:
                        await self._read(changes)
                except Exception as error:
                    self._updates.report(
                        "settings", f"{explain(error)} The last good settings stay in force."
                    )

    async def use_roster(self, roster: Roster, front: str | None) -> None:
        """With the same settings. Call it while holding `changing`."""
        before, config = self.config, replace(self.config, roster=roster)
        differs = await asyncio.to_thread(lambda: _parts_source(roster) != _parts_source(before.roster))
        if front or differs:
            await self._parts.use(await asyncio.to_thread(self._wiring.parts, config), front)
        await self._adopt(config)

    async def _adopt(self, config: Config) -> None:
        await asyncio.to_thread(lambda: config.headings.places)  # so that the event loop finds them made
        self.config = config
        self.on_change()

    async def _read(self, changes: int) -> None:
        before = self.config
        config = await asyncio.to_thread(reload_config, before)
        parts = await asyncio.to_thread(self._wiring.parts, config)
        if self._preferences.changes != changes:  # these would undo a choice made meanwhile
            self._seen = []
            return
        self._preferences.allowed = set(config.settings.tools.allow)
        for switch in (config.switches ^ before.switches) & (config.switches ^ self._stepper.state.switches):
            if switch is not Switch.LISTEN:  # its setting is for the start alone
                self._stepper.post(Flip(switch))
        another = config.roster.chosen.name != before.roster.chosen.name
        await self._parts.use(parts, config.roster.first_choice.key if another else None)
        await self._adopt(config)
        self._updates.report("settings", "")


def _parts_source(roster: Roster) -> tuple[object, ...]:
    """All that the agents' parts and names depend on."""
    return roster.agents, roster.projects, {project.folder for project in roster.known.projects}


def _stamps(config: Config) -> list[tuple[int, int] | None]:
    return [_stamp(file) for file in config.files]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        stat = file.stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size
