"""Finds the keys that look like a switch or an exclusion, and that `exclusions.py` does not know."""

import re
from collections.abc import Iterator
from typing import Any

from saywell.agent.jsonc import is_comment, plain
from saywell.agent.tools.config_files.exclusions import ENTRY_KEYS, FILE_KEYS

# Each matches one word of a key.
_NEGATIVE = (
    r"(?:disabl|deact|inact|exclu|den[yi]|block|black|forbid|hid|ignor|skip|paus|suspend|filter).*|off"
)
_POSITIVE = r"(?:enabl|activ|inclu|allow|white).*|only|on"
_STATUS = r"status|state"
_TOOLS = r"tools?|toolsets?"
_SUBJECT = rf"{_TOOLS}|mcp|servers?"

_ABOUT_ASKING = re.compile(r"approv|confirm|alwaysallow|trust")  # Saywell asks by its own rules
_FOR_THE_SERVER = ("env", "environment", "headers", "settings")  # which follows them by itself


def unknown_switches(entry: Any, settings: list[Any]) -> Iterator[str]:
    """Those in a server's entry, or in the settings around it, whose value may turn something off."""
    for key, value in _other_than(entry, *ENTRY_KEYS, *_FOR_THE_SERVER):
        if plain(key) == "tools" and isinstance(value, list | str):
            continue
        # "disableSslCheck" is about something else, and so is the "enabled" inside "oauth".
        if _has(key, _TOOLS) or _is_bare_switch(key):
            if _restricts(key, value):
                yield key
        else:
            inner = _other_than(value, *_FOR_THE_SERVER)
            yield from (f"{key}.{name}" for name, it in inner if _has(name, _TOOLS) and _restricts(name, it))
    # Most of a client's other settings have nothing to do with MCP, so only a plain exclusion counts.
    for key, value in (member for file in settings for member in _other_than(file, *FILE_KEYS)):
        excludes = _is_bare_switch(key) and _has(key, _NEGATIVE) and _has(key, _SUBJECT)
        if excludes and isinstance(value, list) and value:
            yield key


def _restricts(key: str, value: Any) -> bool:
    if _ABOUT_ASKING.search(plain(key)):
        return False
    written = str(value).lower()
    if _has(key, _NEGATIVE):
        return bool(value) and written not in ("false", "0", "no", "off")
    if _has(key, _POSITIVE):
        return written not in ("true", "1", "yes", "on")
    if _has(key, _STATUS):
        return value is False or bool(re.fullmatch(_NEGATIVE, written))
    return value is False or (isinstance(value, list | dict) and bool(value))


def _other_than(table: Any, *known: str) -> Iterator[tuple[str, Any]]:
    for key, value in table.items() if isinstance(table, dict) else ():
        if value is not None and not is_comment(key) and plain(key) not in map(plain, known):
            yield key, value


def _is_bare_switch(key: str) -> bool:
    """Whether it names no other thing that it might switch, as "isPaused" and "blockedServers" do not."""
    switch = f"{_NEGATIVE}|{_POSITIVE}|{_STATUS}"
    return _has(key, switch) and all(
        re.fullmatch(f"{switch}|{_SUBJECT}|is|list", word) for word in _words(key)
    )


def _has(key: str, pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in _words(key))


def _words(key: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", key)]
