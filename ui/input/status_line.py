"""What Saywell is doing, whether it can hear, the playback controls, and Stop."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.updates import Activity, Status
from saywell.ui import wording
from saywell.ui.input.playback_controls import PlaybackControls
from saywell.ui.widgets.boxes import restyle, row
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.level_meter import LevelMeter
from saywell.ui.widgets.text import ElidedLabel, Label
from saywell.ui.window.actions import MenuAction, MenuActions

BARS = 10
BAR_PITCH = 5

_DESTINATION_CHARACTERS = 24  # more would widen a narrow window
_TONES = {Activity.IDLE: "muted", Activity.ASKING: "warning"}


class StatusLine(QFrame):
    def __init__(self, emit: Callable[[Intent], None], actions: MenuActions) -> None:
        super().__init__()
        self._dot = Glyph("dot")
        self._activity = ElidedLabel(look="caption", name="status")
        self._glyph = Glyph("microphone-off")
        self._microphone = Label(look="small", name="microphone")
        self.meter = LevelMeter("level", BAR_PITCH, height=12)
        self.meter.setFixedWidth(BARS * BAR_PITCH)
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
        to = wording.preview(status.destination, _DESTINATION_CHARACTERS)
        self._activity.setText(f"→ {to}" if to else wording.activity(status))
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
