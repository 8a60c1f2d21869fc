"""The row of a hotkey, which is set by pressing it."""

import sys
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QSizePolicy

from saywell.app.conversation.updates import Problem, Update
from saywell.app.ports.settings_store import SettingValue
from saywell.app.settings.chord import Chord, parse_chord
from saywell.app.settings.setting import Key, Option, Setting
from saywell.ui.settings.controls import FormButton
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.rows.row import Note, Row
from saywell.ui.widgets.focus import is_unmodified

_HELD = Qt.KeyboardModifier
# On macOS, Qt calls the Command key Control, and the Control key Meta.
_CTRL, _SUPER = ("super", "ctrl") if sys.platform == "darwin" else ("ctrl", "super")
_MODIFIERS = {
    _HELD.ControlModifier: _CTRL,
    _HELD.AltModifier: "alt",
    _HELD.ShiftModifier: "shift",
    _HELD.MetaModifier: _SUPER,
}
_MODIFIER_KEYS = {
    Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Shift, Qt.Key.Key_Meta,
    Qt.Key.Key_Super_L, Qt.Key.Key_Super_R, Qt.Key.Key_CapsLock, Qt.Key.Key_NumLock,
}  # fmt: skip
_QT_NAMES = {"pgup": "pageup", "pgdown": "pagedown", "ins": "insert", "backtab": "tab"}
# Qt reports the character that Shift makes of a key. These are a US keyboard's.
_UNSHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
_WHILE_RECORDING = "Escape keeps the old keys, and Backspace turns this hotkey off."


def chord_of(event: QKeyEvent) -> Chord | None:
    """None for a modifier alone. Raises ValueError, for a person to read, when it cannot be a hotkey."""
    if event.key() in _MODIFIER_KEYS:
        return None
    key = QKeySequence(event.key()).toString().lower()
    if event.modifiers() & _HELD.ShiftModifier:
        key = _UNSHIFTED.get(key, key)
    if event.modifiers() & _HELD.KeypadModifier and sys.platform != "darwin":  # there, arrows count as keypad
        raise ValueError("The keypad's keys cannot be hotkeys. Press another.")
    held = [name for modifier, name in _MODIFIERS.items() if event.modifiers() & modifier]
    return parse_chord("+".join([*held, _QT_NAMES.get(key, key)]))


class HotkeyRecorder(FormButton):
    edited = Signal(object)
    recording = Signal(bool)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__("", "", icon="keyboard")
        self._value, self._on = "", False
        self._pressed: str | None = None  # kept until its release, or the new hotkey would fire at once
        self.setProperty("keys", True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: self._record(not self._on))

    @property
    def is_recording(self) -> bool:
        return self._on

    def show_value(self, value: SettingValue, options: Sequence[Option]) -> None:
        self._value = str(value or "")
        self._draw()

    def event(self, event: QEvent) -> bool:
        """Ahead of the window's shortcuts, and of Tab."""
        if not (isinstance(event, QKeyEvent) and self._on) or _only_moves_on(event):
            return super().event(event)
        kind = None if event.isAutoRepeat() else event.type()
        if kind == QEvent.Type.KeyPress:
            self._press(event)
        elif (
            kind == QEvent.Type.KeyRelease and self._pressed is not None and event.key() not in _MODIFIER_KEYS
        ):
            self._record(False)
        event.accept()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._record(False)
        super().focusOutEvent(event)

    def _press(self, event: QKeyEvent) -> None:
        bare = is_unmodified(event)
        if bare and event.key() == Qt.Key.Key_Escape:
            self._record(False)
        elif bare and event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self._pressed = ""
        else:
            try:
                if chord := chord_of(event):
                    self._pressed = str(chord).lower()
            except ValueError as error:
                self.refused.emit(str(error))
        self._draw()

    def _record(self, on: bool) -> None:
        if on != self._on:
            pressed, self._pressed, self._on = self._pressed, None, on
            if pressed is not None:
                self._value = pressed
                self.edited.emit(pressed)
            # So that keys which the desktop has taken arrive here, to be reported, and do not act.
            (self.grabKeyboard if on else self.releaseKeyboard)()
            self.refused.emit("")
            self._draw()
            self.recording.emit(on)

    def _draw(self) -> None:
        value = self._value if self._pressed is None else self._pressed
        keys = str(parse_chord(value)) if value else "Off"
        self.setText("Press the new keys…" if self._on and self._pressed is None else keys)
        self.setAccessibleDescription(self.text() if self._on else f"{keys}. Press to change it.")
        self.change_icon("keyboard")


class HotkeyRow(Row[HotkeyRecorder]):
    def __init__(self, editor: Editor, key: Key, setting: Setting, hint: str = "") -> None:
        super().__init__(editor, key, setting, HotkeyRecorder())
        self.trouble = Note(f"{setting.hotkey}Trouble")  # why the keys in force do not work
        self.body.insertWidget(1, self.trouble)
        self.control.refused.connect(self.note.say)
        self.control.recording.connect(
            lambda on: self.show_hint(_WHILE_RECORDING if on else hint or setting.help)
        )
        self.show_hint(hint or setting.help)
        editor.updated.connect(self._follow)

    def show_trouble(self, message: str) -> None:
        self.trouble.say(message.replace("another in the settings", "another"), "warning")

    def _follow(self, update: Update) -> None:
        if isinstance(update, Problem) and update.topic == f"hotkey {self.setting.hotkey}":
            self.show_trouble(update.message)


def _only_moves_on(event: QKeyEvent) -> bool:
    return (
        event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and not event.modifiers() & ~_HELD.ShiftModifier
    )
