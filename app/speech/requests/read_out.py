"""What a tool call would do, in words that come from the call itself and leave nothing out."""

import json
import re
from collections.abc import Iterator

from saywell.app.conversation.tools import FOLDER_KEYS, SHELL_REMARKS, ToolCall
from saywell.app.speech.phrases import LONGEST_TOOL_NAME, phrase, tool_name
from saywell.app.speech.requests.dictation import Dictation, UnsayableError, number_name

# Some twenty seconds of speech: no one can check a longer request by ear.
_MOST_WORDS = 50
_LONGEST_ARGUMENTS = 1000  # characters, so that a huge call is not even parsed

_NAME = re.compile(rf"[A-Za-z][\w.-]{{,{LONGEST_TOOL_NAME - 1}}}", re.ASCII)
_LITERAL = re.compile(r"true|false|null|-?(Infinity|NaN|[\d.]+(e[-+]\d+)?)")
_EMPTY: dict[type, str] = {str: "empty_text", list: "empty_list", dict: "empty_object"}


def read_out(call: ToolCall, dictation: Dictation) -> str | None:
    """None when it cannot be read out whole, so that no other call would sound the same."""
    if len(call.arguments) > _LONGEST_ARGUMENTS:
        return None
    try:
        arguments = json.loads(call.arguments or "{}")
        said = _action(call, arguments, dictation) if isinstance(arguments, dict) else None
    except (ValueError, RecursionError, UnsayableError):
        return None
    return said if said and len(said.split()) <= _MOST_WORDS else None


def folder_of(call: ToolCall) -> str:
    """Where a shell's command runs, if it says."""
    arguments = json.loads(call.arguments)
    return next((str(arguments[key]) for key in FOLDER_KEYS if arguments.get(key)), "")


def _action(call: ToolCall, arguments: dict[str, object], dictation: Dictation) -> str:
    opening = phrase("use_tool", tool=_name(call.name))
    if call.command:
        opening = phrase("run_command", command=dictation.of(call.command))
        unsaid = {"command", *SHELL_REMARKS} | {
            key for key in FOLDER_KEYS if arguments.get(key) == dictation.project
        }
        arguments = {key: value for key, value in arguments.items() if key not in unsaid}
    # A sentence for each value, so that none can pass for two.
    said = (phrase("argument", name=name, value=_value(leaf, dictation)) for name, leaf in _leaves(arguments))
    return " ".join([opening, *said])


def _leaves(value: object, name: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, dict) and (value or not name):
        for key, inner in value.items():
            yield from _leaves(inner, f"{name}, {_name(key)}".removeprefix(", "))
    elif isinstance(value, list) and value:
        for number, item in enumerate(value, 1):
            yield from _leaves(item, phrase("list_item", name=name, number=number_name(number)))
    else:
        yield name, value


def _value(leaf: object, dictation: Dictation) -> str:
    if type(leaf) in _EMPTY and not leaf:
        return phrase(_EMPTY[type(leaf)])
    if not isinstance(leaf, str):
        return dictation.of(json.dumps(leaf))
    return phrase("as_text", value=dictation.of(leaf)) if _LITERAL.fullmatch(leaf) else dictation.of(leaf)


def _name(name: str) -> str:
    """A tool's own names are few and fixed, so they are said as plain words."""
    if not _NAME.fullmatch(name):
        raise UnsayableError
    return tool_name(name)
