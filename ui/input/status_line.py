"""What Saywell is doing, whether it can hear, the playback controls, and Stop."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.updates import Activity, Status
from saywell.ui import wording
from saywell.ui.input.playback_controls import PlaybackControls
from saywell.ui.theme import colors
from saywell.ui.widgets.boxes import named, restyle, row
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, Label
from saywell.ui.window.actions import MenuAction, MenuActions

BARS = 10
BAR_PITCH = 5

_TONES = {Activity.IDLE: "muted", Activity.ASKING: "warning"}


class LevelMeter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lit = 0
        named(self, "level", "Microphone level")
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
            ink = colors()
            for bar in range(BARS):
                painter.setBrush(QColor(ink.accent if bar < self.lit else ink.strong_line))
                painter.drawRoundedRect(QRectF(bar * BAR_PITCH, 0, 3, self.height()), 1.5, 1.5)


class StatusLine(QFrame):
    def __init__(self, emit: Callable[[Intent], None], actions: MenuActions) -> None:
        super().__init__()
        self._dot = Glyph("dot")
        self._activity = ElidedLabel(look="caption", name="status")
        self._glyph = Glyph("microphone-off")
        self._microphone = Label(look="small", name="microphone")
        self.meter = LevelMeter()
        self.playback = PlaybackControls(emit, actions)
        self._stop = actions.button(MenuAction.STOP, "stop", icon="stop", look="strong", bare=False)
        microphone = row(self.meter, self._glyph, self._microphone, gap=5, margins=(0, 0, 6, 0))
        controls = row(self.playback, self._stop, gap=0)
        self.setLayout(row(self._dot, self._activity, microphone, controls, gap=6, margins=(9, 0, 4, 0)))

    def set_narrow(self, narrow: bool) -> None:
        self._microphone.setVisible(not narrow)
        self._stop.relabel(MenuAction.STOP.label, "" if narrow else None)

    def show_status(self, status: Status) -> None:
        tone = "muted" if wording.is_paused(status) else _TONES.get(status.activity, "accent")
        self._dot.change("dot", tone)
        self._activity.setText(wording.activity(status))
        restyle(self._activity, tone=tone)
        opened = status.microphone_open
        for describe in (self._microphone.setText, self._glyph.setAccessibleName, self._glyph.setToolTip):
            describe(wording.microphone(status))
        restyle(self._microphone, look="caption" if opened else "small", tone="danger" if opened else "")
        self._glyph.change(*(("microphone", "danger") if opened else ("microphone-off", "muted")))
        self.meter.setVisible(opened)
        if not opened:
            self.meter.show_level(0)
        self.playback.show_playback(status.playback)
