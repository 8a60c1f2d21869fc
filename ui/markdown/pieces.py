"""Cuts growing Markdown into pieces that can each be drawn alone, and drawn only once. No Qt here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from markdown_it.token import Token

from saywell.app.conversation.markdown import parse, parse_blocks

# The most that is ever parsed and drawn in one go: a few milliseconds, and more than most blocks.
PIECE_CHARACTERS = 6000
PIECE_LINES = 100

_LINE_END = re.compile(r"\r\n?|\n")
_INDENT = re.compile(r"(?:^|(?<=> )) +")
_ITEM_WIDTH = re.compile(r" {2,4}")
_CODE = ("fence", "code_block")


@dataclass(frozen=True, slots=True)
class MarkdownPiece:
    source: str
    continues: bool = False  # its first block is the rest of one that was too long for a piece
    repeated: int = 0  # characters at its start, which repeat that block's fence or table head
    start: int = 0  # add it to a place in the source, for that place in the whole text

    def tokens(self) -> list[Token]:
        return parse(self.source)


class MarkdownSplitter:
    def __init__(self) -> None:
        self.settled: list[MarkdownPiece] = []  # no further text can change these
        self.tail = MarkdownPiece("")
        self.offset = 0  # how much of the text is settled
        self._reopening = ""  # the fence or table head that the tail is in the middle of

    def advance(self, text: str) -> bool:
        """Take at most a piece more of `text`, which only grows. Returns whether any is left."""
        ahead = text[self.offset : self.offset + PIECE_CHARACTERS]
        if len(ends := _line_starts(ahead)) > PIECE_LINES:
            ahead = ahead[: ends[PIECE_LINES]]
        full = self.offset + len(ahead) < len(text)
        if full:
            ahead = ahead.removesuffix("\r") if text.startswith("\n", self.offset + len(ahead)) else ahead
        source, start = self._reopening + ahead, len(self._reopening)
        tokens, lines = parse_blocks(source), _line_starts(source)
        cut, reopening, continues = _last_block_start(tokens, lines), "", False
        if cut <= start and full:
            cut, reopening, continues = _cut_long_block(source, start, tokens, lines)
        if cut <= start:
            self.tail = replace(self.tail, source=source)
            return False
        self.settled.append(replace(self.tail, source=source[:cut]))
        self.offset += cut - start
        self.tail = MarkdownPiece(
            reopening + source[cut:], continues, len(reopening), self.offset - len(reopening)
        )
        self._reopening = reopening
        return full


def code_block(pieces: Sequence[MarkdownPiece], index: int, ordinal: int) -> str:
    """The whole of a piece's nth code block, with its parts in the pieces before and after."""
    while ordinal == 0 and _continues_code(pieces, index):
        index -= 1
        ordinal = len(_code_in(pieces[index])) - 1
    blocks = _code_in(pieces[index])
    parts = [blocks[ordinal]]
    while ordinal == len(blocks) - 1 and _continues_code(pieces, index + 1):
        index, ordinal = index + 1, 0
        blocks = _code_in(pieces[index])
        parts.append(blocks[0])
    return "".join(parts).removesuffix("\n")


def _code_in(piece: MarkdownPiece) -> list[str]:
    return [token.content for token in parse_blocks(piece.source) if token.type in _CODE]


def _continues_code(pieces: Sequence[MarkdownPiece], index: int) -> bool:
    if not (0 < index < len(pieces) and pieces[index].continues):
        return False
    before, after = (_leaves(parse_blocks(piece.source)) for piece in pieces[index - 1 : index + 1])
    return bool(before and after) and before[-1].type in _CODE and after[0].type in _CODE


def _leaves(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.nesting == 0]


def _line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in _LINE_END.finditer(text))]


def _last_block_start(tokens: list[Token], lines: list[int]) -> int:
    """Where the last block begins that is sure to be one: "2" may yet become the next item of a list."""
    whole_lines = len(lines) - 1
    for token in reversed(tokens):
        telling_lines = 2 if token.type == "table_open" else 1
        if token.level == 0 and token.map and token.map[0] + telling_lines <= whole_lines:
            return lines[token.map[0]]
    return 0


def _cut_long_block(source: str, start: int, tokens: list[Token], lines: list[int]) -> tuple[int, str, bool]:
    """Where to cut, what the next piece must begin with, and whether it goes on with the same block."""
    for token in reversed(tokens):
        begins = token.level == 0 or (token.type == "list_item_open" and token.level == 1)
        if begins and token.map and start < lines[token.map[0]] < lines[-1]:
            return lines[token.map[0]], "", False
    cut = lines[-1]
    if cut <= start:
        cut = source.rfind(" ", start + PIECE_CHARACTERS // 2) + 1 or len(source)
    head = source[:cut]
    tokens, written = parse_blocks(head), _LINE_END.split(head.removesuffix("\n").removesuffix("\r"))
    reopening, leaves = "", _leaves(tokens)
    last = leaves[-1] if leaves else None
    if last and last.map and last.type == "fence":
        content_lines = last.content.count("\n") + (last.content[-1:] not in ("", "\n"))
        if last.map[0] + 1 + content_lines < len(written):
            return cut, "", False  # it closed just in time
        reopening = _reopened_fence(written[last.map[0]], last)
    elif tokens and (table := tokens[0]).type == "table_open" and table.map and table.map[1] == len(written):
        reopening = "".join(f"{line}\n" for line in written[table.map[0] :][:2])
    return cut, reopening if len(reopening) < PIECE_CHARACTERS // 4 else "", True


def _reopened_fence(line: str, fence: Token) -> str:
    """Inside a list, its indent turns into list items of the same width, or it would not be a fence."""
    indent, marks, info = line.partition(fence.markup)
    if fence.level:
        indent = _INDENT.sub(lambda run: _ITEM_WIDTH.sub(lambda item: "-" + item[0][1:], run[0]), indent)
    return f"{indent}{marks}{info}\n"
