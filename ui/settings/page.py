"""What the dialog and the guide share: a page that scrolls, their style, and their banners."""

import string
from dataclasses import asdict

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from saywell.app.conversation.updates import Problem, Progress, Update
from saywell.resources import read_text
from saywell.ui.theme import DARK, ICONS, LIGHT, SMALL_SCALE, colors
from saywell.ui.widgets.boxes import LayoutItem, column, frame, row, rule
from saywell.ui.widgets.text import Label
from saywell.ui.window.banners import Banners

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


def heading(text: str) -> QFrame:
    return frame(column(rule(), Label(text, "strong"), gap=14, margins=(0, 6, 0, 0)))


def show_banner(banners: Banners, update: Update) -> None:
    if isinstance(update, Progress):
        banners.show_progress(update)
    elif isinstance(update, Problem) and not update.topic.startswith("hotkey "):  # its own row has that
        banners.show_problem(update)


class FormStyle(QObject):
    """Adds settings.qss to a widget's style, and keeps it in the theme's colours."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        _style(widget)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        restyled = event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange)
        if restyled and isinstance(watched, QWidget):
            _style(watched)
        return False


def _style(widget: QWidget) -> None:
    sheet = string.Template(read_text("settings.qss")).substitute(
        asdict(colors()),
        small=f"{QGuiApplication.font().pointSizeF() * SMALL_SCALE:.1f}pt",
        tick=f"{ICONS}/{_TICKS[colors()]}",
    )
    if sheet != widget.styleSheet():
        widget.setStyleSheet(sheet)
