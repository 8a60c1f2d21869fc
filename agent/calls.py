"""What coding agents put into their tool calls and results, over ACP and in a terminal alike."""

import re
from typing import Any

from saywell.app.conversation.tools import Plan
from saywell.app.system.text import storable

# How the result of a call that was not allowed begins, with Claude Code, Gemini CLI and OpenCode.
_DENIAL = re.compile(
    r"(?:Permission denied: )?Permission (?:to use|for this) .* (?:has been|was) denied"
    r"|User refused permission to run tool|The user doesn't want to proceed with this tool use"
    r'|Tool execution for "[^"]*" denied by policy'
    r"|The user (?:has specified a rule which prevents you from using|rejected permission to use) this",
    re.DOTALL,
)
_IN_BACKGROUND = re.compile(
    r"Command (?:running in background with ID: |did not complete .{,80} moved to the background \(ID: )"
)
_STEP_STATES = ("pending", "in_progress", "completed")


def tells_of_denial(output: str) -> bool:
    """Agents call it a failure when a rule, or the user outside Saywell, has not allowed a call."""
    return bool(_DENIAL.match(output))


def tells_of_background(output: str) -> bool:
    """Claude Code calls such a command completed, and no later result tells how it ended."""
    return bool(_IN_BACKGROUND.match(output))


def plan_of(steps: object, key: str) -> Plan:
    """`key` is that of a step's text. A model wrote the list, so anything but a step is left out."""
    states: list[tuple[str, Any]] = [
        (storable(str(step.get(key))), str(step.get("status")).replace("inProgress", "in_progress"))
        for step in (steps if isinstance(steps, list) else ())
        if isinstance(step, dict)
    ]
    return Plan(tuple(step for step in states if step[1] in _STEP_STATES))
