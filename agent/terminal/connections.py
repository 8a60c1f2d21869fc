"""Connecting and disconnecting a program, and the record of which are connected. All of it may block."""

import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from saywell.agent.terminal.program import TerminalProgram
from saywell.app.system import folders
from saywell.app.system.atomic import write_atomically
from saywell.app.system.errors import SaywellError

log = logging.getLogger(__name__)

STORED = (
    "While Saywell runs, it stores the conversations in these terminals, with what you type there, "
    "in its journal on this computer."
)


@dataclass(frozen=True, slots=True)
class Installation:
    folder: Path  # of its settings, as it was then: a shell and the desktop may not agree on it
    made: tuple[Path, ...] = ()  # the folders that were not there before, the innermost first


_RECORD = TypeAdapter(dict[str, Installation])


def connected() -> dict[str, Installation]:
    try:
        return _RECORD.validate_json(folders.connections_file().read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValidationError) as error:  # nothing is followed, until it is connected again
        log.warning("The list of connected programs could not be read", exc_info=error)
        return {}


@dataclass(frozen=True, slots=True)
class ProgramConnection:
    program: TerminalProgram

    @property
    def is_connected(self) -> bool:
        return self.program.name in connected()

    @property
    def folder(self) -> Path:
        return self._installation().folder

    def connect(self) -> str:
        """Returns the program's version, if it was found."""
        program, folder = self.program, self.program.settings_folder()
        if version := program.installed_version():
            program.check(version)
        if self.folder != folder:
            self.disconnect()
        was_connected, installation = self.is_connected, self._installation()
        try:
            program.install(folder)
            _save(connected() | {program.name: installation})
        except OSError as error:
            if not was_connected:
                self._undo(installation)
            raise SaywellError(f"{program.label} was not connected. {_cause(error)}") from error
        return version

    def disconnect(self) -> None:
        """It is no longer followed, even if its files cannot be put back."""
        installation = self._installation()
        try:
            if self.is_connected:
                _save({name: each for name, each in connected().items() if name != self.program.name})
            self._uninstall(installation)
        except OSError as error:
            raise SaywellError(f"{self.program.label} is not wholly disconnected. {_cause(error)}") from error

    def renew_plugin(self) -> None:
        """After an update of Saywell. A plugin that the user has removed stays removed."""
        file = self.program.plugin_file(self.folder)
        try:
            if file and file.exists() and file.read_bytes() != self.program.plugin_source():
                write_atomically(file, self.program.plugin_source())
        except OSError as error:
            log.warning("A plugin could not be renewed", exc_info=error)

    def _installation(self) -> Installation:
        """As it was made, or as it would be now."""
        folder = self.program.settings_folder()
        file = self.program.plugin_file(folder)
        missing = (each for each in (file.parents if file else ()) if not os.path.lexists(each))
        return connected().get(self.program.name) or Installation(folder, tuple(missing))

    def _uninstall(self, installation: Installation) -> None:
        self.program.uninstall(installation.folder)
        for folder in installation.made:
            with suppress(OSError):  # it is gone, or holds more by now
                folder.rmdir()

    def _undo(self, installation: Installation) -> None:
        try:
            self._uninstall(installation)
        except (OSError, SaywellError) as error:
            log.warning("A failed connection could not be undone", exc_info=error)


def _save(programs: dict[str, Installation]) -> None:
    write_atomically(folders.connections_file(), _RECORD.dump_json(programs, indent=2))


def _cause(error: OSError) -> str:
    place = Path(error.filename) if error.filename else None
    place = place.parent if place and place.name.startswith(".saywell-") else place
    return f"{place or 'A file'} cannot be changed: {error.strerror}."
