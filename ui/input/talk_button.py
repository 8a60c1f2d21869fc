"""Hold to talk, with the mouse, Space or Enter."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from saywell.app.conversation.intents import Intent, TalkKey
from saywell.app.conversation.updates import Status
from saywell.ui.widgets.boxes import restyle
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.focus import ENTER

_KEYS = (Qt.Key.Key_Space, *ENTER)
# After any of these, the release may go to someone else.
_RELEASING_EVENTS = (
    QEvent.Type.FocusOut,
    QEvent.Type.WindowDeactivate,
    QEvent.Type.Hide,
    QEvent.Type.UngrabMouse,
    QEvent.Type.TouchCancel,
)


class TalkButton(Button):
    _held = _by_mouse = False  # events arrive before __init__ is done

    def __init__(self, emit: Callable[[Intent], None]) -> None:
        # Mouse and keys are handled below, so a click can only come from a screen reader, which cannot hold.
        super().__init__(
            "talk",
            "Hold to talk",
            lambda: emit(TalkKey(None)),
            icon="microphone",
            look="primary",
            tip="Hold it with the mouse, or with Space while it has the focus. A double tap latches it.",
        )
        self._emit = emit
        self._narrow = self._latched = False
        self.setMouseTracking(True)

    def set_narrow(self, narrow: bool) -> None:
        self._narrow = narrow
        self._update_label()

    def show_status(self, status: Status) -> None:
        self._latched = status.latched
        restyle(self, tone="danger" if status.key_down or status.latched else "")
        self._update_label()

    def _update_label(self) -> None:
        label, short = ("Tap to send", "Send") if self._latched else ("Hold to talk", "Talk")
        self.relabel(label, short if self._narrow else None)

    def event(self, event: QEvent) -> bool:
        if event.type() in _RELEASING_EVENTS:
            self._hold(False)
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._by_mouse = True
            self._hold(True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._hold(False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held and self._by_mouse and not event.buttons() & Qt.MouseButton.LeftButton:
            self._hold(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._by_mouse = False
            self._hold(True)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS and not event.isAutoRepeat():
            self._hold(False)

    def _hold(self, held: bool) -> None:
        if held != self._held:
            self._held = held
            self._emit(TalkKey(held))
