"""The SVG icons, drawn in a colour of the theme."""

import functools
from importlib.resources import files

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from saywell.ui.theme import colors

SIZE = 16
_PIXMAP_SIZES = (16, 24, 32, 48, 64, 128)  # sharp at the usual screen scales, and in a task switcher


def _renderer(name: str, color: str) -> QSvgRenderer:
    return QSvgRenderer(_drawing(name).replace(b"currentColor", color.encode()))


@functools.cache
def _drawing(name: str) -> bytes:
    return files("saywell.resources").joinpath(f"icons/{name}.svg").read_bytes()


@functools.cache
def icon(name: str, color: str = "", gap: int = 0) -> QIcon:
    """`gap` is empty room on the right, since a style sheet cannot part a button's icon from its text."""
    drawn, renderer = QIcon(), _renderer(name, color)
    for size in _PIXMAP_SIZES:
        pixmap = QPixmap(size + gap * size // SIZE, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, QRectF(0, 0, size, size))
        drawn.addPixmap(pixmap)
    return drawn


class Glyph(QWidget):
    """An icon that stands beside words. `tone` names one of the theme's colours."""

    def __init__(self, name: str, tone: str = "muted", size: int = SIZE, top: int = 0) -> None:
        super().__init__()
        self._name, self._tone, self._top = name, tone, top
        self.setFixedSize(size, size + top)

    def change(self, name: str, tone: str) -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            place = QRectF(0, self._top, self.width(), self.width())
            _renderer(self._name, getattr(colors(), self._tone)).render(painter, place)
