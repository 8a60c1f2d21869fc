"""The terminals that are followed now, of the programs that are connected."""

import asyncio
import json
import logging
import secrets
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path

from saywell.agent.terminal.connections import ProgramConnection, connected
from saywell.agent.terminal.description import TerminalSettings
from saywell.agent.terminal.plugin import serve_plugin
from saywell.agent.terminal.program import TerminalProgram
from saywell.agent.terminal.terminal import Terminal
from saywell.app.system import folders
from saywell.app.system.atomic import write_atomically
from saywell.app.system.errors import SaywellError

log = logging.getLogger(__name__)

_DISCONNECTED = (
    "The program was disconnected from Saywell before this turn ended. It goes on in its terminal."
)


class FollowedTerminals:
    def __init__(
        self, programs: Iterable[TerminalProgram], relay: Sequence[str], report: Callable[[str, str], None]
    ) -> None:
        """`relay` is the command by which a plugin reaches `serve`."""
        self._programs, self._relay, self._report = tuple(programs), relay, report
        self.listed: dict[Terminal, TerminalSettings] = {}  # in the order of their coming
        self.changed = asyncio.Event()
        self._connected: dict[str, TerminalProgram] = {}
        self._watching: dict[tuple[TerminalProgram, Path], asyncio.Task[None]] = {}
        self._serials = count(1)
        self._refreshing = asyncio.Lock()

    async def refresh(self) -> None:
        """At the start, and whenever a program has been connected or disconnected."""
        async with self._refreshing:
            found = await asyncio.to_thread(connected)
            wanted = {(each, found[each.name].folder) for each in self._programs if each.name in found}
            self._connected.clear()  # in place, since open connections hold it
            self._connected.update({program.name: program for program, _ in wanted})
            for program, folder in self._watching.keys() - wanted:
                self._watching.pop((program, folder)).cancel()
                self.report(program, "")
                for terminal in [each for each in self.listed if each.program is program]:
                    terminal.close(_DISCONNECTED)
            for program, folder in wanted - self._watching.keys():
                self._watching[program, folder] = asyncio.create_task(self._watch(program, folder))
            await asyncio.to_thread(self._invite)

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await serve_plugin(reader, writer, self._connected, self)

    async def leave(self) -> None:
        """Before the agents close, whose Stop and denials would otherwise reach the terminals."""
        self._connected.clear()
        for terminal in self.listed:
            terminal.leave("Saywell is closing.")
        for watching in self._watching.values():
            watching.cancel()
        await asyncio.gather(*self._watching.values(), return_exceptions=True)
        await asyncio.to_thread(self._invite)

    def add(self, terminal: Terminal) -> None:
        before = self.listed.get(terminal)
        beside = [e for t, e in self.listed.items() if t is not terminal and e.folder == terminal.folder]
        free = next(number for number in count(1) if all(number != each.number for each in beside))
        self.listed[terminal] = TerminalSettings(
            terminal=terminal,
            folder=terminal.folder,
            session=terminal.session,
            serial=before.serial if before else next(self._serials),
            number=before.number if before and before.folder == terminal.folder else free,
            shares_session=any(each.session == terminal.session for each in beside),
        )
        self.changed.set()

    def remove(self, terminal: Terminal) -> None:
        self.listed.pop(terminal, None)
        self.changed.set()

    def report(self, program: TerminalProgram, problem: str) -> None:
        self._report(f"terminal {program.name}", problem)

    async def _watch(self, program: TerminalProgram, folder: Path) -> None:
        try:
            await program.watch(folder, self)
        except Exception:
            log.exception("Following %s has failed", program.label)
            self.report(program, f"{program.label} is no longer followed. Saywell's log has the details.")

    def _invite(self) -> None:
        """A plugin that was turned away tries again only once this file has changed."""
        file, programs = folders.invitation_file(), list(self._connected.values())
        for program in programs:
            ProgramConnection(program).renew_plugin()
        home = str(folders.control_folder())
        relay = {"argv": self._relay, "cwd": home, "env": {"SAYWELL_HOME": home}}
        try:
            if programs:
                write_atomically(file, json.dumps({"relay": relay, "nonce": secrets.token_hex(8)}).encode())
            else:
                file.unlink(missing_ok=True)
        except OSError as error:
            raise SaywellError(f"Terminals cannot find Saywell, as {file}: {error.strerror}.") from error
