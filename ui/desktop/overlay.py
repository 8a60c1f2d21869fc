"""A small strip that shows the state above other windows, and takes neither keyboard nor mouse."""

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

from saywell.app.conversation.updates import Activity, Discretion, Status
from saywell.ui import wording
from saywell.ui.desktop.state_icons import status_icon
from saywell.ui.input.live_words import LiveWordsView
from saywell.ui.theme import colors
from saywell.ui.widgets.boxes import column, row
from saywell.ui.widgets.text import Label

WORDS_WIDTH = 400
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


def is_wanted(status: Status) -> bool:
    # On Wayland the compositor places every window, and may well give it the keyboard.
    if QGuiApplication.platformName().startswith("wayland"):
        return False
    resting = status.activity in (Activity.IDLE, Activity.LISTENING) or wording.is_paused(status)
    # Under X11 it could come up on top of the lock screen.
    return not resting and Discretion.LOCKED not in status.discretion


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
        box = column(row(self._icon, self._state, None, gap=9), self._words, gap=6, margins=(10, 9, 16, 9))
        box.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(box)
        self._linger = QTimer(self, singleShot=True, interval=LINGER_MS)
        self._linger.timeout.connect(self.hide)

    def show_state(self, status: Status, words: str) -> None:
        words = "" if status.discretion else words  # a call may be a shared screen
        self._words.show_words(words)
        self._words.setVisible(bool(words))
        if is_wanted(status):
            self._linger.stop()
            self._icon.setPixmap(status_icon(status).pixmap(ICON_SIZE))
            self._state.setText(wording.activity(status))
            if self.isHidden():
                self.setScreen(QGuiApplication.screenAt(QCursor.pos()) or self.screen())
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
            painter.fillRect(self.rect(), QColor(colors().strong_line))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors().surface))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), CORNER, CORNER)

    def _place(self) -> None:
        room = self.screen().availableGeometry()
        self.move(room.center().x() - self.width() // 2, room.bottom() - ABOVE_EDGE - self.height())
