"""Classifies the lines of Markdown, lazily.

markdown-it reads a whole document before it gives a first block, which takes seconds for a long response.
So blocks are told apart here, and markdown-it gets one short passage at a time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, pairwise

CODE_INDENT = 4  # CommonMark's, outside a list
BOLD_LEVEL = 7  # agents also write a heading as a line in bold, which ranks below Markdown's six

_LINE = re.compile(r"[^\n]+\n?|\n")
_MARGIN = re.compile(r"[ \t]*+(?:>(?![=\d])[ \t]*+)*+")  # ">5 ms" and ">= 3" compare, and do not quote
_BULLET = re.compile(r"[-*+•◦▪](?:[ \t]+|$)|(\d{1,3})[.)][ \t]+")  # "42." alone is an answer
_FENCE = re.compile(r"(`{3,}+(?=[^`]*+$)|~{3,}+)[ \t]*+([\w+#-]*)")
_HEADING = re.compile(r"#{1,6}(?:[ \t]+|$)")
_RULE = re.compile(r"([-*_=])(?:[ \t]*+\1){2,}+")
_LINK_DEFINITION = re.compile(r"\[[^\]^]{1,100}\]:[ \t]*+<?(?:https?:|[/#.])\S*+(?:[ \t]++[\"'(].*)?")
_TABLE_RULE = re.compile(r"\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++")
# Agents write lists with no bullets too: each line starts with a mark or a bold label.
_LABELLED = re.compile(r"[\u2300-\u2bff\U0001f000-\U0001faff]|\[[ xX~/-]\] |\*\*[^*]{1,40}(?::\*\*|\*\*:)")


class Role(Enum):
    BLANK = auto()
    TEXT = auto()
    HEADING = auto()
    ITEM = auto()
    CODE_START = auto()
    CODE = auto()
    CODE_END = auto()
    TABLE_HEAD = auto()
    TABLE_RULE = auto()
    TABLE_ROW = auto()


CODE_ROLES = (Role.CODE_START, Role.CODE, Role.CODE_END)


@dataclass(frozen=True, slots=True)
class MarkdownLine:
    role: Role
    text: str
    """Without the marks that gave it its role. For CODE_START, the name of the code's language."""
    start: int
    end: int
    number: str = ""
    """An item's place in a numbered list."""
    labelled: bool = False
    """Whether it is TEXT that starts something new, though no blank line comes before it."""
    level: int = 0
    """A HEADING's, from 1 to 6."""


def lines(markdown: str) -> Iterator[MarkdownLine]:
    reader = _LineClassifier()
    for line, following in pairwise(chain(_LINE.finditer(markdown), [None])):
        assert line
        role, text, number = reader.read(line[0], following[0] if following else "")
        labelled = role is Role.TEXT and bool(_LABELLED.match(text))
        level = len(_split_margin(line[0])[1].split()[0]) if role is Role.HEADING else 0
        yield MarkdownLine(role, text, line.start(), line.end(), number, labelled, level)


def _split_margin(raw: str) -> tuple[str, str]:
    margin = _MARGIN.match(raw)
    assert margin
    return margin[0], raw[margin.end() :].strip()


class _LineClassifier:
    def __init__(self) -> None:
        self._previous = Role.BLANK
        self._in_list = False
        self._in_indented_code = False
        self._fence = ""
        self._fence_margin = ""

    def read(self, raw: str, following: str) -> tuple[Role, str, str]:
        margin, text = _split_margin(raw)
        found = self._code(margin, text) or self._block(margin, text, following)
        self._previous = found[0]
        return found

    def _code(self, margin: str, text: str) -> tuple[Role, str, str] | None:
        if margin.count(">") < self._fence_margin.count(">"):
            self._fence = self._fence_margin = ""  # a quote takes its code with it when it ends
        if self._fence:
            beside_opening = len(margin) < len(self._fence_margin) + CODE_INDENT
            if beside_opening and text.startswith(self._fence) and not text.strip(self._fence[0]):
                self._fence = self._fence_margin = ""
                return Role.CODE_END, "", ""
            return Role.CODE, "", ""
        indented = margin.expandtabs(CODE_INDENT).startswith(" " * CODE_INDENT)
        if self._in_indented_code and (indented or not text):
            return Role.CODE, "", ""
        self._in_indented_code = (
            indented and bool(text) and self._previous is Role.BLANK and not self._in_list
        )
        return (Role.CODE_START, "", "") if self._in_indented_code else None

    def _block(self, margin: str, text: str, following: str) -> tuple[Role, str, str]:
        if self._previous is Role.TABLE_HEAD:
            return Role.TABLE_RULE, "", ""
        if not text or _RULE.fullmatch(text) or _LINK_DEFINITION.fullmatch(text):
            return Role.BLANK, "", ""
        if bullet := _BULLET.match(text):
            self._in_list = True
            margin, text = margin + " " * bullet.end(), text[bullet.end() :]
        elif not margin and self._previous is Role.BLANK:
            self._in_list = False
        if fence := _FENCE.match(text):
            self._fence, self._fence_margin = fence[1], margin
            return Role.CODE_START, fence[2], ""
        if bullet:
            return Role.ITEM, text, bullet[1] or ""
        if heading := _HEADING.match(text):
            return Role.HEADING, text[heading.end() :], ""
        if "|" in text and self._previous in (Role.TABLE_RULE, Role.TABLE_ROW):
            return Role.TABLE_ROW, text, ""
        if "|" in text and "|" in following and _TABLE_RULE.fullmatch(_split_margin(following)[1]):
            return Role.TABLE_HEAD, text, ""
        return Role.TEXT, text, ""
