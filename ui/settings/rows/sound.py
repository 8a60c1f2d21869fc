"""The rows that can be tried: the microphone with its meter, and the voice with its sample."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from saywell.app.conversation.intents import MeterMicrophone, TryVoice
from saywell.app.conversation.updates import Level, Update
from saywell.app.ports.settings_store import Review
from saywell.app.settings.setting import Key, Option, Setting
from saywell.ui.settings.controls import Dropdown, FormButton
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.rows.row import Row
from saywell.ui.settings.wording import total
from saywell.ui.widgets.level_meter import LevelMeter

RELIST_MS = 3000  # a headset that is plugged in meanwhile is offered without a click
BAR_PITCH = 7

_DEFAULT_DEVICE = (("", "The system's default"),)


class DeviceRow(Row[Dropdown]):
    def __init__(
        self,
        editor: Editor,
        key: Key,
        setting: Setting,
        devices: Callable[[], Sequence[Option]],
        *beside: QWidget,
    ) -> None:
        super().__init__(editor, key, setting, Dropdown(options=_DEFAULT_DEVICE), *beside)
        self._devices, self._listing, self._trouble = devices, False, ""
        self._relisting = QTimer(self, interval=RELIST_MS)
        self._relisting.timeout.connect(self._list)

    def showEvent(self, event: QShowEvent) -> None:
        self._relisting.start()
        self._list()

    def hideEvent(self, event: QHideEvent) -> None:
        self._relisting.stop()
        super().hideEvent(event)

    def _list(self) -> None:
        if not self._listing and not self.control.view().isVisible():
            self._listing = True
            self.editor.calls.in_parallel(
                self._devices, self._listed, lambda why: self._listed(_DEFAULT_DEVICE, why)
            )

    def _listed(self, devices: Sequence[Option], trouble: str = "") -> None:
        self._listing = False
        self.control.offer(devices)
        chosen = self.editor.snapshot.values.get(self.key)
        if chosen and not trouble and chosen not in dict(devices):
            trouble = "It is not connected, so the system's default stands in."
        if trouble != self._trouble:
            self._trouble = trouble
            self.note.say(trouble, "warning")


class MicrophoneRow(DeviceRow):
    """The microphone is open only while the meter shows: on request, or at once if it `transcribes`."""

    def __init__(self, editor: Editor, key: Key, setting: Setting, *, transcribes: bool = False) -> None:
        self._try = FormButton(
            "tryMicrophone", "Test", lambda: self._listen(not self._open), icon="microphone"
        )
        beside = () if transcribes else (self._try,)
        super().__init__(editor, key, setting, editor.store.microphones, *beside)
        self.meter = LevelMeter("meter", BAR_PITCH, height=22)
        self.meter.setContentsMargins(0, 4, 0, 4)
        self._transcribes, self._open = transcribes, False
        editor.updated.connect(self._follow)
        self._try.relabel("Test the microphone", "Test")
        self.body.insertWidget(1, self.meter)
        self.meter.setVisible(transcribes)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._listen(self._transcribes)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._listen(False)

    def _follow(self, update: Update) -> None:
        if isinstance(update, Level):
            self.meter.show_level(update.value)

    def _listen(self, on: bool) -> None:
        if on != self._open:
            self._open = on
            self.editor.post(MeterMicrophone(on, on and self._transcribes))
            self._try.relabel(*(("End the test", "Done") if on else ("Test the microphone", "Test")))
            self.meter.show_level(0)
            self.meter.setVisible(on or self._transcribes)


class VoiceRow(Row[Dropdown]):
    def __init__(self, editor: Editor, key: Key, setting: Setting, *, may_type: bool = True) -> None:
        hear = FormButton("tryVoice", "Hear it", lambda: editor.refresh(self._try), icon="play")
        super().__init__(editor, key, setting, Dropdown(setting.placeholder if may_type else ""), hear)

    def draw(self) -> None:
        super().draw()
        snapshot = self.editor.snapshot
        own = snapshot.values.get(("agents", str(snapshot.values.get(("agent",))), "voice"))
        downloads = [download for download in snapshot.downloads if download.purpose == "voice"]
        hints = (
            own and f"The agent in front has its own voice, {own}, which is what you will hear.",
            downloads and f"Hearing it downloads {total(downloads)}, once.",
        )
        self.show_hint(" ".join(hint for hint in hints if isinstance(hint, str)))

    def _try(self) -> None:
        if self.editor.snapshot.review != Review():
            self.note.say("First accept or discard the change that is not saved yet.", "warning")
        else:
            self.note.say("")
            self.editor.post(TryVoice())
