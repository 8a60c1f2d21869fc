"""Lines gathered into passages: stretches of inline Markdown that are short enough to parse at once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from saywell.app.speech.speakable.breaks import sentence_ends
from saywell.app.speech.speakable.markdown.lines import MarkdownLine, Role, lines

LONGEST_PASSAGE = 2000  # bounds the work of every later step, so the whole is linear whatever the text
LONGEST_COLUMN = 200  # a heading is said again in every row; longer ones are said once, as a row

_MARK = re.compile(r"\\.|`++|~~|\*++|_++|\]\(|[\[\])]|</?(?:del|s|strike)>|<!--|-->")
_CLOSERS = {"[": "]", "](": ")", "<!--": "-->", "<del>": "</del>", "<s>": "</s>", "<strike>": "</strike>"}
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
        reopened = "~~" if "~~" in _open_marks(window[:cut], [], 0, cut) else ""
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
    free = position = 0
    marks: list[str] = []
    for end in sentence_ends(text, language):
        if not _open_marks(text, marks, position, end):
            free = end
        position = end
    return free


def _open_marks(text: str, marks: list[str], start: int, end: int) -> list[str]:
    """Updates `marks`, the closing marks that are awaited, over a stretch of text."""
    for found in _MARK.finditer(text, start, end):
        mark = found[0]
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        if marks and marks[-1][0] == "`":
            if mark == marks[-1]:
                marks.pop()
        elif mark == "](":
            if marks and marks[-1] == "]":
                marks[-1] = ")"
        elif mark[0] in "*_~":
            if (mark[0] != "~" and before.isalnum() and after.isalnum()) and (before + after).isascii():
                continue
            if before.strip() and marks and marks[-1][0] == mark[0]:
                _close_emphasis(marks, mark)
            elif before.strip() and mark in marks[-3:]:
                del marks[len(marks) - 1 - marks[::-1].index(mark) :]
            elif after.strip() or not (after or before.strip()):
                marks.append(mark)
        elif marks and mark == marks[-1]:
            marks.pop()
        elif mark[0] == "`" or mark in _CLOSERS:
            marks.append(_CLOSERS.get(mark, mark))
    return marks


def _close_emphasis(marks: list[str], mark: str) -> None:
    left = len(mark)
    while left > 0 and marks and marks[-1][0] == mark[0]:
        left -= len(marks.pop())
    if left < 0:
        marks.append(mark[0] * -left)
