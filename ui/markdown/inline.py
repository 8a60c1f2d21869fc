"""Writes the words of one block, with their emphasis and links. Nothing passes through HTML."""

from collections import Counter
from collections.abc import Iterable

from markdown_it.token import Token
from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor

from saywell.app.conversation.links import BARE_ADDRESS
from saywell.ui.theme import code_font, colors
from saywell.ui.wording import clipped, tooltip

LINK_CHARACTERS = 300  # enough of an address to see where it leads
INLINE_CODE_SCALE = 0.9  # a fixed-width face looks larger than the text around it
LINE_BREAK = "\u2028"  # a new line within one block
_SAFE_SCHEMES = ("http", "https", "mailto")


def may_open(address: QUrl) -> bool:
    return address.isValid() and address.scheme() in _SAFE_SCHEMES


def toned(tone: str) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(QColor(getattr(colors(), tone)))
    return style


def write_inline(cursor: QTextCursor, tokens: Iterable[Token], base: QTextCharFormat) -> None:
    marks: Counter[str] = Counter()
    link = ""
    for token in tokens:
        if token.nesting:
            marks[token.tag] += token.nesting
            if token.tag == "a":
                link = str(token.attrs.get("href", ""))
            continue
        style = _emphasised(base, marks)
        if token.type == "written":
            style.merge(toned("muted"))
        if token.type in ("softbreak", "hardbreak"):
            cursor.insertText(LINE_BREAK, style)
        elif token.type == "code_inline":
            style.setFontFamilies(code_font().families())
            style.setFontPointSize(style.fontPointSize() * INLINE_CODE_SCALE or code_font().pointSizeF())
            style.setBackground(QColor(colors().hover))
            cursor.insertText(token.content, _linked(style, link))
        elif link:
            cursor.insertText(token.content, _linked(style, link))
        else:
            for index, part in enumerate(BARE_ADDRESS.split(token.content)):
                cursor.insertText(part, _linked(style, part) if index % 2 else style)


def _emphasised(base: QTextCharFormat, marks: Counter[str]) -> QTextCharFormat:
    style = QTextCharFormat(base)
    if marks["strong"]:
        style.setFontWeight(QFont.Weight.DemiBold)
    if marks["em"]:
        style.setFontItalic(True)
    if marks["s"]:
        style.setFontStrikeOut(True)
    return style


def _linked(style: QTextCharFormat, address: str) -> QTextCharFormat:
    if not address:
        return style
    linked = QTextCharFormat(style)
    linked.setToolTip(tooltip(clipped(address, LINK_CHARACTERS)))
    if may_open(QUrl(address)):
        linked.setAnchor(True)
        linked.setAnchorHref(address)
        linked.setFontUnderline(True)
        linked.setForeground(QColor(colors().accent))
    return linked
