"""The tools of all the user's MCP servers, shared by every agent that is a model."""

import asyncio
import importlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from saywell.agent.tools.config import McpServer
from saywell.agent.tools.spec import ToolError, ToolSpec, qualified_name
from saywell.app.ports.agent import AskUser, ask_no_one

if TYPE_CHECKING:
    from saywell.agent.tools.client.connection import McpConnection

FIRST_START_SECONDS = 10.0  # turns wait this long after launch for the servers; slower ones join later


class Toolbox:
    """Its owner starts and closes it. `report(server, message)` shows a problem, and "" its end."""

    def __init__(
        self,
        servers: Mapping[str, McpServer],
        allowed: Callable[[str], bool],
        report: Callable[[str, str], None],
        allow: Callable[[str], None] = lambda name: None,
    ) -> None:
        self.servers = {name: server for name, server in servers.items() if not server.disabled}
        self.allowed = allowed
        self.allow = allow
        self._report = report
        self._connections: dict[str, McpConnection] = {}
        self._starting: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Return once each server is up or has failed, or after FIRST_START_SECONDS. Never raises."""
        if self.servers and self._starting is None:
            self._starting = asyncio.create_task(self._start())
        await self._started()

    async def specs(self) -> list[ToolSpec]:
        """The tools on offer, in a steady order, which keeps a model server's prefix cache valid."""
        await self._started()
        await asyncio.gather(*(connection.refresh() for connection in self._connections.values()))
        return [replace(tool, name=name) for name, (_, tool) in sorted(self._tools().items())]

    async def call(self, name: str, arguments: dict[str, Any], ask: AskUser = ask_no_one) -> str:
        """Run a tool that is allowed or was approved; raise ToolError when it fails."""
        if (found := self._tools().get(name)) is None:
            raise ToolError(f"The tool {name} is no longer on offer.")
        connection, tool = found
        return await connection.call(tool.name, arguments, ask)

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            await self._started()
        connections, self._connections, self._starting = self._connections, {}, None
        await asyncio.gather(*(connection.close() for connection in connections.values()))

    async def _start(self) -> None:
        # Importing the SDK takes most of a second, which the event loop cannot spare.
        await asyncio.to_thread(importlib.import_module, "saywell.agent.tools.client.connection")
        from saywell.agent.tools.client.connection import McpConnection

        for name, server in self.servers.items():
            self._connections[name] = McpConnection(name, server, partial(self._report, name))
        starts = [connection.open().settled for connection in self._connections.values()]
        await asyncio.wait(starts, timeout=FIRST_START_SECONDS)

    async def _started(self) -> None:
        if self._starting and not self._starting.done():
            await asyncio.wait([self._starting])  # a cancelled turn must not cancel the start

    def _tools(self) -> dict[str, tuple["McpConnection", ToolSpec]]:
        return {
            qualified_name(server, tool.name): (connection, tool)
            for server, connection in self._connections.items()
            for tool in connection.tools
            if self.servers[server].offers(tool.name)
        }
