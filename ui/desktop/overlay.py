"""Shows the state, the work and an open request above other windows. It takes neither keyboard nor mouse."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QCursor,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QLayout, QWidget

from saywell.app.conversation.updates import Activity, AgentActivity, Discretion, Status
from saywell.ui import wording
from saywell.ui.desktop.overlay_question import OverlayQuestion
from saywell.ui.desktop.overlay_request import OverlayRequest
from saywell.ui.desktop.state_icons import status_icon
from saywell.ui.input.live_words import LiveWordsView
from saywell.ui.theme import colors
from saywell.ui.widgets.boxes import column, row
from saywell.ui.widgets.text import Label

WORDS_WIDTH = 400
MOST_AGENTS = 4
DOING_CHARACTERS = 48
ICON_SIZE = 22
CORNER = 10
ABOVE_EDGE = 56  # pixels; clear of a dock that hides itself
LINGER_MS = 400  # so that it does not blink between one stage of a turn and the next

_FLAGS = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.WindowDoesNotAcceptFocus
    | Qt.WindowType.WindowTransparentForInput
    | Qt.WindowType.X11BypassWindowManagerHint  # so no window manager can focus, tile or list it
)


def is_possible() -> bool:
    """On Wayland the compositor places every window, and may well give it the keyboard."""
    return not QGuiApplication.platformName().startswith("wayland")


def is_wanted(status: Status) -> bool:
    resting = status.activity in (Activity.IDLE, Activity.LISTENING) or wording.is_paused(status)
    # Under X11 it could come up on top of the lock screen.
    at_work = any(not agent.typed_in_terminal for agent in status.at_work)
    return (not resting or at_work) and Discretion.LOCKED not in status.discretion


class Overlay(QWidget):
    def __init__(self) -> None:
        super().__init__(None, _FLAGS)
        self.setObjectName("overlay")
        self.setWindowTitle("Overlay")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self._icon, self._state = Label(), Label(look="strong", name="overlayState")
        self._words = LiveWordsView("overlayWords", look="note", indent=0)
        self._words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._words.setFixedWidth(WORDS_WIDTH)
        self._work, self._request = Label(look="small", name="overlayWork"), OverlayRequest()
        self._question = OverlayQuestion()
        self._destination = Label(look="strong", name="overlayDestination")
        self._work.setContentsMargins(5, 0, 0, 0)
        # It grows upwards, so the request is last and stays put while the user speaks.
        state = row(self._icon, self._state, self._destination, self._work, None, gap=9)
        box = column(state, self._words, self._request, self._question, gap=8, margins=(14, 10, 14, 10))
        box.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(box)
        self._linger = QTimer(self, singleShot=True, interval=LINGER_MS)
        self._linger.timeout.connect(self.hide)

    def show_state(self, status: Status, words: str) -> None:
        if self.isHidden():
            self.setScreen(QGuiApplication.screenAt(QCursor.pos()) or self.screen())
        discreet = bool(status.discretion)  # a call may be a shared screen
        self._words.show_words("" if discreet else words)
        self._words.setVisible(bool(self._words.text()))
        to = wording.preview(status.destination, DOING_CHARACTERS)
        self._destination.show_or_hide(f"→ {to}" if to else "")
        self._work.show_or_hide("" if discreet or to else _work(status.at_work))
        self._request.show_status(replace(status, approval=None) if discreet else status)
        self._question.show_status(status)
        if is_wanted(status):
            self._linger.stop()
            self._icon.setPixmap(status_icon(status).pixmap(ICON_SIZE))
            self._state.setText(wording.activity(replace(status, wake_word="")))
            if self.isHidden():
                self._place()
                self.show()
        elif status.discretion:
            self.hide()
        elif self.isVisible() and not self._linger.isActive():
            self._linger.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A mask, since without a compositor whatever is translucent comes out black.
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()), CORNER, CORNER)
        self.setMask(QRegion(outline.toFillPolygon().toPolygon()))
        self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            edge, color = (1, colors().strong_line) if self._request.isHidden() else (2, colors().warning)
            edge, color = (edge, color) if self._question.isHidden() else (2, colors().accent)
            painter.fillRect(self.rect(), QColor(color))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors().surface))
            painter.drawRoundedRect(self.rect().adjusted(edge, edge, -edge, -edge), CORNER - 1, CORNER - 1)

    def _place(self) -> None:
        room = self.screen().availableGeometry()
        self.move(room.center().x() - self.width() // 2, room.bottom() - ABOVE_EDGE - self.height())


def _work(agents: Sequence[AgentActivity]) -> str:
    """A line for each, with those that wait first."""
    shown = sorted(agents, key=lambda agent: not agent.waits)[:MOST_AGENTS]
    lines = [
        " · ".join(
            wording.preview(words, DOING_CHARACTERS)
            for words in (
                wording.capitalised(agent.title or agent.name),
                "waits for you" if agent.waits else agent.doing or "working",
            )
        )
        for agent in shown
    ]
    return "\n".join(lines + [f"and {len(agents) - MOST_AGENTS} more"] * (len(agents) > MOST_AGENTS))
