"""The SVG icons, drawn in a colour of the theme."""

import functools
from collections.abc import Callable, Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from saywell.resources import read_text
from saywell.ui.theme import colors

SIZE = 16
_BUTTON_SIZES = (16, 24, 32, 48)  # sharp at the usual screen scales
_APP_SIZES = (16, 24, 32, 48, 64, 128)  # and in a task switcher


@functools.cache
def renderer(name: str, color: str = "", bold: bool = False) -> QSvgRenderer:
    drawing = read_text(f"icons/{name}.svg").replace("currentColor", color)
    return QSvgRenderer((drawing.replace('width="1.8"', 'width="2.5"') if bold else drawing).encode())


def painted(paint: Callable[[QPainter, int], None], sizes: Iterable[int], widening: float = 1) -> QIcon:
    made = QIcon()
    for size in sizes:
        pixmap = QPixmap(int(size * widening), size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint(painter, size)
        made.addPixmap(pixmap)
    return made


@functools.cache
def icon(name: str, color: str = "", gap: int = 0, sizes: tuple[int, ...] = _BUTTON_SIZES) -> QIcon:
    """`gap` is empty room on the right, since a style sheet cannot part a button's icon from its text."""
    drawing = renderer(name, color)
    return painted(
        lambda painter, size: drawing.render(painter, QRectF(0, 0, size, size)), sizes, 1 + gap / SIZE
    )


def app_icon() -> QIcon:
    return icon("saywell", sizes=_APP_SIZES)


class Glyph(QWidget):
    """An icon that stands beside words. `tone` names one of the theme's colours."""

    def __init__(self, name: str, tone: str = "muted", size: int = SIZE, top: int = 0) -> None:
        super().__init__()
        self._name, self._tone, self._top = name, tone, top
        self.setFixedSize(size, size + top)

    def change(self, name: str, tone: str) -> None:
        if (name, tone) != (self._name, self._tone):
            self._name, self._tone = name, tone
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            place = QRectF(0, self._top, self.width(), self.width())
            renderer(self._name, getattr(colors(), self._tone)).render(painter, place)
