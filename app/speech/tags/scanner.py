"""Cuts a streaming message into text, reasoning, and the tags that may be the agent's own.

In code, a block quote or quotation marks, a tag is text. So is one that stands as a word of a sentence.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from saywell.app.speech.rope import Rope
from saywell.app.speech.tags import lines, names, quotations
from saywell.app.speech.tags.names import ANSWER, QUESTION, SPOKEN, LineKind, Tag

# Longer than any real code span or fence line, and short enough that a stray backtick stalls nothing.
_LOOKAHEAD = 1000
_QUOTATION_LOOKAHEAD = 4000  # a page; only a tag after an open quotation mark waits for it
_LOOKBEHIND = 60  # a nested list's marks, or the end of a sentence
_PEEK = 2  # the characters after a mark that tell what it is

# A run of backticks is bounded, or an endless one would be held back and read again with every chunk.
_INLINE = re.compile(rf"\\[\\`<\[]?|`{{1,100}}|\n|{names.FIRST_CHARACTER.pattern}|{quotations.MARK.pattern}")
_SPAN_BREAK = re.compile(r"\n[ \t\r]*(?:\n|```|~~~|>|[-*+] )")
_MARGIN = re.compile(r"(?:\s{0,100}\n)? {0,3}")
_BETWEEN_SENTENCES = re.compile(
    r"(?:\n[\s*_+•#\d.)-]*|[.!?…。！？।؟][\"'”’»」)\]*_\s]*|</(?:spoken|question)>\s*)\Z", re.IGNORECASE
)
# A colon introduces a quotation, unless it follows a label for the speech itself.
_INTRODUCED = re.compile(
    r"(?i)\b(?!spoken|speech|voice|aloud|summary|short|version|answer)\w+[*_]*[:：][*_]*(\s*)\Z"
)
_UNFINISHED = re.compile(r"(?:[:：]|\b(?:is|was|with|says|reads|tag))\s*\Z")
_THINKING_ALOUD = re.compile(
    r"(?i)\b(?:the user (?:wants|ask|said)|my (?:answer|reply)|I should|let me (?:see|think))"
)


@dataclass(frozen=True, slots=True)
class ReasoningText:
    text: str


ScannedPart = str | ReasoningText | Tag  # a reasoning tag is a piece only when all before it was reasoning


class _Undecided(Exception):
    """What comes next depends on text that has not arrived."""


@dataclass(frozen=True, slots=True)
class _OpenReasoning:
    opening: Tag
    # After an opening tag that reads like the subject of a sentence, all is held until the block closes.
    held: Rope | None = None


@dataclass(slots=True)
class TagScanner:
    """The scan's state between chunks. The same text gives the same pieces however it is cut.

    It is a value: `feed` changes only its own copy, which spares making a new one for every line.
    """

    behind: str = "\n"  # the end of what has been read
    pending: str = ""  # cannot be judged until more arrives
    at_message_start: bool = True
    at_line_start: bool = True
    reasoning: _OpenReasoning | None = None
    reasoning_named: bool = False  # after which a closing tag alone ends no reasoning
    open_answers: int = 0
    line: lines.LineContext = field(default_factory=lines.LineContext)
    quoting: quotations.OpenQuotations = ()

    def feed(self, chunk: str, *, last: bool = False) -> tuple["TagScanner", list[ScannedPart]]:
        scanner, whole = replace(self), self.behind + self.pending + chunk
        scan = _Scan(scanner, whole[: _end_of_turn(whole, len(self.behind), last)], last)
        position = scan.run(len(self.behind))
        scanner.behind, scanner.pending = whole[max(0, position - _LOOKBEHIND) : position], whole[position:]
        if last and scanner.reasoning and scanner.reasoning.held:  # it never closed, so it was a mention
            again = TagScanner(at_message_start=False)
            scan.pieces += again.feed(str(scanner.reasoning.held), last=True)[1]
        return scanner, scan.pieces


class _Scan:
    """One pass over the text at hand. Each `_read` returns where the next begins."""

    def __init__(self, scanner: TagScanner, text: str, last: bool) -> None:
        self.state, self.text, self.last = scanner, text, last
        self.pieces: list[ScannedPart] = []
        self._given = 0  # the text up to here is in the pieces

    def run(self, position: int) -> int:
        self._given = position
        with suppress(_Undecided):
            while position < len(self.text):
                position = self._read(position)
        self._give(position, position)
        return position

    def _give(self, end: int, resume: int, tag: Tag | None = None) -> int:
        text, self._given = self.text[self._given : end], resume
        reasoning = self.state.reasoning
        if reasoning and reasoning.held:
            self.state.reasoning = replace(reasoning, held=reasoning.held + text)
        elif text:
            self.pieces.append(ReasoningText(text) if reasoning else text)
        if tag:
            self.pieces.append(tag)
        return resume

    def _read(self, start: int) -> int:
        state = self.state
        if state.reasoning:
            return self._read_reasoning(start, state.reasoning)
        if state.at_message_start:
            return self._read_message_start(start)
        if state.at_line_start:
            return self._read_line_start(start)
        if state.line.kind is LineKind.LITERAL:
            end = self.text.find("\n", start) + 1
            state.at_line_start = bool(end)
            return end or len(self.text)
        found = _INLINE.search(self.text, start)
        if found and found.start() == start:
            return self._read_mark(found)
        return found.start() if found else len(self.text)

    def _read_message_start(self, start: int) -> int:
        head = self.text[start : start + names.LONGEST]
        if head.isspace() and len(head) < names.LONGEST:
            self._need(len(self.text) + 1)
        margin = _MARGIN.match(self.text, start)
        at = margin.end() if margin else start
        tag = self._tag_at(at)
        end = at + len(tag.written) if tag else at
        if not tag or tag.name in (SPOKEN, QUESTION, ANSWER) or (not tag.opens and self._goes_on(end)):
            wraps = bool(tag and tag.name == ANSWER and tag.opens and not self._goes_on(end))
            self.state.at_message_start, self.state.open_answers = False, int(wraps)
            return self._give(start, end) if wraps else start
        doubtful = tag.opens and self._peek(end).startswith(tuple(" .…,:;"))
        self._give(start, end)
        self.state.reasoning_named = True
        if tag.opens:
            self.state.reasoning = _OpenReasoning(tag, Rope() + tag.written if doubtful else None)
        return end

    def _read_reasoning(self, start: int, reasoning: _OpenReasoning) -> int:
        found = names.FIRST_CHARACTER.search(self.text, start)
        if not found or found.start() > start:
            return found.start() if found else len(self.text)
        tag = self._tag_at(start)
        if not tag or tag.opens or tag.name != reasoning.opening.name:
            return start + 1
        before, end = self.text[start - 1], start + len(tag.written)
        quoted = before in "`'\"" and self._peek(end).startswith(before)
        if quoted or ((reasoning.held or _is_word(self.text, start)) and self._goes_on(end)):
            return end
        self._give(start, end)
        if self.state.reasoning and self.state.reasoning.held:
            self.pieces.append(ReasoningText(self.state.reasoning.held.after(len(reasoning.opening.written))))
        self.state.reasoning = None
        return end

    def _read_line_start(self, start: int) -> int:
        line, newline, _ = self.text[start : start + _LOOKAHEAD].partition("\n")
        if not newline and len(line) < _LOOKAHEAD and lines.UNDECIDED.fullmatch(line):
            self._need(len(self.text) + 1)
        in_fence = bool(self.state.line.fence)
        self.state.line, self.state.at_line_start = self.state.line.next(line), False
        closes_fence = in_fence and not self.state.line.fence
        return start + len(line) - len(line.lstrip(" \t`~")) if closes_fence else start

    def _read_mark(self, mark: re.Match[str]) -> int:
        if mark[0] == "\n":
            self.state.at_line_start = True
        elif mark[0] == "\\":
            self._need(mark.end() + 1)
        elif mark[0].startswith("`"):
            return self._code_span_end(mark)
        elif names.FIRST_CHARACTER.match(mark[0]):
            if tag := self._tag_at(mark.start()):
                return self._read_tag(mark.start(), tag)
        elif not mark[0].startswith("\\"):
            self._need(mark.end() + _PEEK)
            self.state.quoting = quotations.after(self.state.quoting, mark)
        return mark.end()

    def _read_tag(self, start: int, tag: Tag) -> int:
        end = start + len(tag.written)
        if tag.name in (SPOKEN, QUESTION):
            if (_is_word(self.text, start) and self._goes_on(end)) or self._is_quoted(end):
                return end
            placed = replace(tag, line_kind=self.state.line.kind, in_sentence=_in_sentence(self.text, start))
            if tag.name == SPOKEN and tag.opens and (colon := _INTRODUCED.search(_behind(self.text, start))):
                below = "\n" in colon[1] and placed.line_kind is not LineKind.LIST_ITEM
                placed = replace(placed, line_kind=LineKind.UNDER_QUOTE if below else LineKind.LITERAL)
            return self._give(start, end, placed)
        if tag.name == ANSWER:
            wraps = (
                tag.written.startswith("<|") and self._peek(end)[:1].strip(" .,") and not self._is_quoted(end)
            )
            if not (wraps if tag.opens else self.state.open_answers):
                return end
            self.state.open_answers += 1 if tag.opens else -1
            return self._give(start, end)
        if tag.opens:
            self.state.reasoning_named = True
        elif not self.state.reasoning_named and self._ends_reasoning(start, end) and not self._is_quoted(end):
            state = self.state
            state.at_message_start = state.at_line_start = state.reasoning_named = True
            state.line, state.quoting = lines.LineContext(), ()
            return self._give(start, end, tag)
        return end

    def _ends_reasoning(self, start: int, end: int) -> bool:
        """Whether a lone closing tag ends reasoning, whose opening tag some templates put in the prompt."""
        before, following = _behind(self.text, start), self._peek(end)[:1]
        kind = self.state.line.kind
        if self._goes_on(end) or kind is LineKind.UNDER_QUOTE:
            return False
        if _THINKING_ALOUD.search(before) and not before.endswith(" ") and self._peek(end) == "\n\n":
            return True
        if _UNFINISHED.search(before):
            return False
        if before.endswith((" ", "\t")):
            return kind is LineKind.PROSE and following in "\r\n" and not _in_sentence(self.text, start)
        if _in_sentence(self.text, start):
            return before[-1].isalnum() and (following.isupper() or following in "\r\n<")
        return True

    def _code_span_end(self, opening: re.Match[str]) -> int:
        """The end of the span that these backticks open, or their own end when they open none."""
        ahead = self.text[opening.end() : opening.end() + _LOOKAHEAD]
        paragraph_end = _SPAN_BREAK.search(ahead)
        paragraph = ahead[: paragraph_end.start()] if paragraph_end else ahead
        closing = re.search(rf"(?<!`){opening[0]}(?!`)", paragraph)
        if not paragraph_end and not (closing and closing.end() < len(ahead)):
            self._need(opening.end() + _LOOKAHEAD)
        return opening.end() + (closing.end() if closing else 0)

    def _is_quoted(self, end: int) -> bool:
        if not self.state.quoting:
            return False
        limit = end + _QUOTATION_LOOKAHEAD
        closing = quotations.closes(self.state.quoting, self.text, end, limit)
        self._need((closing or limit) + _PEEK)
        if closing is None:
            self.state.quoting = ()
        return closing is not None

    def _tag_at(self, start: int) -> Tag | None:
        if names.may_become_tag(self.text, start):
            self._need(len(self.text) + 1)
        return names.tag_at(self.text, start)

    def _goes_on(self, end: int) -> bool:
        """Whether what follows reads as the rest of a sentence."""
        first, second = tuple(self._peek(end).ljust(_PEEK))
        if first == " ":
            return second.isalpha() and not second.isupper()
        return first in ",.;:)" and second.isspace()

    def _peek(self, start: int) -> str:
        self._need(start + _PEEK)
        return self.text[start : start + _PEEK]

    def _need(self, length: int) -> None:
        if len(self.text) < length and not self.last:
            raise _Undecided


def _behind(text: str, start: int) -> str:
    return text[max(0, start - _LOOKBEHIND) : start]


def _in_sentence(text: str, start: int) -> bool:
    return not _BETWEEN_SENTENCES.search(_behind(text, start))


def _is_word(text: str, start: int) -> bool:
    """Whether it stands as the next word of a sentence would."""
    return text[start - 1] == " " and _in_sentence(text, start)


def _end_of_turn(text: str, start: int, last: bool) -> int:
    """Where the text ends, without the token that some servers leave at the end of a message."""
    pattern = names.END_OF_TURN if last else names.POSSIBLE_END_OF_TURN
    found = pattern.search(text, max(start, len(text) - names.LONGEST))
    if not found or (last and _is_word(text, found.start())):
        return len(text)
    return found.start()
