"""Reads what agents report outside the protocol, most of it in `_meta`."""

import re
from collections.abc import Iterator, Mapping

from acp.schema import (
    AgentMessageChunk,
    ContentToolCallContent,
    SessionUpdateNotice,
    TextContentBlock,
    ToolCallStart,
)

from saywell.app.system.text import error_words

Meta = Mapping[str, object] | None

_MODE_UPDATE = "[MODE_UPDATE] "
_DEEPEST = 3  # a maker's name, its extension's, and the error
_ERROR_KEY = re.compile(r"(?:.*[./])?(?:error(?:_?message)?|(?:session_?)?failure)", re.IGNORECASE)


def offers_steering(meta: Meta) -> bool:
    """Claude Code and Codex, in their greeting."""
    match meta:
        case {"steering": {"supported": True}}:
            return True
    return False


def mode_announced(update: object) -> str | None:
    """Gemini CLI, as if it were part of a message."""
    match update:
        case AgentMessageChunk(content=TextContentBlock(text=text), message_id=None):
            return text.removeprefix(_MODE_UPDATE) if text.startswith(_MODE_UPDATE) else None
    return None


def notice(update: object) -> str:
    """Codex has one in the form of a call, for an MCP server that did not start."""
    match update:
        case SessionUpdateNotice(title=title, description=description):
            return ". ".join(filter(None, (title.rstrip("."), description)))
        case ToolCallStart(
            tool_call_id=call, content=[ContentToolCallContent(content=TextContentBlock(text=text))]
        ) if call.startswith("mcp_startup."):
            return text.removeprefix("[codex-acp forwarded startup error] ")
    return ""


def printed(meta: Meta) -> str:
    """Claude Code and Codex: more of a command's output."""
    match meta:
        case {"terminal_output_delta": {"data": str(data)}} | {"terminal_output": {"data": str(data)}}:
            return data
    return ""


def starts_terminal(meta: Meta) -> bool:
    """Claude Code and Codex, of a command whose end they will report."""
    return "terminal_info" in (meta or {})


def exit_code(meta: Meta, raw_output: object) -> int | None:
    """Of a command that has run. Gemini CLI tells none."""
    match meta, raw_output:
        case ({"terminal_exit": {"exit_code": int(code)}}, _) | (_, {"metadata": {"exit": int(code)}}):
            return code
    return None


def was_killed(raw_output: object) -> bool:
    """OpenCode, of a command that it has ended at its timeout and calls completed."""
    match raw_output:
        case {"metadata": {"exit": None}}:
            return True
    return False


def thread_failed(meta: Meta) -> bool:
    """Codex. Its cause follows as the text of a message."""
    match meta:
        case {"codex": {"threadStatus": {"type": "systemError"}}}:
            return True
    return False


def tries_again(meta: Meta) -> bool:
    """Codex, which keeps the messages that were complete."""
    match meta:
        case {"codex": {"error": {"willRetry": True}}}:
            return True
    return False


def starts_over(meta: Meta) -> bool:
    """Gemini CLI, on the first text of a second attempt."""
    return (meta or {}).get("reset") is True


def gives_up_draft(meta: Meta) -> bool:
    """Gemini CLI, on a thought before the second attempt, which may have no text."""
    return (meta or {}).get("retry") is True


def no_stream_ended(meta: Meta) -> bool:
    """Gemini CLI, whose result counts the tokens of only those."""
    match meta:
        case {"quota": {"token_count": {"input_tokens": 0, "output_tokens": 0}}}:
            return True
    return False


def error_in(meta: Meta) -> str | None:
    """The error in a prompt's result, under whichever name; empty when it has no words."""
    found = list(_errors(meta or {}, _DEEPEST))
    return max(found, key=len) if found else None


def _errors(fields: Mapping[str, object], depth: int) -> Iterator[str]:
    for key, value in fields.items():
        if (key == "failed" and value is True) or (value and _ERROR_KEY.fullmatch(key)):
            if not _is_transient(value):
                yield error_words(value)
        elif isinstance(value, dict) and depth > 1:
            yield from _errors(value, depth - 1)


def _is_transient(error: object) -> bool:
    match error:
        case {"willRetry": True} | {"severity": "warning" | "info"}:
            return True
    return False
