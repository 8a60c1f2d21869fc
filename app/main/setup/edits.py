"""A change made in the dialog, with what follows from it, as a change to the file's text."""

import json
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from saywell.app.ports.settings_store import Amend, Change, Changes, Key, Rename
from saywell.app.settings.agent import AgentSettings, taken_by
from saywell.app.settings.document import renamed, with_value, without
from saywell.app.settings.file import value_at
from saywell.app.settings.schema import BUILTIN
from saywell.app.settings.section import plain_key
from saywell.app.system.errors import BadInput
from saywell.app.system.network.urls import same_origin

LONGEST_NAME = 40  # characters: it is said aloud, and shown in a menu
LONGEST_VALUE = 100_000  # characters: ample for instructions, and the file is read again at every change

_RESERVED = (BUILTIN, "auto", "none")
_FROM_A_PRESET = ("protocol", "url", "command", "api_key_env")
_OF_A_SERVER = ("url", "model", "api_key_env", "keyring")


def edited(text: str, changes: Changes) -> str:
    """The result may still lack something that it needs, such as a new agent's address."""
    had_agents = bool(agent_names(text))
    for key, change in changes:
        text = _changed(text, key, change)
    if not had_agents and agent_names(text) and value_at(text, ("agent",)) is None:
        text = with_value(text, ("agent",), BUILTIN)  # or the new agent would take over unasked
    return text


def agent_names(text: str) -> list[str]:
    return [name.strip().lower() for name in value_at(text, ("agents",)) or ()]


def table_at(text: str, section: Key) -> dict[str, Any]:
    return {plain_key(key): value for key, value in (value_at(text, section) or {}).items()}


def agent_fields(text: str, name: str) -> dict[str, Any]:
    """What is written, and what its preset fills in."""
    fields = AgentSettings.with_defaults(table_at(text, ("agents", name)))
    return fields | {"protocol": _plain(fields.get("protocol", "openai"))}


def _changed(text: str, key: Key, change: Change) -> str:
    match key, change:
        case ("agents", old), Rename(name):
            return _agent_renamed(text, old, name.strip().lower())
        case ("agents", name), None:
            return _drop(text, *_mentions(text, name), key)
        case _, Amend(added, removed):
            kept = [item for item in value_at(text, key) or () if item.strip() not in removed]
            return _set(text, key, list(dict.fromkeys([*kept, *added])))
        case ("agents", name, "protocol"), str():
            return _with_protocol(text, name, change)
        case ("agents", name, "preset"), _:
            return _with_preset(text, name, change)
        case ("agents", name, "command"), None if not value_at(text, ("agents", name, "preset")):
            return _drop(_set(text, ("agents", name, "protocol"), "acp"), key)
        case ("voice", "engine"), _ if change != _plain(value_at(text, key) or "piper"):
            # One engine's voices and models mean nothing to another.
            stale = ("name", "model") if change in ("server", "realtime") else ("name", *_OF_A_SERVER)
            return _set(_drop(text, *(("voice", each) for each in stale)), key, change)
        case (*section, "url"), _:
            return _with_address(text, tuple(section), change)
        case _:
            return _set(text, key, _typed(key[-1], change))


def _agent_renamed(text: str, old: str, new: str) -> str:
    if new == old:
        return text
    if not (0 < len(new) <= LONGEST_NAME and new.isprintable()):
        raise BadInput(f"An agent needs a name, of at most {LONGEST_NAME} characters.")
    if new in (*_RESERVED, *agent_names(text)):
        raise BadInput(f"The name “{new}” is taken. Choose another.")
    for place in _mentions(text, old):
        text = with_value(text, place, new)
    return renamed(text, ("agents", old), new)


def _mentions(text: str, name: str) -> Iterator[Key]:
    colleagues = (("agents", agent, "colleague") for agent in agent_names(text))
    for place in (("agent",), ("narrator",), ("hearing", "cleanup"), *colleagues):
        if _plain(value_at(text, place)) == name:
            yield place


def _with_protocol(text: str, name: str, protocol: str) -> str:
    if name in agent_names(text) and protocol == agent_fields(text, name)["protocol"]:
        return text
    text = _set(_with_preset(text, name, None), ("agents", name, "protocol"), protocol)
    return _fitted(_drop(text, ("agents", name, "model")) if protocol == "builtin" else text, name)


def _with_preset(text: str, name: str, preset: Change) -> str:
    section, fields = ("agents", name), agent_fields(text, name)
    if preset == _plain(fields.get("preset")):
        return text
    if preset is not None:
        stale = (*_FROM_A_PRESET, "model", "keyring")
        return _fitted(_drop(_set(text, (*section, "preset"), preset), *((*section, k) for k in stale)), name)
    for key in _FROM_A_PRESET:  # the agent stays what it was
        if key in fields and value_at(text, (*section, key)) is None:
            text = _set(text, (*section, key), shlex.join(fields[key]) if key == "command" else fields[key])
    return _drop(text, (*section, "preset"))


def _fitted(text: str, name: str) -> str:
    unfit = table_at(text, ("agents", name)).keys() - taken_by(agent_fields(text, name)["protocol"])
    return _drop(text, *(("agents", name, key) for key in unfit))


def _with_address(text: str, section: Key, url: Change) -> str:
    written = value_at(text, (*section, "url"))
    filled = agent_fields(text, section[1]) if section[0] == "agents" else table_at(text, section)
    if url == filled.get("url"):
        return text
    if section == ("hearing",) and bool(url) != bool(written):
        text = _drop(text, ("hearing", "model"))  # a server's names are not Whisper's sizes
    if filled.get("url") and not same_origin(str(url), filled["url"]):
        text = _drop(text, (*section, "api_key_env"))  # one server's key is not for another
    elif filled.get("api_key_env"):  # a preset's variable would lapse with its address
        text = _set(text, (*section, "api_key_env"), filled["api_key_env"])
    return _set(text, (*section, "url"), url)


def _typed(key: str, value: Change) -> object:
    """From what a text field holds to what the file does."""
    if not isinstance(value, str):
        return value
    if key == "context_tokens":
        try:
            return int(value)
        except ValueError:
            raise BadInput("Give a whole number, such as 8192.") from None
    if key == "extra_body":
        with suppress(ValueError, RecursionError):
            if isinstance(fields := json.loads(value), dict):
                return fields
        raise BadInput('Give a JSON object, such as {"temperature": 0.2}.')
    return value


def _set(text: str, key: Key, value: object) -> str:
    if value is None:
        return _drop(text, key)
    if len(str(value)) > LONGEST_VALUE:
        raise BadInput(f"That is longer than the limit of {LONGEST_VALUE:,} characters.")
    if value == value_at(text, key):
        return text
    try:
        str(value).encode()
        return with_value(text, key, value)
    except ValueError:  # JSON's null, or half of a surrogate pair
        raise BadInput("The settings file cannot hold that value.") from None


def _drop(text: str, *keys: Key) -> str:
    for key in keys:
        text = text if value_at(text, key) is None else without(text, key)
    return text


def _plain(value: object) -> Any:
    return value.strip().lower() if isinstance(value, str) else value
