"""Reads how MCP clients turn a server or a tool off. Whatever one of them excludes is left out."""

from collections.abc import Iterator
from typing import Any

from saywell.agent.jsonc import at, flag, members, names
from saywell.agent.tools.config import ToolFilter

# Clients spell one switch in many ways. Case, "_" and "-" do not matter either.
_ON = ("enabled", "enable", "isEnabled", "active", "isActive")
_OFF = ("disabled", "disable", "isDisabled", "inactive")
_ONLY_THESE = ("includeTools", "includedTools", "enabledTools", "allowedTools")
_NOT_THESE = ("excludeTools", "excludedTools", "disabledTools", "disallowedTools", "blockedTools")
# In a whole file: Gemini CLI's, then Claude Code's.
_SERVERS_ON = ("mcp.allowed", "allowMCPServers")
_SERVERS_OFF = ("mcp.excluded", "excludeMCPServers", "disabledMcpServers", "disabledMcpjsonServers")

ENTRY_KEYS = (*_ON, *_OFF, *_ONLY_THESE, *_NOT_THESE)
FILE_KEYS = (*_NOT_THESE, *_SERVERS_OFF, "deniedMcpServers")


def entry_is_off(entry: Any) -> bool:
    return any(flag(entry, key) for key in _OFF) or any(flag(entry, key) is False for key in _ON)


def entry_filters(entry: Any) -> Iterator[ToolFilter]:
    for key in (*_ONLY_THESE, *(["tools"] if isinstance(at(entry, "tools"), list | str) else [])):
        if (only := names(entry, key)) is not None:
            # Gemini CLI lets arguments follow a name, and ignores them.
            yield ToolFilter((("*", False), *((name.partition("(")[0], True) for name in only)))
    for key in _NOT_THESE:
        yield from _without(names(entry, key), "")


def turns_off(settings: Any, server: str) -> bool:
    """Whether a client's settings turn this server off."""
    denied = at(settings, "deniedMcpServers")
    off = [name.lower() for key in _SERVERS_OFF for name in names(settings, key) or ()]
    return (
        any((only := names(settings, key)) and server not in only for key in _SERVERS_ON)
        or server.lower() in off
        or (isinstance(denied, list) and any(at(rule, "serverName") == server for rule in denied))
        or f"mcp__{server}" in (names(settings, "permissions.deny") or ())
    )


def filters(settings: Any, server: str) -> Iterator[ToolFilter]:
    """What a client's settings say of this server's tools."""
    denied = names(settings, "permissions.deny") or ()  # Claude Code
    yield from _without([rule for rule in denied if rule.startswith("mcp__")], f"mcp__{server}__")
    for key in ("tools.exclude", *_NOT_THESE):  # with the prefixes of Gemini CLI
        for prefix in ("", f"mcp_{server}_", f"{server}__"):
            yield from _without(names(settings, key), prefix)
    yield from _opencode(settings, server)
    yield from _zed(settings, server)


def _opencode(settings: Any, server: str) -> Iterator[ToolFilter]:
    permission = at(settings, "permission")
    actions = {"*": permission} if isinstance(permission, str) else members(permission)
    rules = [
        *((glob, on) for glob, on in members(at(settings, "tools")).items() if isinstance(on, bool)),
        *((glob, action not in ("deny", {"*": "deny"})) for glob, action in actions.items()),
    ]
    if not all(on for _, on in rules):
        yield ToolFilter(tuple(rules), f"{server}_")


def _zed(settings: Any, server: str) -> Iterator[ToolFilter]:
    chosen = str(at(settings, "agent.default_profile") or "write")
    if profile := members(at(settings, "agent.profiles")).get(chosen):
        others = flag(profile, "enable_all_context_servers")
        tools = members(at(members(at(profile, "context_servers")).get(server), "tools"))
        rules = ((tool, on is True) for tool, on in tools.items())
        yield ToolFilter((("*", chosen == "write" if others is None else others), *rules))
    permissions = members(at(settings, "agent.tool_permissions.tools"))
    denied = [name for name, permission in permissions.items() if at(permission, "default") == "deny"]
    yield from _without([name for name in denied if name.startswith("mcp:")], f"mcp:{server}:")


def _without(globs: list[str] | None, prefix: str) -> Iterator[ToolFilter]:
    if globs:
        yield ToolFilter(tuple((glob, False) for glob in globs), prefix)
