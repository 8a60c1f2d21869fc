"""A terminal that a plugin connects: a line of JSON for each message, through the relay."""

import asyncio
import json
import logging
from abc import abstractmethod
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from pathlib import Path
from typing import Any

from saywell.agent.terminal.program import TerminalProgram
from saywell.agent.terminal.rpc import UNREADABLE, Incoming, RpcConnection, RpcMessage
from saywell.agent.terminal.terminal import Terminal, TerminalList
from saywell.app.system.errors import SaywellError
from saywell.app.system.text import storable

log = logging.getLogger(__name__)

_PROTOCOL = 1  # of the plugins in resources/plugins
_LONGEST_LINE = 64 * 2**20  # bytes; a tool's result may hold images
_PIECE = 2**16


class _Hello(Incoming):
    program: str
    protocol: int
    version: str
    session: str
    folder: str


class PluginTerminal(Terminal):
    def __init__(self, program: TerminalProgram, version: str, listed: TerminalList, rpc: RpcConnection):
        super().__init__(program, version, listed)
        self._rpc = rpc

    @abstractmethod
    def take(self, method: str, params: dict[str, Any]) -> None:
        """One of the plugin's messages."""

    def leave(self, reason: str) -> None:
        self._rpc.close()
        super().leave(reason)


async def serve_plugin(
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
    programs: Mapping[str, TerminalProgram],
    listed: TerminalList,
) -> None:
    """Until either side hangs up. `programs` are those that are connected."""

    async def send(message: dict[str, Any]) -> None:
        writer.write(json.dumps(message).encode() + b"\n")
        await writer.drain()

    terminal: PluginTerminal | None = None
    reason = "The terminal was closed, or is no longer followed, before this turn ended."
    try:
        async with aclosing(_messages(reader)) as messages:
            async for message in messages:
                if terminal and terminal.closed:
                    return
                if message.method == "hello":
                    hello = _Hello.model_validate(message.params)
                    if not (program := programs.get(hello.program)):
                        return
                    if not terminal:
                        rpc = RpcConnection(program.label, send, writer.close)
                        if not (terminal := _admitted(program, hello, listed, rpc)):
                            return
                        await rpc.send(method="welcome")
                    folder = await asyncio.to_thread(Path(storable(hello.folder)).resolve)
                    terminal.show(folder, storable(hello.session))
                elif terminal and message.method:
                    terminal.take(message.method, message.params or {})
                elif terminal:
                    rpc.answered(message)
    except ConnectionError:
        log.info("A terminal's connection was cut")
    except UNREADABLE as error:
        log.warning("A plugin's message could not be read", exc_info=error)
        if terminal:
            reason = terminal.program.changed_protocol(terminal.version)
            listed.report(terminal.program, reason)
            await rpc.send(method="farewell")
    finally:
        if terminal and not terminal.closed:
            terminal.close(reason)


def _admitted(
    program: TerminalProgram, hello: _Hello, listed: TerminalList, rpc: RpcConnection
) -> PluginTerminal | None:
    try:
        program.check(hello.version)
        if hello.protocol != _PROTOCOL:
            raise SaywellError(f"{program.label} has the plugin of another Saywell. Start it again.")
    except SaywellError as error:
        listed.report(program, str(error))
        return None
    make = program.plugin_terminal()
    return make(program, hello.version, listed, rpc) if make else None


async def _messages(reader: asyncio.StreamReader) -> AsyncGenerator[RpcMessage, None]:
    line = bytearray()
    while piece := await reader.read(_PIECE):
        *ends, rest = piece.split(b"\n")
        for end in ends:
            yield RpcMessage.model_validate(json.loads(line + end))
            line.clear()
        line += rest
        if len(line) > _LONGEST_LINE:
            raise ValueError("a message has no end")
