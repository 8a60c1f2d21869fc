"""Draws the app's icon at each size, as FOLDER/SIZE.png."""

import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from saywell.resources import read_text

# Those of the hicolor theme, and the largest for PyInstaller to make the .ico and .icns from.
SIZES = (16, 22, 24, 32, 48, 64, 128, 256, 512, 1024)


def draw(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    drawing = QSvgRenderer(read_text("icons/saywell.svg").encode())
    for size in SIZES:
        image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            drawing.render(painter)
        if not image.save(str(folder / f"{size}.png")):
            sys.exit(f"Could not write the icons to {folder}.")


if __name__ == "__main__":
    draw(Path(sys.argv[1]))
