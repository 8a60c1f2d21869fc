"""A conversation as a Markdown document. A response stays Markdown, and all other text stays text."""

import re
from collections.abc import Iterator
from datetime import datetime

from markdown_it import MarkdownIt

from saywell.app.journal.conversation import Conversation
from saywell.ui.view import Job, Origin, Outcome, Turn

_HEADINGS = {
    Origin.VOICE: "You",
    Origin.TYPED: "You (typed)",
    Origin.WAKE: "From background work",
    Origin.AGENT: "Between turns",
    Origin.NOTIFY: "Notification",
    Origin.ASK: "A program asked",
}
_ENDINGS = {Outcome.RUNNING: "Not finished.", Outcome.STOPPED: "Stopped.", Outcome.WITHDRAWN: "Withdrawn."}
_MARKS = re.compile(r"[\\`*_\[\]<>#|~&$]")
_LINE_MARK = re.compile(r"^(\d+(?=[.)])|(?=[-+=]))")


def as_markdown(title: str, conversation: Conversation) -> str:
    blocks = [f"# {_plain(title)}"]
    for turn in conversation.turns.values():
        blocks += _turn(turn)
    for unsent in conversation.waiting.values():
        blocks += ["## You (not sent)", _plain(unsent.text)]
    for job in conversation.jobs.values():
        blocks += _job(job)
    # A lone surrogate, which an agent's JSON can hold, has no UTF-8.
    return "\n\n".join(filter(None, blocks)).encode("utf-8", "replace").decode() + "\n"


def _turn(turn: Turn) -> Iterator[str]:
    yield f"## {_HEADINGS[turn.origin]} · {datetime.fromtimestamp(turn.time):%Y-%m-%d %H:%M}"
    asked = turn.origin is Origin.ASK  # its words are the user's answer, and so come last
    yield "" if asked else _plain(turn.words)
    yield "\n".join(f"- Tool: {_plain(' '.join(use.call.name.split()))}" for use in turn.tools)
    yield _quoted(turn.response)
    yield _plain(turn.words) if asked else ""
    if turn.card and turn.card.text != turn.response:
        yield f"**Speech:** {_plain(turn.card.text)}"
    if turn.outcome is Outcome.FAILED:
        yield f"**Failed:** {_plain(turn.failure)}"
    elif turn.outcome in _ENDINGS:
        yield f"**{_ENDINGS[turn.outcome]}**"


def _job(job: Job) -> Iterator[str]:
    yield f"## Background job · {job.status.replace('_', ' ')}"
    yield _plain(job.task)
    yield from map(_quoted, job.notes)


def _plain(text: str) -> str:
    lines = (_LINE_MARK.sub(r"\1\\", _MARKS.sub(r"\\\g<0>", line.strip())) for line in text.splitlines())
    return "  \n".join(lines).strip()


def _quoted(markdown: str) -> str:
    """In a quote, an open fence ends with the response, and no heading can pass for a turn's.

    One with HTML or an image is shown as its source, since a viewer would run the one and fetch the other.
    """
    tokens = MarkdownIt().parse(markdown) if "<" in markdown or "![" in markdown else []
    kinds = {inner.type for token in tokens for inner in (token, *(token.children or ()))}
    if kinds & {"html_block", "html_inline", "image"}:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", markdown)), default=0))
        markdown = f"{fence}markdown\n{markdown}\n{fence}"
    return "\n".join(f"> {line}".rstrip() for line in markdown.splitlines())
