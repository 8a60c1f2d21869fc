"""Finds Saywell's tags in streaming Markdown. A tag may be split over chunks, and in code it is text."""

import re
from dataclasses import dataclass, replace

_NAMES = ("spoken", "question", "think", "thinking")
_TAGS = tuple(f"<{slash}{name}>" for name in _NAMES for slash in ("", "/"))
# A run of backticks is bounded, or an endless one would be held back and read again with every chunk.
_INLINE = re.compile(rf"\\[\\`<]|`{{1,100}}|\n|<(/?)({'|'.join(_NAMES)})>", re.IGNORECASE)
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
_Read = tuple[int, Tag | None] | None  # the next piece's end, or None when that depends on text still to come


@dataclass(slots=True)
class TagScanner:
    """The same text gives the same pieces however it is cut into chunks.

    It is a value: `feed` changes only its own copy, which spares making a new one for every line.
    """

    pending: str = ""  # cannot be judged until more arrives
    thinking: bool = False
    line_start: bool = True
    code_line: bool = False
    fence: str = ""
    fence_indent: int = 0
    in_paragraph: bool = False
    in_list: bool = False

    def feed(self, chunk: str, *, last: bool = False) -> tuple["TagScanner", list[Piece]]:
        """Each run of text between two tags is one piece."""
        text, scanner = self.pending + chunk, replace(self)
        pieces: list[Piece] = []
        position = run_start = 0
        while position < len(text) and (read := scanner._read(text, position, last)):
            end, tag = read
            if tag:
                pieces += [text[run_start:position], tag]
                run_start = end
            position = end
        scanner.pending = text[position:]
        return scanner, list(filter(None, [*pieces, text[run_start:position]]))

    def _read(self, text: str, start: int, last: bool) -> _Read:
        if self.thinking:
            return self._read_thought(text, start, last)
        if self.line_start:
            return self._read_line_start(text, start, last)
        if self.code_line:
            end = text.find("\n", start) + 1
            self.line_start = bool(end)
            return end or len(text), None
        return self._read_prose(text, start, last)

    def _read_thought(self, text: str, start: int, last: bool) -> _Read:
        found = _THINK_END.search(text, start)
        if found and found.start() == start:
            self.thinking, self.line_start = False, True
            return found.end(), Tag("think", opens=False)
        end = found.start() if found else _settled_end(text, start, last)
        return (end, None) if end > start else None

    def _read_line_start(self, text: str, start: int, last: bool) -> _Read:
        line, newline, _ = text[start : start + _LOOKAHEAD].partition("\n")
        if not (newline or last or len(line) == _LOOKAHEAD) and _UNDECIDED_LINE.fullmatch(line):
            return None
        after_paragraph = self.in_paragraph
        self.line_start, self.code_line, self.in_paragraph = False, True, False
        if self.fence:
            end = _FENCE_END.match(line)
            if end and end[2].startswith(self.fence) and len(end[1]) <= self.fence_indent + 3:
                self.fence, self.code_line = "", False
                return start + end.end(), None
            return start, None
        indented_code = line.startswith(("    ", "\t")) and not (after_paragraph or self.in_list)
        if indented_code or not line.strip():
            return start, None
        self.in_list = bool(_LIST_ITEM.match(line)) or (
            self.in_list and (after_paragraph or line[0] in " \t")
        )
        if fence := _FENCE_START.match(line):
            self.fence, self.fence_indent = fence[2], len(fence[1])
        else:
            self.code_line, self.in_paragraph = False, True
        return start, None

    def _read_prose(self, text: str, start: int, last: bool) -> _Read:
        found = _INLINE.search(text, start)
        if not found or found.start() > start:
            end = found.start() if found else _settled_end(text, start, last)
            return (end, None) if end > start else None
        if found[2]:
            tag = Tag(found[2].lower().removesuffix("ing"), opens=not found[1])
            self.thinking = tag == Tag("think", opens=True)
            return found.end(), tag
        if found[0].startswith("`"):
            span_end = _code_span_end(text, found, last)
            return None if span_end is None else (span_end, None)
        self.line_start = found[0] == "\n"
        return found.end(), None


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
