"""JSON as editors and people write it: with comments, trailing commas, and keys spelled in several ways."""

import json
import re
from typing import Any

# Strings are matched first, so that they are kept.
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
# Comments, and the no-break spaces that come with text from a web page.
_IGNORED = re.compile(_STRING + r"|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\xa0")
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")

_TWICE = object()  # stands for a key's two different values, which matter only if that key is read


def parse(text: str) -> Any:
    """For `at` and `members`, which refuse a key that is set twice. Raises ValueError."""
    return json.loads(as_json(text), object_pairs_hook=_object)


def as_json(text: str) -> str:
    """Without comments and trailing commas. An empty file is an empty object."""
    bare = _TRAILING_COMMA.sub(_keep_string, _IGNORED.sub(_keep_string, text))
    return bare if bare.strip() else "{}"


def at(value: Any, path: str) -> Any:
    """What a dotted path leads to, or None. "mcpServers" also finds "mcp_servers" and "MCPServers"."""
    if isinstance(value, dict) and "." in path and path in value:  # as VS Code's settings may have it
        return members({path: value[path]}).get(path)
    for key in path.split("."):
        written = value.items() if isinstance(value, dict) else ()
        found = [inner for name, inner in written if plain(name) == plain(key) and inner is not None]
        if any(inner is _TWICE for inner in found) or any(inner != found[0] for inner in found[1:]):
            raise ValueError(f'"{key}" is set twice')
        value = found[0] if found else None
    return value


def members(value: Any) -> dict[str, Any]:
    """Those of an object, less nulls and comments. Anything else has none."""
    found = {}
    for name, inner in value.items() if isinstance(value, dict) else ():
        if inner is None or (is_comment(name) and not isinstance(inner, dict | bool)):
            continue
        if inner is _TWICE:
            raise ValueError(f'"{name}" is set twice')
        found[name] = inner
    return found


def is_comment(name: str) -> bool:
    return name.startswith(("//", "#", "$", "_")) or name == "comment"


def flag(value: Any, path: str) -> bool | None:
    found = at(value, path)
    if found is not None and str(found).lower() not in ("true", "false", "1", "0"):
        raise ValueError(f'"{path}" should be true or false')
    return None if found is None else str(found).lower() in ("true", "1")


def names(value: Any, path: str) -> list[str] | None:
    """A list of names, which may also be one text with commas."""
    found = at(value, path)
    listed = found.split(",") if isinstance(found, str) else found
    if listed is not None and not (isinstance(listed, list) and all(isinstance(n, str) for n in listed)):
        raise ValueError(f'"{path}" should be a list of names')
    return listed and [name.strip() for name in listed]


def _keep_string(match: re.Match[str]) -> str:
    return match[1] or "\n" * match[0].count("\n")  # line numbers in errors stay right


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        found[name] = _TWICE if name in found and found[name] != value else value
    return found


def plain(key: str) -> str:
    """The key without what tells its spellings apart."""
    return re.sub(r"[\s_-]", "", key).lower()
