"""Adds Saywell's plugin to a list in JSON with comments, and takes it out. No other character changes."""

import json
import re

from saywell.agent import jsonc

_ENTRY = '"./saywell.js"'
_MARK = "/* added by Saywell */"
_OWN_FILE = f'{{ "plugin": [{_ENTRY}] {_MARK} }}\n'
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"|//[^\n]*|/\*(?s:.*?)\*/|[^\s\ufeff]')
# With whatever white space a formatter has put into them since.
_OWN_MEMBER = re.compile(rf'"plugin"\s*:\s*\[\s*{re.escape(_ENTRY)}\s*,?\s*\]\s*{re.escape(_MARK)},?')
_OWN_OBJECT = f'\n{{"plugin": [{_ENTRY}]}} {_MARK}'


def with_plugin(text: str | None) -> str:
    """Raises ValueError, with words that follow "since"."""
    if text is None:
        return _OWN_FILE
    tokens = _checked_tokens(text)
    if not tokens:
        return text + _OWN_OBJECT.replace("\n", "\r\n" if "\r\n" in text else "\n")
    if (start := _list_start(tokens)) is None:
        return _inserted(text, tokens, 0, f'"plugin": [{_ENTRY}] {_MARK}')
    return text if _entry(tokens, start) is not None else _inserted(text, tokens, start, _ENTRY)


def without_plugin(text: str | None) -> str | None:
    """None for a file that was Saywell's alone."""
    if text is None or text == _OWN_FILE:
        return None
    if _ENTRY not in text:
        return text
    tokens = _checked_tokens(text)
    if (start := _list_start(tokens)) is None or (at := _entry(tokens, start)) is None:
        return text
    if own := re.search(rf"\r?{re.escape(_OWN_OBJECT)}", text) or _OWN_MEMBER.search(text):
        return text[: own.start()] + text[own.end() :]
    entry = tokens[at]
    comma = next((each for each in (tokens[at + 1], tokens[at - 1]) if each[0] == ","), None)
    for gone in sorted(filter(None, (entry, comma)), key=re.Match.start, reverse=True):
        text = text[: gone.start()] + text[gone.end() :]
    return text.replace(f" {_MARK}", "")


def _checked_tokens(text: str) -> list[re.Match[str]]:
    if "\0" in text:
        raise ValueError("it is not UTF-8 text")
    try:
        whole = jsonc.parse(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON at line {error.lineno}") from error
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    if not isinstance(whole, dict):
        raise ValueError("it holds no JSON object")
    return [token for token in _TOKEN.finditer(text) if not token[0].startswith("/")]


def _list_start(tokens: list[re.Match[str]]) -> int | None:
    """The place of the list's bracket among the tokens."""
    found, depth = [], 0
    for at, token in enumerate(tokens):
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth == 1 and token[0] == '"plugin"' and tokens[at + 1][0] == ":":
            found.append(at + 2)
    if len(found) > 1 or (found and tokens[found[0]][0] != "["):
        raise ValueError('its "plugin" is set twice, or is no list')
    return found[0] if found else None


def _entry(tokens: list[re.Match[str]], start: int) -> int | None:
    depth = 0
    for at in range(start, len(tokens)):
        depth += (tokens[at][0] in ("{", "[")) - (tokens[at][0] in ("}", "]"))
        if depth == 0:
            break
        if depth == 1 and tokens[at][0] == _ENTRY:
            return at
    return None


def _inserted(text: str, tokens: list[re.Match[str]], bracket: int, first: str) -> str:
    end, is_empty = tokens[bracket].end(), tokens[bracket + 1][0] in ("}", "]")
    return text[:end] + first + "," * (not is_empty) + text[end:]
