"""Parses Markdown for the window and the export.

It is CommonMark with tables, strikethrough and task lists, except where that would drop or hide words.
"""

import functools
import itertools
import re

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from saywell.app.conversation.links import show_targets

# A quote is one level and a list two. This parser drops what lies past its limit, and so do some viewers.
_PARSERS_LIMIT = 20
_DEEPEST_LEVEL = 16

_CODE_OR_PIPE = re.compile(r"(?<![`\\])(`+)(?!`).+?(?<!`)\1(?!`)|(?<!\\)\|")
_HEADING_MARK = re.compile(r"^#{1,6} +", re.MULTILINE)
_STARS_IN_A_WORD = re.compile(r"(?<=[A-Za-z0-9])\*+[A-Za-z0-9]")


class _VerbatimLinkParser(MarkdownIt):
    """Leaves each address as it was written, for `show_targets` to judge."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def _block_parser() -> MarkdownIt:
    # HTML stays text. So do link definitions, which could only change pieces that are already drawn.
    options = {"html": False, "tasklists": True, "maxNesting": _PARSERS_LIMIT}
    parser = _VerbatimLinkParser("js-default", options).disable("reference")
    parser.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    parser.block.ruler.before("blockquote", "too_deep", _too_deep)
    return parser


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Deeper lists and quotes are text, with their marks."""
    return state.level >= _DEEPEST_LEVEL and rules_block.paragraph(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """GFM cuts a row off after as many cells as the head has. Such a row is read again."""
    known = len(state.tokens)
    if not rules_block.table(state, start, end, silent):
        return False
    rows: dict[int, list[Token]] = {}
    for token in state.tokens[known:]:
        if token.type == "inline" and token.map:
            rows.setdefault(token.map[0], []).append(token)
    for line, row in rows.items():
        written = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
        written = written.strip(" \t").removeprefix("|")
        if len(re.findall(r"(?<!\\)\|(?!$)", written)) >= len(row):
            contents = iter(_cells(written, len(row)))
            for cell in row:
                cell.content = next(contents, "")
    return True


def _cells(row: str, most: int) -> list[str]:
    """A pipe in a code span ends no cell, and the last cell takes all that is left."""
    starts = [0, *(match.end() for match in _CODE_OR_PIPE.finditer(row) if match[0] == "|")][:most]
    cells = (row[start:end] for start, end in itertools.pairwise([*starts, len(row)]))
    return [re.sub(r"(?<!\\)\|$", "", cell).replace("\\|", "|").strip() for cell in cells]


def _stars_in_a_word(state: StateInline, silent: bool) -> bool:
    """They begin no emphasis, or `2*3*4` would read as 234."""
    known = len(state.delimiters)
    if not (_STARS_IN_A_WORD.match(state.src, state.pos) and rules_inline.emphasis.tokenize(state, silent)):
        return False
    for delimiter in state.delimiters[known:]:
        delimiter.open = False
    return True


def _number_items(state: StateCore) -> None:
    """An item's `info` is the number to show: the one written, except that "1. 1. 1." counts up."""
    counts: dict[int, int] = {}  # by level, while every item has said 1
    for token in state.tokens:
        if token.type == "ordered_list_open":
            counts[token.level + 1] = 0
        elif token.type == "list_item_open" and token.info == "1" and token.level in counts:
            counts[token.level] += 1
            token.info = str(counts[token.level])
        elif token.type == "list_item_open":
            counts.pop(token.level, None)


def is_language(name: str) -> bool:
    return name.isascii() and name.lower() in _languages()


@functools.cache
def _languages() -> frozenset[str]:
    """Asked for any other name, Pygments searches every installed package for plugins."""
    from pygments.lexers import get_all_lexers  # many conversations never need Pygments

    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


def _caption_code(state: StateCore) -> None:
    """A fence's `info` is a known language or nothing. Any other words there are its `meta["caption"]`."""
    for token in state.tokens:
        if token.type == "fence" and (words := token.info.split()):
            token.info = words[0] if is_language(words[0]) else ""
            if words != [token.info]:
                token.meta["caption"] = " ".join(words)


_blocks = _block_parser()
_blocks.core.ruler.disable("inline")
_whole = _block_parser()
_whole.inline.ruler.before("emphasis", "stars_in_a_word", _stars_in_a_word)
for _rule in (show_targets, _number_items, _caption_code):
    _whole.core.ruler.push(_rule.__name__, _rule)


def parse(markdown: str) -> list[Token]:
    return _whole.parse(markdown)


def parse_blocks(markdown: str) -> list[Token]:
    """Quicker, for where the blocks begin and end."""
    return _blocks.parse(markdown)


def without_marks(markdown: str) -> str:
    """For where only plain text can stand. Its lines stay, and so does the mark on what is struck out."""
    shown = {"softbreak": "\n", "hardbreak": "\n", "s_open": "~~", "s_close": "~~"}
    tokens = _whole.parseInline(_HEADING_MARK.sub("", markdown))[0].children or ()
    return "".join(shown.get(token.type, token.content) for token in tokens)
