"""Detects a tool call that a model wrote as text and its server did not recognise, so that no tool ran."""

import re
from collections.abc import Iterator
from itertools import islice

from pydantic_core import from_json

from saywell.app.speech.tags.lines import LineContext
from saywell.app.speech.tags.names import LineKind

_SEARCHED_CHARS = 100_000  # at the end of the message, since the model awaits the result of its call
_LEAD_IN_CHARS = 200
_MOST_CANDIDATES = 20

_TOOL = r"(?:[A-Za-z][A-Za-z\d-]*+(?:_[A-Za-z\d-]++)*+__[A-Za-z][\w-]*+|delegate)"  # as Saywell names them
_KEYWORDS = r"\((?:\w+\s?=|\{)"
_CALL = re.compile(
    rf"""(?P<template>  # what chat templates wrap a call in, followed by the call and not by words about it
        <(?:\w+:|｜DSML｜)?(?:tool_calls?|tool_use|function_calls?|TOOLCALL)> \s* (?:[<{{\[]|[\w.-]+\s*[<({{])
      | <function=[\w.-]+> | <invoke\ name=" | \[TOOL_REQUEST\]\s*\{{ | (?:functools\[|<tools>)\s*\{{
      | \[TOOL_CALLS\]\s*(?:\[|[\w.-]+[\[{{]) | [\w.-]++\[ARGS\]\{{ | <｜tool▁calls?▁begin｜>
      | <\|(?:python_tag|tool_call|tool_calls?_(?:section_)?(?:begin|start))\|?> \s* (?:[<{{\[]|[\w.:-]+[({{])
      | (?:<\|channel\|>\w+\ )?to=functions\. | Action:\ *[\w.-]+\s+Action\ Input: | ```tool_(?:code|call)\b )
    | (?:\[|print\()?(?:\w++\.)?{_TOOL}(?={_KEYWORDS}|\(["')])(?![^)\n]{{0,200}}\)\ [a-z])
    | <{_TOOL}>\s*[<{{]
    | (?P<python> ^\[[\w.]++{_KEYWORDS}.*\)\]\s*$ | \A[a-z]++_\w++{_KEYWORDS}.*\)\Z )
    | (?P<json> (?:\[\s*)?\{{\s*(?P<quote>["'])
        (?:name|type|id|tool\w*|function\w*|action|arguments|parameters)["'] )""",
    re.VERBOSE | re.MULTILINE,
)
_BEGINNING = re.compile(r"^\s*|[.!?:。]\s*(?=[<\[{])|\s(?=<)")
_MENTION = re.compile(r"^[^{`]*+`|</[\w:]+> [a-z]")  # in code, or with a sentence going on after it
_LEAD_IN = re.compile(r"[^.!?。\n]*+[.!?。]*+\Z")
_EXAMPLE = re.compile(r"(?i)\bexample\b|\b(?:instance|like(?: this| so)?|such as|would be|format|syntax):$")
_INTENT = re.compile(r"(?i)\b(?:I['’]ll|I will|I['’]m going|let me|let['’]s|calling|(?:function|tool) call)")
_NAMES = ("name", "tool", "tool_name", "function", "action")
_ARGUMENTS = ("arguments", "parameters", "args", "input", "tool_input", "action_input")


def is_written_call(message: str) -> bool:
    """A call that is quoted, stands inside a sentence or is introduced as data is only an example."""
    message = message[-_SEARCHED_CHARS:]
    matches = ((_CALL.match(message, at), fence) for at, fence in _beginnings(message))
    for call, fence in islice(((call, fence) for call, fence in matches if call), _MOST_CANDIDATES):
        name = _tool_in(_parsed(message[call.start() :], call["quote"])) if call["json"] else call[0]
        before = message[: call.start() if fence is None else fence].rstrip()[-_LEAD_IN_CHARS:]
        lead_in = next(_LEAD_IN.finditer(before))[0]
        if call["template"] and fence is None:
            return True
        if not name or _EXAMPLE.search(lead_in) or (call["python"] and fence is not None):
            continue
        is_ours, is_last = re.search(_TOOL, name), message.rstrip("`~\r\n ").endswith(("}", "]", ")"))
        is_shown = lead_in.endswith(":") or (lead_in and fence is not None and not is_ours)
        if not is_shown or _INTENT.search(lead_in) or (is_ours and is_last):
            return True
    return False


def _beginnings(message: str) -> Iterator[tuple[int, int | None]]:
    """Where a call could begin and, for the first line of a code block, where its fence does."""
    line, offset = LineContext(), 0
    for text in message.split("\n"):
        previous, line = line, line.next(text)
        if line.fence and not previous.fence:
            yield from ((offset, None), (offset + len(text) + 1, offset))
        elif line.kind is LineKind.PROSE and not _MENTION.search(text):
            yield from ((offset + found.end(), None) for found in _BEGINNING.finditer(text))
        offset += len(text) + 1


def _parsed(text: str, quote: str) -> object:
    """The JSON that the text begins with, even if it is unfinished or spelled as in Python."""
    text = re.sub(r"\b(?:True|False|None)\b|(\s)", lambda found: " " if found[1] else "0", text)
    try:
        return from_json(text.replace(quote, '"').encode(errors="replace"), allow_partial=True)
    except ValueError:
        return None


def _tool_in(value: object) -> str | None:
    """The name of the tool that is called. A tool's definition, like other data, has other keys too."""
    match value:
        case [call, *_] | {"tool_calls": [call, *_]} | {"tool_call": call} | {"function_call": call}:
            return _tool_in(call)
        case {"function": dict() as call}:
            return _tool_in(call)
        case dict() if value.keys() <= {*_NAMES, *_ARGUMENTS, "type", "id"}:
            if any(str(value.get(key)).startswith("{") for key in _ARGUMENTS):  # an object, or its JSON
                return next((value[key] for key in _NAMES if isinstance(value.get(key), str)), None)
    return None
