"""A row of small images: those of a turn, or those that wait for the next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from saywell.ui.theme import colors
from saywell.ui.widgets.boxes import column, discard, named, row
from saywell.ui.widgets.buttons import Button

CORNER = 8


class _Thumbnail(QWidget):
    def __init__(self, number: int, encoded: str, height: int) -> None:
        super().__init__()
        named(self, f"image{number}", f"Image {number}")
        self._image = QImage.fromData(QByteArray.fromBase64(encoded.encode()))
        wide = height * self._image.width() // max(1, self._image.height())
        self._size = QSize(min(max(wide, height), 2 * height), height)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return self._size

    def paintEvent(self, event: QPaintEvent) -> None:
        """It fills its place, and what does not fit is cut off at both ends."""
        outline, part = QPainterPath(), QRectF(self._image.rect())
        outline.addRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), CORNER, CORNER)
        middle = part.center()
        part.setSize(self.size().scaled(self._image.size(), Qt.AspectRatioMode.KeepAspectRatio))
        part.moveCenter(middle)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setClipPath(outline)
            painter.drawImage(QRectF(self.rect()), self._image, part)
            painter.setClipping(False)
            painter.setPen(QColor(colors().strong_line))
            painter.drawPath(outline)


class Thumbnails(QFrame):
    def __init__(self, height: int, remove: Callable[[int], None] | None = None) -> None:
        super().__init__()
        self._height, self._remove = height, remove
        self._shown: tuple[str, ...] = ()
        self._thumbnails: list[_Thumbnail] = []
        self._row = row(None, gap=6)
        self.setLayout(self._row)
        self.hide()

    def show_images(self, images: tuple[str, ...]) -> None:
        if images == self._shown:
            return
        self._shown = images
        while self._thumbnails:
            discard(self._thumbnails.pop(), self._row)
        for at, image in enumerate(images):
            thumbnail = _Thumbnail(at + 1, image, self._height)
            if self._remove:
                label = f"Remove image {at + 1}"
                remove = Button(
                    "removeImage", label, partial(self._remove, at), icon="close", look="badge", bare=True
                )
                thumbnail.setLayout(column(row(None, remove), None, margins=(3, 3, 3, 3)))
            self._thumbnails.append(thumbnail)
            self._row.insertWidget(at, thumbnail)
        self.setVisible(bool(images))
