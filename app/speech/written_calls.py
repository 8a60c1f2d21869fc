"""A tool call that a model wrote as text, and that its server did not recognise. No tool has run for it."""

import json
import re
from collections.abc import Iterator

from saywell.app.speech.tags.lines import LineContext
from saywell.app.speech.tags.names import LineKind

_LONGEST_MESSAGE = (
    100_000  # of which the end is searched; a call comes last, since the model awaits its result
)
_MOST_CANDIDATES = 20

# What chat templates wrap a call in, followed by the call and not by words about it.
_MARKER = re.compile(
    r"""(?: <(?:\w+:)?(?:tool_calls?|tool_use|function_calls?|TOOLCALL)> \s* (?:[<{\[]|[\w.-]+\s*[<({])
      | <function=[\w.-]+> | <invoke\ name=" | \[TOOL_CALLS\]\s*(?:\[|[\w.-]+[\[{]) | \[TOOL_REQUEST\]\s*\{
      | <\|(?:python_tag|tool_call|tool_calls?_(?:section_)?(?:begin|start))\|?> \s* (?:[<{\[]|[\w.:-]+[({])
      | <｜tool▁calls?▁begin｜> | (?:<\|channel\|>\w+\ )?to=functions\. )""",
    re.VERBOSE,
)
_JSON = re.compile(
    r'(?:\[\s*)?\{\s*"(?:name|type|id|tool|tool_name|function|tool_calls?|arguments|parameters)"'
)
_BEGINNING = re.compile(r"^\s*|[.!?:。]\s*(?=[<\[{])|\s(?=<)")
_NAMES = ("name", "tool", "tool_name", "function")
_ARGUMENTS = ("arguments", "parameters", "args", "input", "tool_input")


def is_written_call(message: str) -> bool:
    """In code or a quotation it is an example, as JSON is in the middle of a sentence."""
    message = message[-_LONGEST_MESSAGE:]
    candidates = 0
    for start, fenced in _beginnings(message):
        if _MARKER.match(message, start) and not fenced:
            return True
        if _JSON.match(message, start) and (candidates := candidates + 1) <= _MOST_CANDIDATES:
            try:
                value, end = json.JSONDecoder(strict=False).raw_decode(message, start)
                name = _called(value)
            except (ValueError, RecursionError):
                continue
            if name and (not fenced or _stands_for_call(name, message[:start], message[end:])):
                return True
    return message.startswith("```tool_code")


def _beginnings(message: str) -> Iterator[tuple[int, bool]]:
    """Where a call could begin in prose or in a code fence, and whether it is in the latter."""
    line, offset = LineContext(), 0
    for text in message.split("\n"):
        line = line.next(text)
        if line.fence:
            yield offset, True
        elif line.kind is LineKind.PROSE and "`" not in text[: text.find("{")]:
            yield from ((offset + found.end(), False) for found in _BEGINNING.finditer(text))
        offset += len(text) + 1


def _stands_for_call(name: str, before: str, after: str) -> bool:
    """A fence that ends the message, and is all of it or names a tool as only MCP tools are named."""
    return not after.strip("`~ \r\n") and (before.count("\n") == 1 or "__" in name)


def _called(value: object) -> str | None:
    """The tool's name. A tool's definition has a description too, and other data has other keys."""
    match value:
        case [first, *_] | {"tool_calls": [first, *_]} | {"tool_call": first} | {"function": dict() as first}:
            return _called(first)
        case dict() if value.keys() <= {*_NAMES, *_ARGUMENTS, "type", "id"} and value.keys() & {*_ARGUMENTS}:
            return next((value[key] for key in _NAMES if isinstance(value.get(key), str)), None)
    return None
