"""What a tool call would do, in words that come from the call itself and leave nothing out."""

import json
import re
from collections.abc import Iterator

from saywell.agent.port import ToolCall
from saywell.app.core.dictation import UnsayableError, dictated
from saywell.app.core.phrases import LONGEST_TOOL_NAME, phrase, tool_name

# Some twenty seconds of speech: no one can check a longer request by ear.
_MOST_WORDS = 50
_LONGEST_ARGUMENTS = 1000  # characters, so that a huge call is not even parsed

# The coding agents' own shells. Their `description` is the model's claim, and no part of what runs.
_SHELLS = {"bash", "shell", "run_shell_command"}
_NAME = re.compile(rf"[A-Za-z][\w.-]{{,{LONGEST_TOOL_NAME - 1}}}", re.ASCII)
_LITERAL = re.compile(r"true|false|null|-?(Infinity|NaN|[\d.]+(e[-+]\d+)?)")
_EMPTY: dict[type, str] = {str: "empty_text", list: "empty_list", dict: "empty_object"}


def read_out(call: ToolCall) -> str | None:
    """None when it cannot be read out whole, so that no other call would sound the same."""
    if call.diff or len(call.arguments) > _LONGEST_ARGUMENTS:
        return None
    try:
        arguments = json.loads(call.arguments or "{}")
        said = _action(call.name, arguments) if isinstance(arguments, dict) else None
    except (ValueError, RecursionError, UnsayableError):
        return None
    return said if said and len(said.split()) <= _MOST_WORDS else None


def _action(name: str, arguments: dict[str, object]) -> str:
    if name.lower() in _SHELLS and isinstance(command := arguments.get("command"), str):
        rest = {key: value for key, value in arguments.items() if key not in ("command", "description")}
        return " ".join([phrase("run_command", command=dictated(command)), *_sentences(rest)])
    return " ".join([phrase("use_tool", tool=_name(name)), *_sentences(arguments)])


def _sentences(arguments: dict[str, object], within: str = "") -> Iterator[str]:
    """A sentence for each value, so that none can pass for two."""
    for key, value in arguments.items():
        yield from _argument(f"{within}{_name(key)}", value)


def _argument(name: str, value: object) -> Iterator[str]:
    if type(value) in _EMPTY and not value:
        yield phrase("argument", name=name, value=phrase(_EMPTY[type(value)]))
    elif isinstance(value, dict):
        yield from _sentences(value, f"{name}, ")
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from _argument(phrase("list_item", name=name, number=dictated(str(number))), item)
    elif isinstance(value, str) and _LITERAL.fullmatch(value):
        yield phrase("argument", name=name, value=phrase("as_text", value=dictated(value)))
    else:
        yield phrase(
            "argument", name=name, value=dictated(value if isinstance(value, str) else json.dumps(value))
        )


def _name(name: str) -> str:
    """A tool's own names are few and fixed, so they are said as plain words."""
    if not _NAME.fullmatch(name):
        raise UnsayableError
    return tool_name(name)
