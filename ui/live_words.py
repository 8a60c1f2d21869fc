"""The last lines of what the user is saying, above the text box."""

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy

from saywell.ui.widgets.text import Label
from saywell.ui.wording import preview

LINES = 2
LATEST_CHARACTERS = 4000  # minutes of speech; until then, lines keep their breaks as words are added
INDENT = 15  # in line with the text in the box


class LiveWordsView(Label):
    """It keeps its room when it is empty, so that nothing moves when the user starts or stops talking."""

    def __init__(self) -> None:
        super().__init__(look="small", name="liveWords")
        self.setAccessibleDescription("What you are saying")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_words(self, text: str) -> None:
        self.setText(preview(text[-LATEST_CHARACTERS:], LATEST_CHARACTERS))

    def sizeHint(self) -> QSize:
        return QSize(0, LINES * self.fontMetrics().lineSpacing())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        wrapping = QTextOption()
        wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(self.text(), self.font())
        layout.setTextOption(wrapping)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width() - 2 * INDENT)
        layout.endLayout()
        count, pitch = layout.lineCount(), self.fontMetrics().lineSpacing()
        with QPainter(self) as painter:
            for number in range(max(0, count - LINES), count):
                layout.lineAt(number).draw(painter, QPointF(INDENT, self.height() - (count - number) * pitch))
