"""Classifies each line of Markdown by its beginning, so that the rest of it can stream."""

import re
from dataclasses import dataclass

from saywell.app.speech.tags.names import LineKind

_LIST_MARK = r"(?:[-*+•]|\d{1,9}[.)])[ \t]+"
_LIST_ITEM = re.compile(rf"[ \t]*(?:{_LIST_MARK})++")
_FENCE_START = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_FENCE_END = re.compile(r"([ \t]*)(`{3,}|~{3,})\s*(?=$|<spoken>)")

UNDECIDED = re.compile(r"[\s*+•\d.)-]*(?:[`~].*)?")  # a beginning that does not yet tell the line's kind


@dataclass(frozen=True, slots=True)
class LineContext:
    kind: LineKind = LineKind.PROSE
    fence: str = ""  # that is open after this line
    fence_indent: int = 0
    in_paragraph: bool = False
    in_quote: bool = False
    in_list: bool = False

    def next(self, text: str) -> "LineContext":
        """Models put their tags right under a list, so only an indented line goes on with an item."""
        if self.fence:
            end = _FENCE_END.match(text)
            if end and end[2].startswith(self.fence) and len(end[1]) <= self.fence_indent + 3:
                return LineContext(
                    LineKind.LIST_ITEM if self.in_list else LineKind.PROSE, in_list=self.in_list
                )
            return self
        indented_code = text.startswith(("    ", "\t")) and not (self.in_paragraph or self.in_list)
        if indented_code or not text.strip():
            return LineContext(LineKind.LITERAL, in_list=self.in_list)
        item = _LIST_ITEM.match(text)
        in_list = bool(item) or (self.in_list and text.startswith(("  ", "\t")))
        indent = item.end() if item else len(text) - len(text.lstrip())
        if text.startswith(">", indent):
            return LineContext(LineKind.LITERAL, in_quote=True, in_list=in_list)
        if fence := _FENCE_START.match(text, indent):
            return LineContext(LineKind.LITERAL, fence[0], indent, in_list=in_list)
        if self.in_quote and not item:
            return LineContext(LineKind.UNDER_QUOTE, in_paragraph=True, in_quote=True, in_list=in_list)
        return LineContext(
            LineKind.LIST_ITEM if in_list else LineKind.PROSE, in_paragraph=True, in_list=in_list
        )
