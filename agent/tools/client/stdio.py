"""An MCP server as a child process that does not outlive Saywell and does not write to its terminal."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from mcp.client.stdio import StdioServerParameters, stdio_client

from saywell.agent.tools.config import McpServer
from saywell.app.system.children import watched
from saywell.app.system.errors import SaywellError
from saywell.app.system.paths import expanded
from saywell.app.system.search_path import find_program, path_for, search_path

KEPT_STDERR_BYTES = 8192  # the end of a traceback
STDERR_END_SECONDS = 0.5  # for the last output of a dead server, whose own children may hold the pipe open


class StdioTransport:
    """Its environment is the SDK's short list (HOME, PATH, …) and what its own settings name."""

    def __init__(self, server: McpServer) -> None:
        self._server = server
        self._stderr = b""

    @property
    def error_output(self) -> str:
        """The end of its standard error, which is kept nowhere else."""
        return self._stderr.decode("utf-8", "replace")

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        parameters = self._parameters()
        read_end, write_end = os.pipe()
        reader = threading.Thread(target=self._keep_stderr, args=(read_end,), name="mcp-stderr", daemon=True)
        reader.start()
        try:
            async with AsyncExitStack() as stack:
                with os.fdopen(write_end, "w") as stderr:
                    streams = await stack.enter_async_context(stdio_client(parameters, stderr))
                yield streams
        finally:
            await asyncio.to_thread(reader.join, STDERR_END_SECONDS)

    def _parameters(self) -> StdioServerParameters:
        server, command, args = self._server, self._server.command or "", list(self._server.args)
        if server.cwd and not Path(server.cwd).is_dir():
            raise SaywellError(f'Its folder {server.cwd} does not exist. Check "cwd" in its settings.')
        env = {"PATH": search_path(), **server.env}
        program = find_program(
            command
            if Path(command).name == command
            else str(Path(server.cwd or "", expanded(command)).absolute()),
            env["PATH"],
        )
        if program is None:
            raise SaywellError(f'The program "{command}" was not found. Install it, or give its full path.')
        env["PATH"] = path_for(program, env["PATH"])
        # The SDK starts a new session, and on Windows a job object that does the watchdog's work.
        command, *args = watched([program, *args])
        return StdioServerParameters(command=command, args=args, env=env, cwd=server.cwd or None)

    def _keep_stderr(self, descriptor: int) -> None:
        with os.fdopen(descriptor, "rb", buffering=0) as pipe:
            while chunk := pipe.read(KEPT_STDERR_BYTES):
                self._stderr = (self._stderr + chunk)[-KEPT_STDERR_BYTES:]
