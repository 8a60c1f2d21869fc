"""Reads the MCP servers from a JSON file, as any of the usual clients writes it."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from saywell.agent import jsonc
from saywell.agent.jsonc import at, members
from saywell.agent.tools.config import McpServer
from saywell.agent.tools.config_files import exclusions
from saywell.agent.tools.config_files.unknown_switches import unknown_switches
from saywell.app.system.errors import SaywellError
from saywell.app.system.paths import expanded
from saywell.app.system.projects.folder import started_in

_LISTS = ("mcpServers", "servers", "mcp.servers", "context_servers")
# Each field's names. Cline nests them under "transport", and older versions of Zed under "command".
_FIELDS = {
    "command": ("command.path", "command"),
    "args": ("args", "command.args"),
    "env": ("env", "environment", "command.env"),
    "env_file": ("envFile",),
    "cwd": ("cwd",),
    "url": ("httpUrl", "url", "serverUrl"),
    "headers": ("headers",),
    "type": ("type",),
    "tool_seconds": ("tool_seconds",),
}
# Where a client keeps, beside its list of servers, what the user has turned off.
_CLAUDE_FILES = (".mcp.json", ".claude.json")
_CLAUDE_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
_GEMINI_SWITCHES = "mcp-server-enablement.json"


def read_mcp_json(path: Path | str) -> dict[str, McpServer]:
    """Every server that the file lists, disabled ones too."""
    file = expanded(path)
    document = _load(file)
    try:
        entries = _entries(document)
        folder, project = _project(document, needed=not entries)
        entries |= {name: _in_folder(entry, folder) for name, entry in _entries(project).items()}
        if not entries and not _is_a_list_of_servers(document):
            raise SaywellError(f'{path} lists no MCP servers. Put them in an object named "mcpServers".')
        settings = [document, project, *_settings_beside(file)]
        return {name: _server(name, entry, settings, _workspace(file)) for name, entry in entries.items()}
    except ValueError as error:
        raise SaywellError(f"{path} has a mistake: {error}.") from None


def _load(file: Path) -> Any:
    try:
        return jsonc.parse(file.read_text("utf-8-sig"))
    except OSError as error:
        raise SaywellError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise SaywellError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise SaywellError(f"{file} is not valid JSON: {error}. Mend the file.") from None


def _entries(document: Any) -> dict[str, Any]:
    listed = {name: entry for key in _LISTS for name, entry in members(at(document, key)).items()}
    # OpenCode has them straight under "mcp", where others have settings.
    listed |= {name: entry for name, entry in members(at(document, "mcp")).items() if _is_server(entry)}
    if not listed and isinstance(document, dict) and not _is_a_list_of_servers(document):
        # A plugin's file has nothing around them. Other settings with a "command" are no servers.
        listed = members(document) if all(map(_is_server, members(document).values())) else {}
    # Zed alone can start the server of one of its extensions, which has only "settings".
    return {
        name: entry
        for name, entry in listed.items()
        if _is_server(entry) or (at(entry, "settings") is None and not jsonc.is_comment(name))
    }


def _is_server(entry: Any) -> bool:
    return any(at(entry, key) for key in ("command", "transport", *_FIELDS["url"]))


def _is_a_list_of_servers(document: Any) -> bool:
    """Also true of an empty list, and of an empty file."""
    has_a_list = any(isinstance(at(document, key), dict) for key in (*_LISTS, "mcp", "projects"))
    return has_a_list or (isinstance(document, dict) and not members(document))


def _project(document: Any, *, needed: bool) -> tuple[str, Any]:
    """Claude Code also lists servers by folder. The current folder's count, or else the only ones."""
    projects = members(at(document, "projects"))
    around = [folder for folder in projects if started_in().is_relative_to(folder)]
    nearest = max(around, key=len, default="")
    serving = [folder for folder, project in projects.items() if _entries(project)]
    if nearest in serving or not (needed and serving):
        return nearest, projects.get(nearest)
    if len(serving) > 1:
        raise ValueError(
            f'its servers are under "projects", for {", ".join(serving)}. Start Saywell in one of those '
            'folders, or copy the servers that you want to "mcpServers"'
        )
    return serving[0], projects[serving[0]]


def _in_folder(entry: Any, folder: str) -> Any:
    return {"cwd": folder} | entry if isinstance(entry, dict) and Path(folder).is_dir() else entry


def _settings_beside(file: Path) -> list[Any]:
    claude = [file.parent / name for name in _CLAUDE_SETTINGS if file.name in _CLAUDE_FILES]
    settings = [_load(other) for other in claude if other.exists()]
    if (gemini := file.with_name(_GEMINI_SWITCHES)).exists():
        off = [name for name, state in members(_load(gemini)).items() if exclusions.entry_is_off(state)]
        settings.append({"excludeMCPServers": off})
    return settings


def _workspace(file: Path) -> Path:
    """VS Code and Cursor keep a project's list in a folder of their own inside it."""
    folder = file.absolute().parent
    return folder.parent if folder.name in (".vscode", ".cursor") else folder


def _server(name: str, entry: Any, settings: list[Any], workspace: Path) -> McpServer:
    if any(exclusions.turns_off(rules, name) for rules in settings):
        return McpServer(disabled=True)
    filters = [found for rules in settings for found in exclusions.filters(rules, name)]
    try:
        if exclusions.entry_is_off(entry):
            return McpServer(disabled=True)
        filters += exclusions.entry_filters(entry)
        unknown = tuple(unknown_switches(entry, settings))
        return McpServer(**_fields(entry, workspace), filters=tuple(filters), unknown_switches=unknown)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ").replace("valid tuple", "list in [ ]")
        raise ValueError(f'in the entry "{".".join(map(str, (name, *first["loc"])))}", {problem}') from None
    except ValueError as error:
        raise ValueError(f'in the entry "{name}", {error}') from None


def _fields(entry: Any, workspace: Path) -> dict[str, Any]:
    fields = {}
    for field, keys in _FIELDS.items():
        found = (at(entry, key) for key in (*keys, f"transport.{field}"))
        if (value := next((value for value in found if value not in (None, "")), None)) is not None:
            fields[field] = _text(value.strip(), workspace) if isinstance(value, str) else value
    if isinstance(words := fields.get("command"), list) and words:  # OpenCode
        fields |= {"command": words[0], "args": [*words[1:], *fields.get("args", ())]}
    if isinstance(fields.get("args"), list):
        fields["args"] = [_text(word, workspace) for word in fields["args"]]
    for field in ("env", "headers"):
        if isinstance(table := fields.get(field), dict):
            fields[field] = {name: _text(it, workspace) for name, it in table.items() if it is not None}
    if isinstance(file := fields.get("env_file"), str) and not file.startswith(("~", "$")):
        fields["env_file"] = str(workspace / file)
    return fields


def _text(value: Any, workspace: Path) -> Any:
    if isinstance(value, str):
        return value.replace("${workspaceFolder}", str(workspace))
    return json.dumps(value) if isinstance(value, bool) else value
