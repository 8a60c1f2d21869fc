"""Saywell's fixed phrases."""

import re
import tomllib

from saywell.resources import read_text

_PHRASES: dict[str, str] = tomllib.loads(read_text("phrases.toml"))

# Longer than any real tool's name; the name comes from the agent, and is spoken.
LONGEST_TOOL_NAME = 80


def phrase(name: str, /, **fields: object) -> str:
    return _PHRASES[name].format(**fields)


def tool_name(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name[:LONGEST_TOOL_NAME]))
