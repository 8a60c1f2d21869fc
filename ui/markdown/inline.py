"""Writes the words of one block, with their emphasis and links. Nothing passes through HTML."""

from collections import Counter
from collections.abc import Iterable, Iterator

from markdown_it.token import Token
from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor

from saywell.app.conversation.links import BARE_ADDRESS
from saywell.ui.markdown.file_links import FILE_MENTION, FileLinks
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


def write_inline(
    cursor: QTextCursor, tokens: Iterable[Token], base: QTextCharFormat, files: FileLinks
) -> None:
    marks: Counter[str] = Counter()
    link = ""
    for token in tokens:
        if token.nesting:
            marks[token.tag] += token.nesting
            if token.tag == "a":
                link = str(token.attrs.get("href", ""))
            continue
        if (target := token.meta.get("target")) and (file := files.of_target(target)):
            link = file if token.content == "[" else ""  # a file's link needs no marks around its label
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
            cursor.insertText(token.content, _linked(style, link or files.address(token.content)))
        else:
            for words, address in [(token.content, link)] if link else _with_addresses(token.content, files):
                cursor.insertText(words, _linked(style, address))


def _with_addresses(text: str, files: FileLinks) -> Iterator[tuple[str, str]]:
    """Its parts, each with the web page or the file that it names, if any."""
    for index, part in enumerate(BARE_ADDRESS.split(text)):
        if index % 2:
            yield part, part
        else:
            parts = enumerate(FILE_MENTION.split(part))
            yield from ((words, files.address(words) if place % 2 else "") for place, words in parts)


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
    url = QUrl(address)
    tip = f"Open {url.toLocalFile()}:{url.fragment()}" if url.isLocalFile() else address
    linked.setToolTip(tooltip(clipped(tip, LINK_CHARACTERS)))
    if may_open(url) or url.isLocalFile():
        linked.setAnchor(True)
        linked.setAnchorHref(address)
        linked.setFontUnderline(True)
        linked.setForeground(QColor(colors().accent))
    return linked
