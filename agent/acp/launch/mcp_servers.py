"""The user's MCP servers, as an agent is told of them. It then starts and calls them itself."""

import re
from typing import Any

from acp.schema import AgentCapabilities

from saywell.agent.acp.launch.program import Launch
from saywell.agent.tools.config import McpServer, ToolFilter, api_spelling
from saywell.app.system.errors import SaywellError
from saywell.app.system.search_path import find_program, path_for


def passable(launch: Launch, abilities: AgentCapabilities) -> tuple[list[dict[str, Any]], list[str]]:
    """Those that it can be given, and each other's name with the reason."""
    passed, left_out = [], []
    for name, server in launch.mcp_servers.items():
        try:
            passed.append({"name": name, **_described(server.expanded(), launch, abilities)})
        except SaywellError as error:
            left_out.append(f"{name} ({str(error).rstrip('.')})")
    return passed, left_out


def server_env(server: McpServer) -> dict[str, str]:
    """Its variables with their real values, or as they are written if those cannot be found."""
    try:
        return server.expanded().env
    except SaywellError:
        return server.env


def _described(server: McpServer, launch: Launch, abilities: AgentCapabilities) -> dict[str, Any]:
    if server.unknown_switches or any(map(_may_exclude, server.filters)):
        raise SaywellError("The agent would get the tools that you have excluded")
    if server.url:
        kind = "sse" if server.type == "sse" else "http"
        if not getattr(abilities.mcp_capabilities, kind, False):
            raise SaywellError(f"The agent cannot reach a server by {kind.upper()}")
        return {"type": kind, "url": server.url, "headers": _pairs(server.headers)}
    if server.cwd:
        raise SaywellError("The agent cannot be told which folder it runs in")
    # The protocol wants a full path, and a relative one would name a program in the project.
    path = server.env.get("PATH", launch.env.get("PATH", ""))
    program = find_program(server.command or "", path)
    if program is None:
        raise SaywellError("Its program was not found")
    its_path = path_for(program, path)
    env = server.env if its_path == path else {**server.env, "PATH": its_path}
    return {"command": program, "args": list(server.args), "env": _pairs(env)}


def _may_exclude(tools: ToolFilter) -> bool:
    """False when all its exclusions are about other servers."""
    starts = (re.sub(r"[*?\[].*", "", glob) for glob, offered in tools.rules if not offered)
    prefixes = (tools.prefix, api_spelling(tools.prefix))
    return any(
        start.startswith(prefix) or prefix.startswith(start) for start in starts for prefix in prefixes
    )


def _pairs(values: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in values.items()]
