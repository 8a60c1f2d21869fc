"""A setting on screen: its label, its input, a hint, and why a change was refused."""

from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QHideEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from saywell.app.ports.settings_store import Change, SettingValue
from saywell.app.settings.setting import Key, Setting
from saywell.ui.settings.controls import CheckBox, Control, Dropdown, TextArea, TextField
from saywell.ui.settings.editor import Editor
from saywell.ui.widgets.boxes import TOP, column, row, stack
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import prose
from saywell.ui.wording import clipped

LABEL_WIDTH = 150
SIDE_BY_SIDE_WIDTH = 500  # below it, a label goes above its input
NOTE_CHARACTERS = 600  # a message may quote whatever was typed
CHECK_INDENT = 26  # a check box's hint lines up with its words

_GLYPHS = {"danger": "warning", "warning": "warning", "accent": "check", "muted": "clock"}

Input = TypeVar("Input", bound=QWidget, covariant=True)


class Note(QFrame):
    """What came of something, which a screen reader says too. It takes no room while it is empty."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.message = ""
        self._glyph, self._text = Glyph("warning"), prose("", "note", name)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setMinimumWidth(1)  # an endless word is cut off, and does not widen the page
        box = row(self._glyph, self._text, gap=6)
        box.setAlignment(self._glyph, TOP)
        self.setLayout(box)
        self.hide()

    def say(self, message: str, tone: str = "danger") -> None:
        news, self.message = message != self.message, message
        self._glyph.change(_GLYPHS[tone], tone)
        self._text.setText(clipped(message, NOTE_CHARACTERS))
        self.setVisible(bool(message))
        if news and self.isVisible():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message))


class Labelled(QFrame, Generic[Input]):
    """The layout alone, for what is not a value in the file."""

    def __init__(self, name: str, label: str, control: Input, hint: str = "", *beside: QWidget) -> None:
        super().__init__()
        self.control, self.note, self._hint = control, Note(f"{name}Note"), prose(hint)
        self._label = prose(label, "")
        control.setObjectName(name)
        inner = control.lineEdit() if isinstance(control, Dropdown) else control.focusProxy()
        for each in (control, inner or control):
            each.setAccessibleName(label)
            each.setAccessibleDescription(hint)
        is_check = isinstance(control, CheckBox)
        below = column(self.note, self._hint, gap=4, margins=(CHECK_INDENT if is_check else 0, 0, 0, 0))
        line = row(control, *beside)
        if control.sizePolicy().horizontalPolicy() == QSizePolicy.Policy.Fixed:
            line.addStretch(1)
        self.body = column(line, below, gap=2 if is_check else 5)
        self._box = row(gap=12)
        if not is_check:
            self._label.setBuddy(control)
            self._box.addWidget(self._label, 0, TOP)
        self._box.addLayout(self.body, 1)
        self.setLayout(self._box)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.show_hint(hint)

    def show_hint(self, hint: str) -> None:
        self._hint.show_or_hide(hint)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())  # or it could never get narrow enough to stack

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrow = self.width() < SIDE_BY_SIDE_WIDTH
        stack(self._box, narrow)
        self._box.setSpacing(5 if narrow else 12)
        self._label.setFixedWidth(self.width() if narrow else LABEL_WIDTH)
        self._label.setContentsMargins(0, 0 if narrow else 6, 0, 0)


class Row(Labelled[Input]):
    """A setting's row. It shows only while that has an effect, as an agent has only those of its protocol."""

    def __init__(self, editor: Editor, key: Key, setting: Setting, control: Input, *beside: QWidget) -> None:
        super().__init__(".".join(filter(None, key)), setting.label, control, setting.help, *beside)
        self.editor, self.key, self.setting = editor, key, setting
        self._refused = False
        self._input: Control = control  # type: ignore[assignment]  # a type cannot be bound to both
        self._input.edited.connect(self.propose)
        editor.changed.connect(self.draw)
        self.hide()

    def sibling(self, name: str) -> SettingValue:
        """The value of a setting in the same section."""
        return self.editor.snapshot.values.get((*self.key[:-1], name))

    def move_to(self, section: Key) -> None:
        self.key = (*section, self.key[-1])
        self._answered("")

    def propose(self, change: Change) -> None:
        self.editor.propose([(self.key, change)], self._answered)

    def draw(self) -> None:
        shown = self.editor.snapshot.settings.get(self.key) == self.setting
        self.setVisible(shown)
        if shown and not self._refused:
            self.show_value()

    def show_value(self) -> None:
        snapshot = self.editor.snapshot
        self._input.show_value(snapshot.values.get(self.key), snapshot.options.get(self.key, ()))

    def hideEvent(self, event: QHideEvent) -> None:
        if self._refused and not event.spontaneous() and not self.isVisibleTo(self.window()):
            self._answered("")
            self.show_value()

    def _answered(self, fault: str) -> None:
        # What was typed stays, to be mended. Any other input goes back to what is in force.
        typed = isinstance(self.control, TextField | TextArea) or self.control.findChild(TextField)
        self._refused = bool(fault and typed)
        self.note.say(fault)
