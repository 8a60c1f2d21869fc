"""Connecting the programs that run in a terminal, for `saywell connect` and for the window's buttons."""

from contextlib import suppress

from saywell.agent.terminal.connections import STORED, ProgramConnection
from saywell.app.main.catalogue import TERMINAL_PROGRAMS
from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import NotRunning, request
from saywell.app.ports.terminals import ProgramState
from saywell.app.system.errors import BadInput


class ProgramConnections:
    names = tuple((program.name, program.label) for program in TERMINAL_PROGRAMS)
    stored = STORED

    def state(self, name: str) -> ProgramState:
        connection = _named(name)
        changes = f"Saywell {connection.program.changes(connection.folder)}"
        return ProgramState(connection.is_connected, changes)

    def connect(self, name: str) -> str:
        connection = _named(name)
        program, version = connection.program, connection.connect()
        _tell_the_app()
        if version:
            return f"{program.label} {version} is connected. {program.running_ones}"
        return (
            f"{program.label} is connected, though no {program.name} on the PATH has told its version. "
            f"It needs {program.oldest} or later. {program.running_ones}"
        )

    def disconnect(self, name: str) -> str:
        connection = _named(name)
        label, was_connected = connection.program.label, connection.is_connected
        try:
            connection.disconnect()
        finally:
            _tell_the_app()
        if not was_connected:
            return f"{label} is not connected."
        return f"{label} is disconnected, and all that Saywell changed is undone. Its conversations are kept."


def _named(name: str) -> ProgramConnection:
    def plain(words: str) -> str:
        return "".join(filter(str.isalnum, words.casefold()))

    for program in TERMINAL_PROGRAMS:
        if plain(name) in (program.name, plain(program.label)):
            return ProgramConnection(program)
    known = ", ".join(program.name for program in TERMINAL_PROGRAMS)
    raise BadInput(f'Saywell cannot follow "{name}" in a terminal. It can follow: {known}.')


def _tell_the_app() -> None:
    with suppress(NotRunning):
        request(ControlAction.CONNECTED)
