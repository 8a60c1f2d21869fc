"""Builds what an agent is told for one turn, apart from the user's words."""

from saywell.app.conversation.tools import Decision
from saywell.app.ports.agent import Request
from saywell.resources import read_text


def denial(decision: Decision) -> str:
    """What the model is told of a call that was denied."""
    said = f" They said: {decision.reason}" if decision.reason else ""
    return f"The user declined this call, so it was not run. Do not try it again unless they ask.{said}"


def turn_instructions(request: Request, *, remembers: bool) -> str:
    """Empty when there is nothing to tell. `remembers` is for an agent that keeps its own history."""
    parts = [read_text("prompts/voice.md")] * request.voice + list(request.context)
    if parts and remembers:
        parts.insert(0, read_text("prompts/this_reply_only.md"))
    return "\n\n".join(parts)


def system_reminder(request: Request) -> str:
    """The turn's instructions as a part of the user's message, tagged as not the user's own."""
    told = turn_instructions(request, remembers=True).replace("system-reminder>", "system reminder>")
    return told and f"<system-reminder>\n{told}\n</system-reminder>"
