"""Tools, calls and results in the form that every server accepts in a request."""

from typing import Any

from saywell.agent.tools.spec import ToolError, ToolSpec, is_valid_name, parse_arguments
from saywell.app.conversation.tools import ToolCall, ToolResult

NO_OUTPUT = "(No output.)"


def object_schema(tool: ToolSpec) -> dict[str, Any]:
    return {"type": "object", "properties": {}, **tool.parameters}  # servers insist on both


def result_text(result: ToolResult) -> str:
    """A failure is told in words: only one dialect has a flag for it, which local servers drop."""
    return (result.output if result.output.strip() else NO_OUTPUT) if result.ok else f"Error: {result.output}"


def repeatable(call: ToolCall) -> ToolCall:
    """Servers refuse a prompt that repeats a malformed call, which would fail every later turn too."""
    try:
        arguments = call.arguments if parse_arguments(call.arguments) else "{}"
    except ToolError:
        arguments = "{}"
    return ToolCall(call.id, call.name if is_valid_name(call.name) else "unknown", arguments)
