"""Gathers lines into passages: stretches of inline Markdown that are short enough to parse at once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from saywell.app.speech.speakable.breaks import sentence_ends
from saywell.app.speech.speakable.markdown.lines import MarkdownLine, Role, lines

LONGEST_PASSAGE = 2000  # bounds the work of every later step, so the whole is linear whatever the text
LONGEST_COLUMN = 200  # a heading is said again in every row; longer ones are said once, as a row

# A stretch of inline markup, which runs to the end of the text if nothing closes it.
_MARKUP = re.compile(
    r"""\\. | (`++).*?(?:\1|\Z) | ~~.*?(?:~~|\Z) | <!--.*?(?:-->|\Z) | <(del|s|strike)>.*?(?:</\2>|\Z)
    | (?<![A-Za-z\d*_])([*_]++)(?!\s).*?(?:(?<!\s)\3|\Z) | \[[^\]]*+(?:\](?:\([^)]*+\)?)?)?""",
    re.VERBOSE | re.DOTALL,
)
_CELL = re.compile(r"((?:\\.?|`[^`]{1,200}`|[^|\\])*+)(?:\||$)")


@dataclass(frozen=True, slots=True)
class Passage:
    role: Role
    text: str
    number: str = ""
    column: str = ""
    """The heading above a table's cell."""
    closes: bool = True
    """Whether its last words end a sentence, with or without a full stop."""


def passages(markdown: str, language: str) -> Iterator[Passage]:
    gathered: Passage | None = None
    columns: list[str] = []
    for line, following in pairwise(chain(lines(markdown), [None])):
        assert line
        if gathered and line.role is Role.TEXT and not line.labelled:
            gathered = replace(gathered, text=f"{gathered.text}\n{line.text}")
        else:
            if gathered and line.role is Role.BLANK and _is_last(markdown, line):
                break
            if gathered:
                yield gathered
            gathered = None
            if line.role in (Role.TEXT, Role.ITEM):
                gathered = Passage(line.role, line.text, line.number)
            elif line.role in (Role.HEADING, Role.CODE_START):
                yield from _shorten(Passage(line.role, line.text), language)
            elif line.role is Role.TABLE_HEAD:
                columns = list(_cells(line.text))
            elif line.role is Role.TABLE_RULE:
                has_rows = following and following.role is Role.TABLE_ROW
                if not has_rows or any(len(column) > LONGEST_COLUMN for column in columns):
                    yield from _row("|".join(columns), [], language)
                    columns = []
            elif line.role is Role.TABLE_ROW:
                yield from _row(line.text, columns, language)
        if gathered and len(gathered.text) > LONGEST_PASSAGE:
            parts = _shorten(gathered, language)
            gathered = next(parts)
            for part in parts:
                yield gathered
                gathered = part
    if gathered:
        yield replace(gathered, closes=gathered.role is Role.ITEM)


def _is_last(markdown: str, line: MarkdownLine) -> bool:
    return not re.compile(r"\S").search(markdown, line.start)


def _cells(row: str) -> Iterator[str]:
    for cell in _CELL.finditer(row, int(row.startswith("|"))):
        if cell[0]:
            yield cell[1].strip().replace("\\|", "|")


def _row(row: str, columns: list[str], language: str) -> Iterator[Passage]:
    headings = iter(columns)
    for cell in _cells(row):
        part = Passage(Role.TABLE_ROW, cell, column=next(headings, ""), closes=False)
        yield from _shorten(part, language)
    yield Passage(Role.TABLE_ROW, "")


def _shorten(passage: Passage, language: str) -> Iterator[Passage]:
    text, start, reopened = passage.text, 0, ""
    while len(text) - start > LONGEST_PASSAGE:
        window = reopened + text[start : start + LONGEST_PASSAGE]
        cut = last_free_end(window, language) or _forced_cut(window, language)
        start += cut - len(reopened)
        # Struck text must stay struck on both sides of a cut.
        reopened = "~~" * (re.sub("`[^`]*`", "", window[:cut]).count("~~") % 2)
        yield replace(passage, text=window[:cut].rstrip() + reopened, closes=False)
        passage = Passage(Role.TEXT, "", closes=passage.closes)
        while text[start : start + 1].isspace():
            start += 1
    yield replace(passage, text=reopened + text[start:])


def _forced_cut(window: str, language: str) -> int:
    half = len(window) // 2
    ends = [end for end in sentence_ends(window, language) if end > half]
    return ends[-1] if ends else window.rfind(" ", half) + 1 or len(window)


def last_free_end(text: str, language: str) -> int:
    """The end of the last sentence that is not inside inline markup, or 0."""
    inside = {at for markup in _MARKUP.finditer(f"{text} ") for at in range(markup.start() + 1, markup.end())}
    return max((end for end in sentence_ends(text, language) if end not in inside), default=0)
