"""Keeps the running assistant in step with the settings files."""

import asyncio
from contextlib import suppress
from pathlib import Path

from saywell.app.conversation.intents import Flip, Switch
from saywell.app.main.config import Config, reload_config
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
        self._written = asyncio.Event()

    def written(self) -> None:
        """Saywell itself has changed the file, so it is read at once."""
        self._written.set()

    async def watch(self) -> None:
        """Runs until it is cancelled."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_CHECK_SECONDS):
                    await self._written.wait()
            told = self._written.is_set()
            self._written.clear()
            changes = await self._preferences.saved()
            stamps = await asyncio.to_thread(_stamps, self.config)
            # With no settings file, an editor is in the middle of saving it.
            if stamps[0] and (told or stamps != self._seen):
                self._seen = stamps
                try:
                    await self._read(changes)
                except Exception as error:
                    self._updates.report(
                        "settings", f"{explain(error)} The last good settings stay in force."
                    )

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
        front = config.agents[0].name
        await self._parts.use(parts, front if front != before.agents[0].name else None)
        self.config = config
        self._updates.report("settings", "")


def _stamps(config: Config) -> list[tuple[int, int] | None]:
    return [_stamp(file) for file in config.files]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        stat = file.stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size
