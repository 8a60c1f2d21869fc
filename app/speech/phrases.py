"""Saywell's fixed phrases. Those that are spoken are translated."""

import re
import tomllib

from saywell.resources import names_in, read_text

_PHRASES: dict[str, dict[str, str]] = {
    language: tomllib.loads(read_text(f"phrases/{language}.toml")) for language in names_in("phrases")
}
_PHRASES["en"] |= tomllib.loads(read_text("messages.toml"))

# Longer than any real tool's name; the name comes from the agent, and is spoken.
LONGEST_TOOL_NAME = 80


def phrase(name: str, language: str = "en", /, **fields: object) -> str:
    """For a `count` of one, NAME_one is taken where there is one."""
    phrases = _PHRASES[phrase_language(language)]
    singular = phrases.get(f"{name}_one") if fields.get("count") == 1 else None
    return (singular or phrases[name]).format(**fields)


def phrase_language(language: str) -> str:
    """The one in which someone who speaks `language` hears the fixed phrases."""
    return language if language in _PHRASES else "en"


def tool_name(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name[:LONGEST_TOOL_NAME]))
