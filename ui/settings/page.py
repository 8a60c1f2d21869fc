"""A column of rows that scrolls, and the style that the dialog and the guide add to the window's."""

import string
from dataclasses import asdict
from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from saywell.resources import read_text
from saywell.ui.theme import DARK, LIGHT, SMALL_SCALE, colors
from saywell.ui.widgets.boxes import LayoutItem, column, frame, row
from saywell.ui.widgets.text import Label

EDGE = 20
WIDEST = 640  # beyond it a hint is hard to read, and an input far from its label

_TICKS = {LIGHT: "tick-white.svg", DARK: "tick-black.svg"}  # a style sheet cannot tint an image


class Page(QScrollArea):
    def __init__(self, name: str, *items: LayoutItem, top: int = 18) -> None:
        super().__init__()
        content = frame(column(*items, None, gap=14))
        content.setMaximumWidth(WIDEST)
        centred = row(margins=(EDGE, top, EDGE, EDGE))
        centred.addWidget(content)
        self.setWidget(frame(centred, "clear"))
        self.setWidgetResizable(True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)


def rule() -> QFrame:
    line = frame(row(), "rule")
    line.setFixedHeight(1)
    return line


def heading(text: str) -> QFrame:
    return frame(column(rule(), Label(text, "strong"), gap=14, margins=(0, 6, 0, 0)))


def dress(widget: QWidget) -> None:
    """To be called again whenever the palette changes."""
    sheet = string.Template(read_text("settings.qss")).substitute(
        asdict(colors()),
        small=f"{QGuiApplication.font().pointSizeF() * SMALL_SCALE:.1f}pt",
        tick=str(files("saywell.resources") / "icons" / _TICKS[colors()]).replace("\\", "/"),
    )
    if sheet != widget.styleSheet():
        widget.setStyleSheet(sheet)
