"""The microphone's level, as a row of bars."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from saywell.ui.theme import colors
from saywell.ui.widgets.boxes import named


class LevelMeter(QWidget):
    """It has as many bars as fit, one for each `pitch` pixels."""

    def __init__(self, name: str, pitch: int, height: int) -> None:
        super().__init__()
        self._pitch, self.level = pitch, 0.0
        named(self, name, "Microphone level")
        self.setToolTip("Microphone level")
        self.setFixedHeight(height)

    @property
    def lit(self) -> int:
        return round(self.level * (self.width() // self._pitch))

    def show_level(self, level: float) -> None:
        before, self.level = self.lit, level
        if self.lit != before:
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, room, width = colors(), self.contentsRect(), round(0.6 * self._pitch)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for bar in range(self.width() // self._pitch):
                painter.setBrush(QColor(theme.accent if bar < self.lit else theme.strong_line))
                place = QRectF(bar * self._pitch, room.top(), width, room.height())
                painter.drawRoundedRect(place, width / 2, width / 2)
