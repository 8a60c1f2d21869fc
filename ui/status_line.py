"""What Saywell is doing, whether it can hear, and Stop."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from saywell.ui.intents import Intent, Stop, Switch
from saywell.ui.theme import colors
from saywell.ui.view import Activity, Status
from saywell.ui.widgets.boxes import restyle, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import Label, Line
from saywell.ui.wording import activity

BARS = 10
BAR_PITCH = 5

_TONES = {Activity.IDLE: "muted", Activity.ASKING: "warning"}


class Meter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lit = 0
        self.setObjectName("level")
        self.setAccessibleName("Microphone level")
        self.setToolTip("Microphone level")
        self.setFixedSize(BARS * BAR_PITCH, 12)

    def show_level(self, level: float) -> None:
        lit = round(min(1.0, max(0.0, level)) * BARS)
        if lit != self.lit:
            self.lit = lit
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for bar in range(BARS):
                painter.setBrush(QColor(colors().accent if bar < self.lit else colors().strong_line))
                painter.drawRoundedRect(QRectF(bar * BAR_PITCH, 0, 3, self.height()), 1.5, 1.5)


class StatusLine(QFrame):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._dot = Glyph("dot")
        self._activity = Line(look="caption", name="status")
        self._glyph = Glyph("microphone-off")
        self._microphone = Label(look="small", name="microphone")
        self.meter = Meter()
        self._stop = Button(
            "stop",
            "Stop",
            lambda: emit(Stop()),
            icon="stop",
            look="strong",
            tip="Stop the turn and the voice",
        )
        microphone = row(self.meter, self._glyph, self._microphone, gap=5, margins=(0, 0, 6, 0))
        self.setLayout(row(self._dot, self._activity, microphone, self._stop, gap=6, margins=(9, 0, 4, 0)))
        self.show_status(Status())

    def show_status(self, status: Status) -> None:
        tone = _TONES.get(status.activity, "accent")
        self._dot.change("dot", tone)
        self._activity.setText(activity(status))
        restyle(self._activity, tone=tone)
        opened = status.microphone_open
        closed = "Muted" if Switch.MUTE in status.switches else "Microphone closed"
        self._microphone.setText("Microphone open" if opened else closed)
        restyle(self._microphone, look="caption" if opened else "small", tone="danger" if opened else "")
        self._glyph.change(*(("microphone", "danger") if opened else ("microphone-off", "muted")))
        self.meter.setVisible(opened)
        if not opened:
            self.meter.show_level(0)
        self._stop.setEnabled(status.can_stop)
