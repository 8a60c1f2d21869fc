"""Every key, on one sheet."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QDialog, QWidget

from saywell.app.conversation.intents import Hotkey
from saywell.ui.hotkeys.messages import PURPOSES
from saywell.ui.widgets.boxes import ScrollColumn, column, row
from saywell.ui.widgets.text import Label
from saywell.ui.window.actions import GROUPS, MenuAction, native

SIZE = (760, 660)

_HOTKEYS = PURPOSES | {Hotkey.TALK: "Hold to talk; tap twice to latch"}
_TEXT_BOX = {
    "Send": "Enter",
    "New line": "Shift+Enter",
    "Stop and send": "Ctrl+Enter",
    "Scroll the conversation": "PgUp, PgDown",
}


class ShortcutsSheet(QDialog):
    def __init__(self, parent: QWidget, hotkeys: Mapping[Hotkey, str]) -> None:
        super().__init__(parent)
        self.setObjectName("shortcuts")
        self.setWindowTitle(MenuAction.SHORTCUTS.label)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        anywhere = [(label, hotkeys.get(hotkey, "None")) for hotkey, label in _HOTKEYS.items()]
        sections = [
            _section("From any window", anywhere),
            _section("Text box", ((label, native(keys)) for label, keys in _TEXT_BOX.items())),
            *(
                _section(title, ((each.label.rstrip("…"), native(each.keys)) for each in group if each.keys))
                for title, group in GROUPS.items()
            ),
        ]
        scroller = ScrollColumn(MenuAction.SHORTCUTS.label, gap=0)
        scroller.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        halves = (column(*half, None, gap=20) for half in (sections[:4], sections[4:]))
        both = row(*halves, gap=44, margins=(28, 22, 28, 22))
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        scroller.items.addLayout(both)
        self.setLayout(column(scroller))
        self.resize(*SIZE)


def _section(title: str, keys: Iterable[tuple[str, str]]) -> QBoxLayout:
    rows = (row(Label(label, "note"), None, Label(chord, "small")) for label, chord in keys)
    return column(Label(title, "caption", tone="accent"), *rows, gap=8)
