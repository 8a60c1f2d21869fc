"""A conversation as a Markdown document. A response stays Markdown, and all other text stays text."""

from collections.abc import Iterator
from datetime import datetime

from saywell.app.conversation.turns import Job, Origin, Outcome, Turn
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.listing import one_line
from saywell.app.journal.safe_markdown import from_markdown, from_text

_HEADINGS = {
    Origin.VOICE: "You",
    Origin.TYPED: "You (typed)",
    Origin.WAKE: "From background work",
    Origin.AGENT: "Between turns",
    Origin.NOTIFY: "Notification",
    Origin.ASK: "A program asked",
}
_ENDINGS = {
    Outcome.RUNNING: "Not finished.",
    Outcome.STOPPED: "Stopped.",
    Outcome.WITHDRAWN: "Withdrawn.",
    Outcome.POSSIBLY_CUT: "Possibly cut short.",
}


def as_markdown(title: str, conversation: Conversation) -> str:
    blocks = [f"# {from_text(one_line(title))}"]
    for turn in conversation.turns.values():
        blocks += _turn(turn)
    for unsent in conversation.waiting.values():
        blocks += ["## You (not sent)", from_text(unsent.text)]
    for job in conversation.jobs.values():
        blocks += _job(job)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _turn(turn: Turn) -> Iterator[str]:
    yield f"## {_HEADINGS[turn.origin]} · {datetime.fromtimestamp(turn.time):%Y-%m-%d %H:%M}"
    asked = turn.origin is Origin.ASK  # its words are the user's answer, and so come last
    yield "" if asked else from_text(turn.words)
    yield "\n".join(f"- Tool: {from_text(one_line(use.call.name))}" for use in turn.tools)
    yield from_markdown(turn.response)
    yield from_text(turn.words) if asked else ""
    if turn.card and turn.card.text != turn.response:
        yield f"**Speech:** {from_text(turn.card.text)}"
    if turn.outcome is Outcome.FAILED:
        yield f"**Failed:** {from_text(turn.failure)}"
    elif turn.outcome in _ENDINGS:
        yield f"**{_ENDINGS[turn.outcome]}**"


def _job(job: Job) -> Iterator[str]:
    yield f"## Background job · {job.status.replace('_', ' ')}"
    yield from_text(job.task)
    yield from map(from_markdown, job.notes)
