"""Finds Saywell's tags in streaming Markdown. A tag may be split over chunks, and in code it is text."""

import re
from dataclasses import dataclass, replace

_NAMES = ("spoken", "question", "think", "thinking")
_TAGS = tuple(f"<{slash}{name}>" for name in _NAMES for slash in ("", "/"))
_INLINE = re.compile(rf"\\[\\`<]|`+|\n|<(/?)({'|'.join(_NAMES)})>", re.IGNORECASE)
_THINK_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)

# Every repeat is bounded, so that a line's kind is known from its first _LOOKAHEAD characters.
_LIST_MARK = r"(?:[-*+]|\d{1,9}[.)]) {1,4}"
_LIST_ITEM = re.compile(rf" {{0,40}}{_LIST_MARK}")
_FENCE_START = re.compile(rf"([ \t>]{{0,40}}(?:{_LIST_MARK})?)(`{{3,}}(?=[^`]*$)|~{{3,}})")
_FENCE_END = re.compile(r"([ \t>]*)(`{3,}|~{3,})\s*(?=$|<spoken>)")
_UNDECIDED_LINE = re.compile(r"[\s>*+\d.)-]*(?:[`~].*)?")
_SPAN_BREAK = re.compile(r"\n[ \t\r]*(?:\n|```|~~~)")

# Longer than any real code span or fence line, and short enough that a stray backtick stalls nothing.
_LOOKAHEAD = 1000


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    opens: bool


Piece = str | Tag


@dataclass(frozen=True, slots=True)
class TagScanner:
    """The same text gives the same pieces however it is cut into chunks."""

    pending: str = ""  # cannot be judged until more arrives
    thinking: bool = False
    line_start: bool = True
    code_line: bool = False
    fence: str = ""
    fence_indent: int = 0
    in_paragraph: bool = False
    in_list: bool = False

    def feed(self, chunk: str, *, last: bool = False) -> tuple["TagScanner", list[Piece]]:
        text, position, scanner = self.pending + chunk, 0, self
        pieces: list[Piece] = []
        while position < len(text):
            read = scanner._read(text, position, last)
            if read is None:
                break
            scanner, end, tag = read
            pieces.append(tag or text[position:end])
            position = end
        return replace(scanner, pending=text[position:]), pieces

    def _read(self, text: str, start: int, last: bool) -> tuple["TagScanner", int, Tag | None] | None:
        """The next piece's end, or None when that depends on text still to come."""
        if self.thinking:
            return self._read_thought(text, start, last)
        if self.line_start:
            return self._read_line_start(text, start, last)
        if self.code_line:
            end = text.find("\n", start) + 1
            return (replace(self, line_start=True), end, None) if end else (self, len(text), None)
        return self._read_prose(text, start, last)

    def _read_thought(self, text: str, start: int, last: bool) -> tuple["TagScanner", int, Tag | None] | None:
        found = _THINK_END.search(text, start)
        if found and found.start() == start:
            return replace(self, thinking=False, line_start=True), found.end(), Tag("think", opens=False)
        end = found.start() if found else _settled_end(text, start, last)
        return (self, end, None) if end > start else None

    def _read_line_start(self, text: str, start: int, last: bool) -> tuple["TagScanner", int, None] | None:
        line, newline, _ = text[start : start + _LOOKAHEAD].partition("\n")
        if not (newline or last or len(line) == _LOOKAHEAD) and _UNDECIDED_LINE.fullmatch(line):
            return None
        begun = replace(self, line_start=False, code_line=True, in_paragraph=False)
        if self.fence:
            end = _FENCE_END.match(line)
            if end and end[2].startswith(self.fence) and len(end[1]) <= self.fence_indent + 3:
                return replace(begun, fence="", code_line=False), start + end.end(), None
            return begun, start, None
        if not line.strip():
            return begun, start, None
        if line.startswith(("    ", "\t")) and not (self.in_paragraph or self.in_list):
            return begun, start, None
        in_list = bool(_LIST_ITEM.match(line)) or (self.in_list and (self.in_paragraph or line[0] in " \t"))
        if fence := _FENCE_START.match(line):
            return replace(begun, fence=fence[2], fence_indent=len(fence[1]), in_list=in_list), start, None
        return replace(begun, code_line=False, in_paragraph=True, in_list=in_list), start, None

    def _read_prose(self, text: str, start: int, last: bool) -> tuple["TagScanner", int, Tag | None] | None:
        found = _INLINE.search(text, start)
        if not found or found.start() > start:
            end = found.start() if found else _settled_end(text, start, last)
            return (self, end, None) if end > start else None
        if found[2]:
            tag = Tag(found[2].lower().removesuffix("ing"), opens=not found[1])
            return replace(self, thinking=tag == Tag("think", opens=True)), found.end(), tag
        if found[0].startswith("`"):
            span_end = _code_span_end(text, found, last)
            return None if span_end is None else (self, span_end, None)
        return replace(self, line_start=found[0] == "\n"), found.end(), None


def _settled_end(text: str, start: int, last: bool) -> int:
    """Where the text ends, leaving out a tail that may yet become a tag or an escape."""
    if last:
        return len(text)
    bracket = text.rfind("<", max(start, len(text) - max(map(len, _TAGS))))
    if bracket >= 0 and any(tag.startswith(text[bracket:].lower()) for tag in _TAGS):
        return bracket
    return len(text) - text.endswith("\\")


def _code_span_end(text: str, opening: re.Match[str], last: bool) -> int | None:
    """The end of the span that these backticks open, or their own end when they open none."""
    ahead = text[opening.end() : opening.end() + _LOOKAHEAD]
    paragraph_end = _SPAN_BREAK.search(ahead)
    complete = bool(paragraph_end) or last or len(ahead) == _LOOKAHEAD
    paragraph = ahead[: paragraph_end.start()] if paragraph_end else ahead
    closing = re.search(rf"(?<!`){opening[0]}(?!`)", paragraph)
    if closing and (complete or closing.end() < len(ahead)):
        return opening.end() + closing.end()
    return opening.end() if complete else None
