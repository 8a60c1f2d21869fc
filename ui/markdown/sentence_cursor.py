"""Steps through a document by sentences, for choosing with the keyboard where a reading begins."""

from collections.abc import Iterator

from PySide6.QtCore import QTextBoundaryFinder
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument


def sentence_beside(document: QTextDocument, position: int, *, forward: bool) -> QTextCursor | None:
    """Selects the first sentence that begins at `position` or after it, or the last that begins before."""
    block = document.findBlock(min(position, document.characterCount() - 1))
    while block.isValid():
        if found := [span for span in _sentences(block) if (span[0] >= position) == forward]:
            start, end = found[0 if forward else -1]
            cursor = QTextCursor(document)
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            return cursor
        block = block.next() if forward else block.previous()
    return None


def _sentences(block: QTextBlock) -> Iterator[tuple[int, int]]:
    text = block.text()
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Sentence, text)
    start = text.find("\t", 0, 12) + 1  # after an item's marker
    finder.setPosition(start)
    while (end := finder.toNextBoundary()) > 0:
        yield block.position() + start, block.position() + end
        start = end
