"""All that the menu and the keyboard can do, each with its one label and its one shortcut."""

from collections.abc import Callable
from enum import Enum

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from saywell.app.conversation.intents import (
    Escape,
    Flip,
    Intent,
    Part,
    Pause,
    Read,
    Skip,
    Stop,
    Switch,
    TalkKey,
)
from saywell.app.conversation.updates import Status
from saywell.ui.widgets.boxes import named
from saywell.ui.widgets.buttons import Button


class MenuAction(Enum):
    NEW = "New conversation", "Ctrl+N"
    FIND = "Find in conversations", "Ctrl+F"
    LIST = "Show or hide conversations", "Ctrl+B"
    RENAME = "Rename…", "F2"
    EXPORT = "Export to Markdown…", "Ctrl+S"
    DELETE = "Delete…", ""

    TALK = "Start or stop talking", "Ctrl+T"
    STOP = "Stop", "Ctrl+."
    ESCAPE = "End the speech, or else Stop", "Esc"
    APPROVE = "Approve", "Alt+Y"
    DENY = "Deny", "Alt+N"
    COPY = "Copy the latest response", "Ctrl+Shift+C"

    PAUSE = "Pause or resume", "Ctrl+P"
    BACK = "Back a sentence", "Alt+Left"
    SKIP = "Skip a sentence", "Alt+Right"
    FASTER = "Faster", "Alt+Up"
    SLOWER = "Slower", "Alt+Down"
    REPLAY = "Replay", "Ctrl+R"
    READ_FULL = "Read full response", "Ctrl+Shift+R"
    REPEAT_QUESTION = "Repeat question", "Ctrl+J"

    LISTEN = "Listen", "Ctrl+Shift+L"
    SPEAK = "Speak", "Ctrl+Shift+S"
    MUTE = "Mute", "Ctrl+Shift+M"
    DO_NOT_DISTURB = "Do not disturb", "Ctrl+Shift+D"
    REVIEW = "Review transcripts", "Ctrl+Shift+T"

    MENU = "Main menu", "F10"
    SETTINGS = "Settings…", "Ctrl+,"
    SHORTCUTS = "Keyboard shortcuts", "F1"
    CLOSE = "Close window", "Ctrl+W"
    QUIT = "Quit", "Ctrl+Q"

    def __init__(self, label: str, keys: str) -> None:
        self.label, self.keys = label, keys


A = MenuAction
SWITCHES = {switch: MenuAction[switch.name] for switch in Switch}
GROUPS = {
    "Conversations": (A.NEW, A.FIND, A.LIST, A.RENAME, A.EXPORT, A.DELETE),
    "Turn": (A.TALK, A.STOP, A.ESCAPE, A.APPROVE, A.DENY, A.COPY),
    "Playback": (A.PAUSE, A.BACK, A.SKIP, A.FASTER, A.SLOWER, A.REPLAY, A.READ_FULL, A.REPEAT_QUESTION),
    "Switches": tuple(SWITCHES.values()),
    "Window": (A.MENU, A.SETTINGS, A.SHORTCUTS, A.CLOSE, A.QUIT),
}
_INTENTS: dict[MenuAction, Intent] = {
    A.TALK: TalkKey(None),
    A.STOP: Stop(),
    A.ESCAPE: Escape(),
    A.PAUSE: Pause(),
    A.BACK: Skip(-1),
    A.SKIP: Skip(1),
    A.REPLAY: Read(Part.SPEECH),
    A.READ_FULL: Read(Part.RESPONSE),
    A.REPEAT_QUESTION: Read(Part.QUESTION),
    **{action: Flip(switch) for switch, action in SWITCHES.items()},
}


def native(keys: str) -> str:
    """As this platform writes them: ⌘N on a Mac."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def asking(action: QAction) -> QAction:
    """Give it a tick that a choice does not move: it only asks, and is on when it is told that it is."""
    action.setCheckable(True)
    action.triggered.connect(lambda: action.setChecked(not action.isChecked()))
    return action


class MenuActions(QObject):
    """Those that are simply an intent emit it. The others do what they are bound to."""

    def __init__(self, window: QWidget, emit: Callable[[Intent], None]) -> None:
        super().__init__(window)
        self._all = {action: QAction(action.label, self) for action in MenuAction}
        for action, made in self._all.items():
            made.setShortcut(QKeySequence(action.keys))
            # Escape, held a moment too long, would end the answer and then Stop.
            made.setAutoRepeat(action in (A.FASTER, A.SLOWER))
            window.addAction(made)
        for action in SWITCHES.values():
            asking(self[action])
        for action, intent in _INTENTS.items():
            self[action].triggered.connect(lambda _=False, intent=intent: emit(intent))

    def __getitem__(self, action: MenuAction) -> QAction:
        return self._all[action]

    def bind(self, action: MenuAction, do: Callable[[], object]) -> None:
        self[action].triggered.connect(lambda: do())

    def button(
        self, action: MenuAction, name: str, *, icon: str, look: str = "", bare: bool = True
    ) -> Button:
        """One that does the same, and can be pressed whenever the action can be taken."""
        made = Button(
            name,
            action.label,
            self[action].trigger,
            icon=icon,
            look=look,
            keys=native(action.keys),
            bare=bare,
        )
        self[action].enabledChanged.connect(made.setEnabled)
        return made

    def enable(self, enabled: bool, *actions: MenuAction) -> None:
        for action in actions:
            self[action].setEnabled(enabled)

    def show_status(self, status: Status) -> None:
        for switch, action in SWITCHES.items():
            self[action].setChecked(switch in status.switches)
        self.enable(status.can_stop, A.STOP)
        self.enable(status.approval is not None, A.APPROVE, A.DENY)
        self.enable(status.playback is not None, A.PAUSE, A.BACK, A.SKIP)

    def menu(self, parent: QWidget) -> QMenu:
        menu = named(QMenu(parent), "menu", A.MENU.label)
        menu.addActions([self[A.NEW], self[A.FIND], self[A.LIST]])
        menu.addSeparator()
        submenus = {"This conversation": (A.RENAME, A.EXPORT, A.DELETE)} | {
            title: GROUPS[title] for title in ("Turn", "Playback", "Switches")
        }
        for title, actions in submenus.items():
            submenu = menu.addMenu(title)
            submenu.setAccessibleName(title)
            submenu.addActions([self[action] for action in actions])
        for actions in ((A.SETTINGS, A.SHORTCUTS), (A.CLOSE, A.QUIT)):
            menu.addSeparator()
            menu.addActions([self[action] for action in actions])
        return menu
