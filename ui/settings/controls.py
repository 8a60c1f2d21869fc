"""The inputs. Each emits `edited` when the user has made up their mind, and never for a value it is shown."""

from collections.abc import Callable, Sequence
from typing import Protocol

from PySide6.QtCore import QSize, Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QFocusEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QSlider,
    QStyledItemDelegate,
    QWidget,
)

from saywell.app.ports.settings_store import Amend, SettingValue
from saywell.app.settings.setting import Option, Setting
from saywell.ui.widgets.boxes import row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.focus import ENTER
from saywell.ui.widgets.text import Label
from saywell.ui.wording import preview

SETTLE_MS = 300  # arrow keys on a slider make one change, not one for each step
LABEL_CHARACTERS = 120  # of an option, which may be a server's or a device's own words
FEWEST_LINES, MOST_LINES = 3, 10  # between them, a text area grows with its text
STEPS_IN_ONE = 20  # of a slider: finer steps cannot be heard


class Control(Protocol):
    @property
    def edited(self) -> SignalInstance: ...

    def show_value(self, value: SettingValue, options: Sequence[Option]) -> None: ...


class FormButton(Button):
    """A click on it takes the focus, which ends the editing of a field before the action runs."""

    def __init__(
        self,
        name: str,
        label: str,
        action: Callable[[], object] | None = None,
        icon: str = "",
        look: str = "outline",
        accessible: str = "",
    ) -> None:
        super().__init__(name, label, action, icon=icon, look=look)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(accessible or label)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and not event.isAutoRepeat():
            self.click()
        else:
            super().keyPressEvent(event)


class CheckBox(QCheckBox):
    """An inverted one is checked when its value is false, and not when that is true or not set."""

    edited = Signal(object)

    def __init__(self, label: str, *, inverted: bool = False) -> None:
        super().__init__(label)
        self._checked_value = not inverted
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: self.edited.emit(self.isChecked() != inverted))

    def show_value(self, value: SettingValue, options: Sequence[Option]) -> None:
        self.setChecked(value is self._checked_value)


class TextField(QLineEdit):
    edited = Signal(object)

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self._shown = ""
        self.setPlaceholderText(placeholder)
        self.editingFinished.connect(self._finish)

    def show_value(self, value: SettingValue, options: Sequence[Option]) -> None:
        self._shown = str(value or "")
        if not self.isModified() and self.text() != self._shown:
            self.setText(self._shown)
            self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.setText(self._shown)
        else:
            super().keyPressEvent(event)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.edited.emit(self.text().strip() or None)


class Dropdown(QComboBox):
    """With a placeholder, a value may also be typed."""

    edited = Signal(object)

    def __init__(self, placeholder: str = "", options: Sequence[Option] = ()) -> None:
        super().__init__()
        self._own, self._given, self._value = tuple(options), tuple[Option, ...](), ""
        self._listed: list[Option] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(14)
        self.setItemDelegate(QStyledItemDelegate(self))  # its own ignores the style sheet
        self.activated.connect(lambda index: self._choose(self._listed[index][0]))
        self._field = TextField(placeholder) if placeholder else None
        if self._field:
            self.setLineEdit(self._field)
            self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            self.setCompleter(None)  # type: ignore[arg-type]  # it would turn "small" into "small.en"
            self._field.edited.connect(self._typed)

    def offer(self, options: Sequence[Option]) -> None:
        """Those that do not come from the settings, such as devices."""
        self._own = tuple(options)
        self._fill()

    def show_value(self, value: SettingValue, options: Sequence[Option]) -> None:
        self._value, self._given = str(value or ""), tuple(options)
        self._fill()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the page scrolls past it

    def _fill(self) -> None:
        if self._field and self._field.isModified():
            return
        listed = [*self._given, *self._own]
        if self._value and self._value not in dict(listed) and not self._field:
            listed.append((self._value, self._value))  # what the file says is always shown
        if listed != self._listed:
            self._listed = listed
            self.clear()
            self.addItems([preview(label, LABEL_CHARACTERS) for _, label in listed])
        values = [value for value, _ in listed]
        self.setCurrentIndex(values.index(self._value) if self._value in values else -1)
        if self._field:
            self._field.show_value(self.itemText(self.currentIndex()) or self._value, ())

    def _typed(self, text: str | None) -> None:
        index = self.findText(text or "")
        self._choose(self._listed[index][0] if index >= 0 else text or "")

    def _choose(self, value: str) -> None:
        if self._field:
            self._field.setModified(False)
        self._value = value
        self.edited.emit(value or None)


class TextArea(QPlainTextEdit):
    edited = Signal(object)

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self._shown = ""
        self.blockCountChanged.connect(lambda count: self.updateGeometry())
        self.setProperty("look", "field")
        self.setPlaceholderText(placeholder)
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        lines = min(max(self.blockCount(), FEWEST_LINES), MOST_LINES)
        return QSize(0, (lines + 1) * self.fontMetrics().lineSpacing() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_value(self, value: SettingValue, options: Sequence[Option]) -> None:
        if not self.document().isModified():
            self._shown = "\n".join(value) if isinstance(value, tuple) else str(value or "")
            if self.toPlainText() != self._shown:
                self.setPlainText(self._shown)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.document().isModified() and event.reason() != Qt.FocusReason.PopupFocusReason:
            self.document().setModified(False)
            self.edited.emit(self._change())

    def _change(self) -> object:
        return self.toPlainText().strip() or None


class LineList(TextArea):
    """A list, one item on each line."""

    def _change(self) -> object:
        before, after = _items(self._shown), _items(self.toPlainText())
        added = tuple(item for item in after if item not in before)
        return Amend(added, tuple(item for item in before if item not in after))


def _items(text: str) -> dict[str, None]:
    return dict.fromkeys(filter(None, map(str.strip, text.splitlines())))


class _WheellessSlider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QWidget):
    edited = Signal(object)

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        least, most = setting.limits or (0, None)
        assert most is not None, f"{setting.label} needs limits"
        self._wording, self._reading = setting.reading.format, Label(look="muted")
        self._reading.setMinimumWidth(self.fontMetrics().horizontalAdvance("100%") + 10)
        self._slider = _WheellessSlider(Qt.Orientation.Horizontal)
        self._slider.setRange(round(least * STEPS_IN_ONE), round(most * STEPS_IN_ONE))
        self._slider.setPageStep(STEPS_IN_ONE // 4)
        self._slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self._settle)
        self._slider.actionTriggered.connect(lambda action: self._settling.start())
        self._slider.sliderReleased.connect(self._settle)
        self._slider.valueChanged.connect(self._read)
        self.setFocusProxy(self._slider)
        self.setLayout(row(self._slider, self._reading, margins=(0, 5, 0, 5)))
        self._read()

    def show_value(self, value: SettingValue, options: Sequence[Option]) -> None:
        if isinstance(value, float) and not (self._slider.isSliderDown() or self._settling.isActive()):
            self._slider.setValue(round(value * STEPS_IN_ONE))

    def hideEvent(self, event: object) -> None:
        if self._settling.isActive():
            self._settle()

    def _read(self) -> None:
        self._reading.setText(self._wording(self._slider.value() / STEPS_IN_ONE))

    def _settle(self) -> None:
        if not self._slider.isSliderDown():
            self._settling.stop()
            self.edited.emit(self._slider.value() / STEPS_IN_ONE)
