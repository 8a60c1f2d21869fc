"""Tracks open quotations, telling their marks from apostrophes and inches."""

import re
from itertools import islice

# An apostrophe within a word is neither.
MARK = re.compile(r'"""|["“”„«»「」『』‘‚]|(?<!\w)[\'’]|[\'’](?!\w)')

_CLOSES = {
    '"""': ['"""'],
    '"': ['"', "“"],
    "”": ["“", "„", "”"],
    "“": ["„"],
    "'": ["'"],
    "’": ["‘"],
    "‘": ["‚"],
    "»": ["«"],
    "«": ["»"],
    "」": ["「"],
    "』": ["『"],
}
_ALWAYS_OPEN = ('"""', "“", "„", "‘", "‚", "«", "「", "『")
_DEEPEST = 8  # those outside that many were never closed
_MOST_INSIDE = 40  # marks between a tag and the end of its quotation, which bounds the search

OpenQuotations = tuple[str, ...]  # the marks that began the quotations which are open, outermost first


def after(opened: OpenQuotations, mark: re.Match[str]) -> OpenQuotations:
    """What is open after this mark, which needs the characters on both its sides."""
    sign, before = mark[0], mark.string[mark.start() - 1]
    following = mark.string[mark.end() : mark.end() + 1].strip()
    word_start = before.isspace() or before in "([{="
    leads = bool(word_start and following)
    if not (leads and sign in "\"'”’"):
        for depth in reversed(range(len(opened))):
            if opened[depth] in _CLOSES.get(sign, ()):
                return opened[:depth]
    if sign == "'":
        opens = leads and not following.isdigit()  # the '90s
    else:
        opens = sign in _ALWAYS_OPEN or (
            sign in '"”»' and not before.isdigit() and bool(following or word_start)
        )
    return (*opened, sign)[-_DEEPEST:] if opens else opened


def closes(opened: OpenQuotations, text: str, start: int, end: int) -> int | None:
    """Where one of the open quotations ends. A mark that nothing closes began no quotation."""
    depth = len(opened)
    for mark in islice(MARK.finditer(text, start, end), _MOST_INSIDE):
        if len(opened := after(opened, mark)) < depth:
            return mark.end()
    return None
