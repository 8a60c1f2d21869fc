"""What Saywell must know of a program to connect it: its versions, and what is changed for it."""

import json
import logging
import os
import re
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from saywell.app.system import folders
from saywell.app.system.children import NO_CONSOLE
from saywell.app.system.errors import SaywellError
from saywell.app.system.search_path import find_program, path_for, search_path
from saywell.app.system.text import quoted
from saywell.resources import read_text

if TYPE_CHECKING:
    from saywell.agent.terminal.plugin import PluginTerminal
    from saywell.agent.terminal.terminal import TerminalList

log = logging.getLogger(__name__)

_VERSION = re.compile(r"\d{1,9}(?:\.\d{1,9}){2}")
_VERSION_SECONDS = 20.0  # a first start unpacks the program


class TerminalProgram(ABC):
    """The methods that take its settings folder wait for the disk, and raise OSError or SaywellError."""

    name: ClassVar[str]  # of its command too
    label: ClassVar[str]
    oldest: ClassVar[str]  # version that has been run
    too_new: ClassVar[str] = ""  # the first version that is known to speak another protocol
    running_ones: ClassVar[str]  # what becomes of those that run when it is connected

    @abstractmethod
    def settings_folder(self) -> Path: ...

    @abstractmethod
    def changes(self, folder: Path) -> str:
        """What connecting changes there, to follow "Saywell"."""

    @abstractmethod
    def install(self, folder: Path) -> None: ...

    @abstractmethod
    def uninstall(self, folder: Path) -> None: ...

    def plugin_file(self, folder: Path) -> Path | None:
        return None

    def plugin_terminal(self) -> "Callable[..., PluginTerminal] | None":
        return None

    async def watch(self, folder: Path, listed: "TerminalList") -> None:  # noqa: B027
        """For one with no plugin: look for its terminals and follow them, until this is cancelled."""

    def plugin_source(self) -> bytes:
        invitation = json.dumps(str(folders.invitation_file()))
        return (read_text(f"plugins/{self.name}.js").replace("'{invitation}'", invitation) + "\n").encode()

    def installed_version(self) -> str:
        """Empty when it is not on the PATH, or does not say."""
        path = search_path()
        if not (command := find_program(self.name, path)):
            return ""
        try:
            done = subprocess.run(
                [command, "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=os.environ | {"PATH": path_for(command, path)},
                timeout=_VERSION_SECONDS,
                creationflags=NO_CONSOLE,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            log.info("%s did not tell its version", self.label, exc_info=error)
            return ""
        found = _VERSION.search(done.stdout.decode(errors="replace"))
        return found[0] if found else ""

    def check(self, version: str) -> None:
        """A build with no version in its name is tried."""
        if (numbers := _numbers(version)) and any(numbers) and numbers < _numbers(self.oldest):
            raise SaywellError(
                f"{self.label} {quoted(version)} is too old for Saywell to follow. "
                f"Update it to {self.oldest} or later."
            )
        if self.too_new and numbers >= _numbers(self.too_new):
            raise SaywellError(self.changed_protocol(version))

    def changed_protocol(self, version: str) -> str:
        return (
            f"{self.label} {quoted(version)} speaks a protocol that this Saywell does not know, so it cannot "
            f"be followed. It works in its terminal as before. Update Saywell, or use version {self.oldest}."
        )


def not_our_plugin(path: Path) -> SaywellError:
    return SaywellError(f"{path} is not Saywell's plugin, so it was left as it is. Rename it first.")


def _numbers(version: str) -> tuple[int, ...]:
    found = _VERSION.search(version)
    return tuple(map(int, found[0].split("."))) if found else ()
