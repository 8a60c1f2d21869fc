"""Has OpenCode ask before it acts, where the user's own configuration leaves that open.

It has no mode that asks, and by default it allows nearly everything. What is passed to it outranks the user's
files, so their rules are read and repeated after ours: the last rule that matches wins.
"""

import json
import logging
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from saywell.agent import jsonc
from saywell.agent.acp.launch.program import Launch
from saywell.agent.tools.config import api_spelling

log = logging.getLogger(__name__)

_INLINE = "OPENCODE_CONFIG_CONTENT"
_ACTING = ("bash", "edit", "webfetch")
# Its built-in agents. A rule for all of them would also give the two that only read a way to edit.
_AGENTS = {
    "build": _ACTING,
    "general": _ACTING,
    "plan": ("bash", "webfetch"),
    "explore": ("bash", "webfetch"),
}
_SAME_TOOL = {"shell": "bash", "write": "edit", "patch": "edit"}


class _ToolRule(NamedTuple):
    tool: str
    pattern: str
    effect: object


def asking_env(launch: Launch) -> dict[str, str]:
    """The variables to add, which are none for any other agent. It reads files, so it blocks."""
    if not any(Path(word).name.startswith("opencode") for word in launch.command[:3]):  # npx may come first
        return {}
    inline = _parsed(launch.env.get(_INLINE, ""))
    configs = [*_files(launch.env, launch.folder), inline]
    configs.append({"permission": _parsed(launch.env.get("OPENCODE_PERMISSION", ""))})
    rules = [rule for config in configs for rule in _rules(config)]
    servers = [f"{api_spelling(name)}_*" for name in launch.mcp_servers]
    agents = _table(inline.get("agent"))
    for agent, tools in _AGENTS.items():
        sections = (
            _table(_table(c.get(key)).get(agent)) for c in configs for key in ("agent", "agents", "mode")
        )
        own = [rule._replace(pattern="*") for section in sections for rule in _rules(section)]
        open_tools = [
            tool
            for tool in (*tools, *(servers if agent != "explore" else ()))
            if not any(fnmatchcase(tool, rule.tool) and rule.pattern == "*" for rule in rules + own)
        ]
        if open_tools:
            section = _table(agents.get(agent))
            permission = _asking(open_tools, rules) | _table(section.get("permission"))
            agents[agent] = section | {"permission": permission}
    return {_INLINE: json.dumps(inline | {"agent": agents})}


def _asking(tools: list[str], rules: list[_ToolRule]) -> dict[str, object]:
    permission: dict[str, dict[str, object]] = {tool: {"*": "ask"} for tool in tools}
    for rule in rules:
        if any(fnmatchcase(rule.tool, tool) or fnmatchcase(tool, rule.tool) for tool in tools):
            permission.setdefault(rule.tool, {})[rule.pattern] = rule.effect
    return {tool: each["*"] if list(each) == ["*"] else each for tool, each in permission.items()}


def _rules(config: Mapping[str, Any]) -> Iterator[_ToolRule]:
    """In any of its three notations: switches, version 1's table and version 2's list."""
    found = [
        _ToolRule(tool, "*", "allow" if on else "deny") for tool, on in _table(config.get("tools")).items()
    ]
    permission = config.get("permission")
    for tool, patterns in ({"*": permission} if isinstance(permission, str) else _table(permission)).items():
        found += [_ToolRule(tool, *each) for each in (_table(patterns) or {"*": patterns}).items()]
    for rule in map(_table, config["permissions"] if isinstance(config.get("permissions"), list) else ()):
        found.append(_ToolRule(str(rule.get("action")), str(rule.get("resource", "*")), rule.get("effect")))
    return (rule._replace(tool=_SAME_TOOL.get(rule.tool, rule.tool)) for rule in found)


def _files(env: Mapping[str, str], project: Path) -> Iterator[dict[str, Any]]:
    """In the order in which OpenCode reads them."""
    home = Path(env.get("HOME") or Path.home())
    own = Path(env.get("XDG_CONFIG_HOME") or home / ".config") / "opencode"
    upwards = [project, *project.parents]
    top = next((folder for folder in upwards if (folder / ".git").exists()), upwards[-1])
    downwards = upwards[: upwards.index(top) + 1][::-1]
    folders = [*downwards, *(folder / ".opencode" for folder in (*downwards, home))]
    folders += map(Path, filter(None, (env.get("OPENCODE_CONFIG_DIR"), "/etc/opencode")))
    names = ("opencode.json", "opencode.jsonc")
    paths = [own / name for name in ("config.json", *names)]
    paths += map(Path, filter(None, [env.get("OPENCODE_CONFIG")]))
    for path in (*paths, *(folder / name for folder in folders for name in names)):
        try:
            yield _parsed(path.read_text("utf-8-sig"))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError) as error:
            log.info("A configuration of OpenCode's could not be read: %s", type(error).__name__)


def _parsed(text: str) -> dict[str, Any]:
    try:
        return _table(json.loads(jsonc.as_json(text)))  # of a key that is set twice, OpenCode takes the last
    except (ValueError, RecursionError):  # OpenCode itself says what is wrong with it
        log.info("A configuration of OpenCode's is not JSON")
        return {}


def _table(value: object) -> dict[str, Any]:
    return dict(value) if isinstance(value, dict) else {}
