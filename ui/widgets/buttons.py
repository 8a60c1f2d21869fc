"""Buttons. Each has a stable name for tests, a label for screen readers, and an icon that suits the theme."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QDialog, QMenu, QPushButton, QSizePolicy

from saywell.ui.theme import colors
from saywell.ui.widgets import icons
from saywell.ui.widgets.focus import ARROWS, ENTER
from saywell.ui.wording import tooltip

ICON_GAP = 4
COPIED_MS = 1500  # long enough to see that the click worked


class Button(QPushButton):
    def __init__(
        self,
        name: str,
        label: str,
        action: Callable[[], object] | None = None,
        *,
        icon: str = "",
        look: str = "",
        tip: str = "",
        keys: str = "",
        bare: bool = False,
    ) -> None:
        """A bare button shows its icon alone. `keys` are the shortcut that does the same."""
        super().__init__()
        self._icon, self._tip, self._keys = icon, tip, keys
        self.setObjectName(name)
        self.setProperty("look", look)
        # A click leaves the keyboard in the text box, so a later Space or Enter presses nothing.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.relabel(label, shown="" if bare else label)
        self.setAutoDefault(False)
        self.toggled.connect(self._tint)
        if action:
            self.clicked.connect(lambda: action())

    def relabel(self, label: str, shown: str | None = None) -> None:
        shown = label if shown is None else shown
        self.setText(shown.replace("&", "&&"))
        self.setAccessibleName(label)
        self.setAccessibleDescription(self._tip)
        tip = self._tip if shown == label else ": ".join(filter(None, (label, self._tip)))
        tip = f"{tip or label} ({self._keys})" if self._keys else tip
        self.setToolTip(tooltip(tip) if tip else "")
        self._tint()

    def change_icon(self, icon: str) -> None:
        if icon != self._icon:
            self._icon = icon
            self._tint()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.EnabledChange):
            self._tint()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            event.ignore()  # arrows scroll; only Tab moves the focus
        elif event.key() in ENTER and isinstance(self.window(), QDialog):
            self.click()  # and not the dialog's default button
        else:
            super().keyPressEvent(event)

    def _tint(self) -> None:
        if self._icon:
            gap = ICON_GAP if self.text() else 0
            self.setIconSize(QSize(icons.SIZE + gap, icons.SIZE))
            self.setIcon(icons.icon(self._icon, getattr(colors(), self._icon_tone()), gap))

    def _icon_tone(self) -> str:
        look = self.property("look")
        if not self.isEnabled():
            return "strong_line"
        if look == "fold":
            return "muted"
        if self.isChecked():
            return str(self.property("tone") or "accent")
        return {"primary": "on_accent", "outline": "text", "strong": "text", "entry": "text"}.get(
            look, "muted"
        )


class Toggle(Button):
    """A click does not switch it. Only `show_on` does."""

    def nextCheckState(self) -> None:
        pass

    def show_on(self, on: bool) -> None:
        self.setCheckable(True)
        self.setChecked(on)


class MenuButton(Button):
    """Its menu opens below it, and ends at its right edge so as to stay over the window."""

    def __init__(self, name: str, menu: QMenu, *, icon: str, keys: str) -> None:
        super().__init__(name, menu.accessibleName(), self._open, icon=icon, keys=keys, bare=True)
        self._menu = menu

    def _open(self) -> None:
        self._menu.popup(
            self.mapToGlobal(QPoint(self.width() - self._menu.sizeHint().width(), self.height() + 4))
        )


class CopyButton(Button):
    def __init__(self, name: str, label: str, text: Callable[[], str]) -> None:
        super().__init__(name, label, icon="copy", bare=True)
        self._text = text
        self._copied = QTimer(self, singleShot=True, interval=COPIED_MS)
        self._copied.timeout.connect(self._reset)
        self.clicked.connect(self._copy)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text())
        self.change_icon("check")
        self._copied.start()

    def _reset(self) -> None:
        self.change_icon("copy")
