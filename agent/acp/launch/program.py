"""An agent's process, as the SDK's transport: one JSON message a line, in and out.

The SDK's own has no bound on a line, answers junk with errors, and leaves the process's children running.
"""

import asyncio
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, cast

from saywell.agent.acp.launch import presets
from saywell.agent.tools.config import McpServer
from saywell.app.system.children import PROCESS_TREE_FLAGS, ProcessTree, watched
from saywell.app.system.errors import AgentError
from saywell.app.system.search_path import find_program, path_for

MAX_LINE_BYTES = 64 * 2**20  # an image or a whole file, several times over
MAX_JUNK_LINES = 1000  # in a row; real agents print a banner or a stray log line, and go on working
KEPT_BYTES = 4096  # of what is not the protocol: the end of a traceback
LAST_OUTPUT_SECONDS = 0.25  # between its exit and the end of its output, which its children may hold open
EXIT_SECONDS = 1.0  # to save its conversation, once its input has closed
TERMINATE_SECONDS = 0.5  # and after the signal

_STDIN, _STDOUT = 0, 1


@dataclass(frozen=True, slots=True)
class Launch:
    command: Sequence[str]
    folder: Path
    env: Mapping[str, str]  # all of it
    mcp_servers: Mapping[str, McpServer]


class AcpProgram(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.fault = ""  # why the connection has ended, such as "exited with code 1"
        self._process: asyncio.SubprocessTransport
        self._tree: ProcessTree
        self._messages = asyncio.Queue[dict[str, Any] | None]()
        self._line = bytearray()
        self._junk_lines = 0
        self._stray_output = b""
        self._exited = asyncio.Event()
        self.drained = asyncio.Event()  # the end has been received

    @classmethod
    async def start(cls, command: Sequence[str], folder: Path, env: Mapping[str, str]) -> Self:
        located = _located(command, folder, env)
        argv, env = watched([located, *command[1:]]), {**env, "PATH": path_for(located, env.get("PATH", ""))}
        try:
            _, program = await asyncio.get_running_loop().subprocess_exec(
                cls, *argv, cwd=folder, env=env, start_new_session=True, creationflags=PROCESS_TREE_FLAGS
            )
        except (OSError, ValueError) as error:
            raise AgentError(f'"{command[0]}" could not be started: {error}. Check its settings.') from None
        return program

    @property
    def error_output(self) -> str:
        """The end of its standard error and stray output, which are kept nowhere else."""
        return self._stray_output.decode("utf-8", "replace")

    async def send(self, message: dict[str, Any]) -> None:
        # This never waits, so an agent that has stopped reading cannot hold up a Stop.
        if not self._input().is_closing():
            self._input().write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> dict[str, Any] | None:
        message = await self._messages.get()
        if message is None:
            self.drained.set()
        return message

    def end(self, fault: str) -> None:
        """Read no more. What has arrived is still received, and then the end."""
        if not self.fault:
            self.fault = fault
            self._line.clear()
            self._messages.put_nowait(None)

    async def close(self) -> None:
        if self._process.is_closing():
            return
        self.end("was closed")
        self._input().close()
        try:
            await self._exit(EXIT_SECONDS)
        finally:
            if self._exited.is_set():
                self._tree.leader_exited()
                self._process.close()
            else:
                await self._terminate()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._process = cast("asyncio.SubprocessTransport", transport)
        self._tree = ProcessTree(self._process.get_pid())

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd != _STDOUT:
            self._keep(data)
            return
        *ends, rest = data.split(b"\n")
        for end in ends:
            if self.fault:
                break
            self._read(bytes(self._line + end))
            self._line.clear()
        if not self.fault:
            self._line += rest
        if len(self._line) > MAX_LINE_BYTES:
            self.end(f"sent a message of over {MAX_LINE_BYTES // 2**20} MB")

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd in (_STDIN, _STDOUT):
            asyncio.get_running_loop().call_later(LAST_OUTPUT_SECONDS, self._gone)

    def process_exited(self) -> None:
        self._exited.set()
        asyncio.get_running_loop().call_later(LAST_OUTPUT_SECONDS, self._gone)

    def connection_lost(self, exc: Exception | None) -> None:
        self._gone()

    def _read(self, line: bytes) -> None:
        try:
            message = json.loads(line.decode("utf-8", "replace"))
        except (ValueError, RecursionError):
            message = None
        if (
            isinstance(message, dict)
            and "jsonrpc" in message
            and isinstance(message.get("error") or {}, dict)
        ):
            self._junk_lines = 0
            self._messages.put_nowait(message)
        elif b'"jsonrpc"' in line:  # a piece of the reply may be lost, so the rest cannot be trusted
            self.end("sent a broken message")
        else:
            self._keep(line + b"\n")
            self._junk_lines += 1
            if self._junk_lines > MAX_JUNK_LINES:
                self.end("printed text that is not the protocol")

    def _keep(self, data: bytes) -> None:
        self._stray_output = (self._stray_output + data)[-KEPT_BYTES:]

    def _gone(self) -> None:
        code = self._process.get_returncode()
        if code is None:
            self.end("closed its connection")
        else:
            self.end(f"was killed by signal {-code}" if code < 0 else f"exited with code {code}")

    def _input(self) -> asyncio.WriteTransport:
        return cast("asyncio.WriteTransport", self._process.get_pipe_transport(_STDIN))

    async def _exit(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._exited.wait(), seconds)

    async def _terminate(self) -> None:
        try:
            for ending in (self._tree.terminate, self._tree.kill):
                ending()
                await self._exit(TERMINATE_SECONDS)
        finally:
            self._process.close()


def _located(command: Sequence[str], folder: Path, env: Mapping[str, str]) -> str:
    """Its program's full path, since a relative one would be looked for in the agent's folder."""
    if not command:
        raise AgentError('The agent has no command. Give one, such as "opencode acp".')
    if not folder.is_dir():
        raise AgentError(f"The agent's folder {folder} does not exist. Create it, or choose another.")
    program = find_program(command[0], env.get("PATH"))
    if program is None:
        raise AgentError(
            presets.missing_adapter(command[0], env.get("PATH"))
            or f'The program "{command[0]}" was not found or cannot be run. '
            "Install it, or give its full path."
        )
    return program
