"""A conversation as a Markdown document. A response stays Markdown, and all other text stays text."""

from collections.abc import Iterator
from datetime import datetime

from saywell.app.conversation.turns import Job, Origin, Outcome, Turn
from saywell.app.conversation.work import changed_files, final_message, line_counts, message_before, summarise
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.listing import single_spaced
from saywell.app.journal.safe_markdown import from_markdown, from_text
from saywell.app.system.paths import relative

_HEADINGS = {
    Origin.VOICE: "You",
    Origin.TYPED: "You (typed)",
    Origin.WAKE: "From background work",
    Origin.AGENT: "Between turns",
    Origin.TERMINAL: "In its terminal",
    Origin.NOTIFY: "Notification",
    Origin.ASK: "A program asked",
}
_ENDINGS = {
    Outcome.RUNNING: "Not finished.",
    Outcome.STOPPED: "Stopped.",
    Outcome.CORRECTED: "Corrected.",
    Outcome.WITHDRAWN: "Withdrawn.",
    Outcome.POSSIBLY_CUT: "Possibly cut short.",
}


def as_markdown(title: str, conversation: Conversation) -> str:
    blocks = [f"# {_words(title)}"]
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
    yield f"**Images sent:** {len(turn.images)}" if turn.images else ""
    for question, answer in (pair for form in turn.forms for pair in form.exchanges):
        yield from (f"**Asked:** {_words(question)}", f"**Your answer:** {_words(answer)}")
    yield from _work(turn)
    yield from_text(turn.words) if asked else ""
    if turn.card and turn.card.text != final_message(turn).text:
        yield f"**Speech:** {from_text(turn.card.text)}"
    if turn.outcome is Outcome.FAILED:
        yield f"**Failed:** {from_text(turn.failure)}"
    elif turn.outcome in _ENDINGS:
        yield f"**{_ENDINGS[turn.outcome]}**"


def _work(turn: Turn) -> Iterator[str]:
    """The plan, the response with each call where it happened, and the changed files."""
    if turn.plan and turn.plan.steps:
        yield "**Plan:**"
        yield "\n".join(
            f"- [{'x' if status == 'completed' else ' '}] {_words(step)}" for step, status in turn.plan.steps
        )
    rows: list[str] = []
    for number, use in enumerate(turn.tools):
        if message := message_before(turn, number).text:
            yield from ("\n".join(rows), from_markdown(message))
            rows = []
        rows.append(f"- {_words(str(summarise(use, turn)))}")
    yield from ("\n".join(rows), from_markdown(final_message(turn).text))
    if changes := changed_files(turn):
        yield "**Changed files:**"
        named = (
            f"{relative(turn.project, each.path)} {line_counts(each.added, each.removed)}" for each in changes
        )
        yield "\n".join(f"- {_words(file)}" for file in named)


def _words(text: str) -> str:
    return from_text(single_spaced(text))


def _job(job: Job) -> Iterator[str]:
    yield f"## Background job · {job.status.replace('_', ' ')}"
    yield from_text(job.task)
    yield from map(from_markdown, job.notes)
