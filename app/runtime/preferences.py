"""The choices made in the window that outlast it, kept in the settings file."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from saywell.agent.errors import SaywellError
from saywell.app.runtime.outlet import Outlet
from saywell.app.settings.file import change_setting
from saywell.ui.intents import Switch

# Listening is left out on purpose: the microphone never opens at a start that did not ask for it.
_KEPT = {Switch.SPEAK: ("voice", "speak"), Switch.REVIEW: ("hearing", "review")}


class Preferences:
    def __init__(self, path: Path, allowed: Iterable[str], outlet: Outlet) -> None:
        self._path = path
        self._allowed = set(allowed)
        self._outlet = outlet

    def is_allowed(self, tool: str) -> bool:
        return tool in self._allowed

    def allow(self, tool: str) -> None:
        self._allowed.add(tool)
        self._save("tools", "allow", lambda tools: list(dict.fromkeys([*(tools or ()), tool])))

    def remember(self, switch: Switch, on: bool) -> None:
        if switch in _KEPT:
            self._save(*_KEPT[switch], lambda _: on)

    def _save(self, section: str, key: str, change: Callable[[Any], object]) -> None:
        try:
            change_setting(self._path, section, key, change)
            self._outlet.report("settings", "")
        except SaywellError as error:
            self._outlet.report("settings", str(error))
