"""Back, pause, skip and the voice. They keep their places when nothing plays, so that nothing jumps."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.updates import Playback
from saywell.ui.input.voice_panel import VoicePanel
from saywell.ui.widgets.boxes import named, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.window.actions import MenuAction, MenuActions

SPEED_PADDING = 38  # around the widest figure, for the icon and the button's edges


class PlaybackControls(QFrame):
    def __init__(self, emit: Callable[[Intent], None], actions: MenuActions) -> None:
        super().__init__()
        named(self, "playback", "Playback")
        self._back, self._pause, self._skip = (
            actions.button(action, action.name.lower(), icon=action.name.lower(), look="compact")
            for action in (MenuAction.BACK, MenuAction.PAUSE, MenuAction.SKIP)
        )
        self._voice = Button("tune", "Speed, volume and voice", icon="sliders", look="compact")
        self._voice.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0×") + SPEED_PADDING)
        self.voice_panel = VoicePanel(emit, self._voice)
        self._voice.clicked.connect(self.voice_panel.open)
        self.voice_panel.speed.shown.connect(
            lambda text: self._voice.relabel(self._voice.accessibleName(), text)
        )
        actions.bind(MenuAction.FASTER, lambda: self.voice_panel.speed.nudge(1))
        actions.bind(MenuAction.SLOWER, lambda: self.voice_panel.speed.nudge(-1))
        self.setLayout(row(self._back, self._pause, self._skip, self._voice, gap=0))

    def show_playback(self, playback: Playback | None) -> None:
        paused = bool(playback and playback.paused)
        self._pause.change_icon("play" if paused else "pause")
        self._pause.relabel("Resume" if paused else "Pause", "")
