"""The icons of the state, for the tray and the overlay: one shape and one colour for each."""

import functools
from enum import Enum

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.updates import Activity, Status
from saywell.ui.widgets import icons

PANEL_SIZES = (16, 22, 24, 32, 48, 64)
GRID = 24  # an icon is drawn in these units

# Each is midway in lightness, so that it stands out on a white panel and on a black one.
_TEAL, _RED, _BLUE, _AMBER, _GREY = "#11847a", "#d63c30", "#3374d6", "#b56d00", "#70777e"


class StateIcon(Enum):
    IDLE = "waves", _TEAL
    OPEN = "microphone", _RED
    HEARING = "waves", _RED
    WORKING = "more", _BLUE
    SPEAKING = "speaker", _TEAL
    ASKING = "exclamation", _AMBER
    MUTED = "microphone-off", _GREY
    SUSPENDED = "pause", _GREY

    def __init__(self, glyph: str, color: str) -> None:
        self.glyph, self.color = glyph, color


_BUSY = {
    Activity.HEARING: StateIcon.HEARING,
    Activity.TRANSCRIBING: StateIcon.WORKING,
    Activity.WORKING: StateIcon.WORKING,
    Activity.SPEAKING: StateIcon.SPEAKING,
    Activity.ASKING: StateIcon.ASKING,
}


def state_icon(status: Status) -> StateIcon:
    if status.activity in _BUSY:
        return _BUSY[status.activity]
    if status.microphone_open:
        return StateIcon.OPEN
    if Switch.MUTE in status.switches:
        return StateIcon.MUTED
    return StateIcon.SUSPENDED if status.discretion else StateIcon.IDLE


def status_icon(status: Status) -> QIcon:
    """Red means that the microphone is open: the whole icon, or a dot on any other."""
    state = state_icon(status)
    return _icon(state, dotted=status.microphone_open and state.color != _RED)


@functools.cache
def _icon(state: StateIcon, dotted: bool) -> QIcon:
    def paint(painter: QPainter, size: int) -> None:
        painter.scale(size / GRID, size / GRID)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(state.color))
        tile = QRectF(1, 1, 22, 22)
        # Round while it hears, so that colour is never the only difference between two icons.
        corner = 11 if state.color == _RED else 6
        painter.drawRoundedRect(tile, corner, corner)
        icons.renderer(state.glyph, "#ffffff", bold=True).render(painter, tile.adjusted(3, 3, -3, -3))
        if dotted:
            painter.setPen(QColor("#ffffff"))
            painter.setBrush(QColor(_RED))
            painter.drawEllipse(QRectF(15, 0.5, 8.5, 8.5))

    return icons.painted(paint, PANEL_SIZES)
