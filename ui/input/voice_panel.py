"""Speed, volume and voice, in a small panel that opens from the status line."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSlider, QWidget

from saywell.app.conversation.intents import Intent, TryVoice, Tune
from saywell.app.conversation.updates import FASTEST, SLOWEST, DesktopSettings
from saywell.ui.widgets.boxes import column, frame, named, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.text import Label
from saywell.ui.wording import preview

WIDTH = 300
THROTTLE_MS = 200  # each change rewrites the settings file
ECHO_MS = 1500  # until then, a value that comes back may be older than the one on the slider
LABEL_CHARACTERS = 60


class ThrottledSlider(QFrame):
    """A slider whose changes are passed on a few times a second, and always the last."""

    changed = Signal(float)
    shown = Signal(str)

    def __init__(
        self, label: str, span: tuple[float, float], step: float, wording: Callable[[float], str]
    ) -> None:
        super().__init__()
        self._step, self._wording = step, wording
        self._stored = self._sent = 1.0
        self._value = Label(look="small")
        self.slider = named(QSlider(Qt.Orientation.Horizontal), label.lower(), label)
        self.slider.setRange(*(round(end / step) for end in span))
        self.slider.setPageStep(5)
        self.slider.valueChanged.connect(self._moved)
        self._throttle = QTimer(self, singleShot=True, interval=THROTTLE_MS)
        self._throttle.timeout.connect(self._send)
        self._echo = QTimer(self, singleShot=True, interval=ECHO_MS)
        self._echo.timeout.connect(lambda: self.show_stored(self._stored))
        self.setLayout(column(row(Label(label, "caption"), None, self._value), self.slider, gap=4))

    def show_stored(self, value: float) -> None:
        self._stored = value
        if not (self._echo.isActive() or self.slider.isSliderDown()):
            self._sent = self._rounded(round(value / self._step))
            self.slider.setValue(round(value / self._step))
            self._show(value)

    def nudge(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps)

    def _rounded(self, steps: int) -> float:
        return round(steps * self._step, 2)

    def _show(self, value: float) -> None:
        self._value.setText(self._wording(value))
        self.shown.emit(self._wording(value))

    def _moved(self, steps: int) -> None:
        self._show(self._rounded(steps))
        if not self._throttle.isActive():
            self._send()

    def _send(self) -> None:
        if (value := self._rounded(self.slider.value())) != self._sent:
            self._sent = value
            self._throttle.start()
            self._echo.start()
            self.changed.emit(value)


class VoicePanel(QFrame):
    def __init__(self, emit: Callable[[Intent], None], opener: QWidget) -> None:
        super().__init__(opener, Qt.WindowType.Popup)
        self._opener = opener
        named(self, "voicePanel", "Speed, volume and voice")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # or a click on its button would open it again
        self.speed = ThrottledSlider("Speed", (SLOWEST, FASTEST), 0.1, lambda speed: f"{speed:.1f}×")
        self._volume = ThrottledSlider("Volume", (0, 1), 0.05, lambda volume: f"{volume:.0%}")
        self.speed.changed.connect(lambda speed: emit(Tune(speed=speed)))
        self._volume.changed.connect(lambda volume: emit(Tune(volume=volume)))
        self._voices = named(QComboBox(), "voice", "Voice")
        self._voices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._voices.view().setAccessibleName("Voices")
        self._voices.activated.connect(lambda: emit(Tune(voice=self._voices.currentData())))
        self._voice_row = frame(column(Label("Voice", "caption"), self._voices, gap=6))
        sample = Button("tryVoice", "Hear a sample", lambda: emit(TryVoice()), icon="play", look="flush")
        self.setLayout(
            column(self.speed, self._volume, self._voice_row, sample, gap=12, margins=(16, 14, 16, 10))
        )
        self.setFixedWidth(WIDTH)

    def show_settings(self, settings: DesktopSettings) -> None:
        self.speed.show_stored(settings.speed)
        self._volume.show_stored(settings.volume)
        voices = dict(settings.voices)
        if settings.voice not in voices:
            voices = {settings.voice: settings.voice or "Automatic"} | voices
        self._voices.clear()
        for name, label in voices.items():
            self._voices.addItem(preview(label or name, LABEL_CHARACTERS), name)
        self._voices.setCurrentIndex(list(voices).index(settings.voice))
        self._voice_row.setVisible(bool(settings.voices))

    def open(self) -> None:
        self.adjustSize()
        corner = self._opener.mapToGlobal(QPoint(self._opener.width() - self.width(), -self.height() - 6))
        room = self._opener.screen().availableGeometry()
        self.move(max(room.left(), corner.x()), max(room.top(), corner.y()))
        self.show()
        self.speed.slider.setFocus()
