"""A turn's plan and tool calls, as the titles and the text of their folds. No Qt here."""

from collections import Counter

from saywell.app.conversation.tools import Plan
from saywell.app.conversation.turns import Outcome, Turn
from saywell.ui import call_text, wording
from saywell.ui.widgets.styled import Passages, StyledText, TextStyle

TOOL_NAME_CHARACTERS = 32
TOOL_TEXT_CHARACTERS = 20_000  # of each call's arguments, diff and output, which may be megabytes


def plan_title(plan: Plan | None) -> str:
    if not (plan and plan.steps):
        return ""
    done = sum(status == "completed" for _, status in plan.steps)
    return f"Plan · {done:,} of {len(plan.steps):,} done"


def plan_text(turn: Turn) -> str:
    begun = " (in progress)" if turn.outcome is Outcome.RUNNING else " (begun)"
    # One line each, so that no part of a step can pass for another.
    return "\n".join(
        f"{wording.BOXES[status == 'completed']}  {' '.join(step.split())}{begun * (status == 'in_progress')}"
        for step, status in (turn.plan.steps if turn.plan else ())
    )


def tools_title(turn: Turn) -> str:
    if not turn.tools:
        return ""
    if turn.outcome is Outcome.RUNNING and turn.tools[-1].result is None:
        return f"Calling {wording.preview(turn.tools[-1].call.name, TOOL_NAME_CHARACTERS)}…"
    results = (use.result for use in turn.tools if use.result)
    failures = Counter("denied" if result.denied else "failed" for result in results if not result.ok)
    counts = (f"{count:,} {kind}" for kind, count in failures.items())
    return ", ".join((wording.counted(len(turn.tools), "tool call"), *counts))


def tools_text(turn: Turn) -> Passages:
    passages: list[StyledText] = []
    for use in turn.tools:
        passages += call_text.whole_call(use.call) + call_text.diff_text(use.call.diff, turn.project)
        if use.result and use.result.denied:
            passages.append((TextStyle.PLAIN, "→ denied"))
        elif use.result:
            passages.append(
                (TextStyle.PLAIN, f"→ {'' if use.result.ok else 'failed: '}{_bounded(use.result.output)}")
            )
    return passages


def _bounded(text: str) -> str:
    over = len(text) - TOOL_TEXT_CHARACTERS
    return text if over <= 0 else f"{text[:TOOL_TEXT_CHARACTERS]}… ({over:,} more characters)"
