"""Saves to the settings file what the user changes outside the settings dialog."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from saywell.app.conversation.intents import Switch, Tune
from saywell.app.ports.settings_store import Amend, Change, Changes
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.settings.setting import Key
from saywell.app.system.errors import SaywellError

# Listening is left out on purpose: the microphone never opens at a start that did not ask for it.
_KEPT = {Switch.SPEAK: ("voice", "speak"), Switch.REVIEW: ("hearing", "review")}


class Preferences:
    """A change holds at once. It is saved in a thread, in order, since saving waits for the disk."""

    def __init__(self, write: Callable[[Changes], None], updates: ViewUpdates) -> None:
        self._write = write
        self._updates = updates
        self.allowed: set[str] = set()
        self.changes = 0  # what was read from the file before the last one is stale
        self._writer = ThreadPoolExecutor(1, "preferences")

    async def saved(self) -> int:
        """Wait until the changes so far are in the file, and return their number."""
        changes = self.changes
        await asyncio.get_running_loop().run_in_executor(self._writer, lambda: None)
        return changes

    def is_allowed(self, tool: str) -> bool:
        return tool in self.allowed

    def allow(self, tool: str) -> None:
        self.allowed.add(tool)
        self._save(("tools", "allow"), Amend((tool,)))

    def ignore_recorder(self, program: str) -> None:
        self._save(("hearing", "ignored_programs"), Amend((program,)))

    def remember(self, switch: Switch, on: bool) -> None:
        if switch in _KEPT:
            self._save(_KEPT[switch], on)

    def tune(self, tune: Tune, agent_with_a_voice: str | None) -> None:
        """The voice is chosen for all agents, unless the one in front has its own."""
        if tune.speed is not None:
            self._save(("voice", "speed"), tune.speed)
        if tune.volume is not None:
            self._save(("voice", "volume"), tune.volume)
        if tune.voice is not None:
            key = ("agents", agent_with_a_voice, "voice") if agent_with_a_voice else ("voice", "name")
            self._save(key, tune.voice or None)

    def _save(self, key: Key, change: Change) -> None:
        def save() -> None:
            with self._updates.reporting("saving settings"):
                try:
                    self._write([(key, change)])
                except SaywellError as error:
                    raise SaywellError(f"{error} The change holds until you quit.") from error

        self.changes += 1
        self._writer.submit(save)
