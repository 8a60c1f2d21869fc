"""The last lines of what the user is saying."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from saywell.ui.widgets.text import Label, wrapped
from saywell.ui.wording import preview

LINES = 2
LATEST_CHARACTERS = 4000  # minutes of speech; until then, lines keep their breaks as words are added


class LiveWordsView(Label):
    """It keeps its room when it is empty, so that nothing moves when the user starts or stops talking."""

    def __init__(self, name: str, look: str, indent: int) -> None:
        super().__init__(look=look, name=name)
        self._indent = indent
        self.setAccessibleDescription("What you are saying")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_words(self, text: str) -> None:
        self.setText(preview(text[-LATEST_CHARACTERS:], LATEST_CHARACTERS))

    def sizeHint(self) -> QSize:
        return QSize(0, LINES * self.fontMetrics().lineSpacing())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = wrapped(self.text(), self.font(), self.width() - 2 * self._indent)
        count, pitch = layout.lineCount(), self.fontMetrics().lineSpacing()
        shown = range(max(0, count - LINES), count)
        top = 0 if self.alignment() & Qt.AlignmentFlag.AlignTop else self.height() - len(shown) * pitch
        with QPainter(self) as painter:
            for place, number in enumerate(shown):
                layout.lineAt(number).draw(painter, QPointF(self._indent, top + place * pitch))
