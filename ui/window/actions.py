"""All that the menu and the keyboard can do, each with its label, its shortcut and any intent."""

import functools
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
    OPEN = "Open folder…", "Ctrl+O"
    FIND = "Find in conversations", "Ctrl+F"
    EARLIER = "The agent's earlier conversations…", "Ctrl+Shift+O"
    LIST = "Show or hide conversations", "Ctrl+B"
    RENAME = "Rename…", "F2"
    EXPORT = "Export to Markdown…", "Ctrl+S"
    DELETE = "Delete…", ""

    TALK = "Start or stop talking", "Ctrl+T", TalkKey(None)
    STOP = "Stop", "Ctrl+.", Stop()
    ESCAPE = "End the speech, or else Stop", "Esc", Escape()
    APPROVE = "Approve", "Alt+Y"
    DENY = "Deny", "Alt+N"
    COPY = "Copy the latest response", "Ctrl+Shift+C"

    PAUSE = "Pause or resume", "Ctrl+P", Pause()
    BACK = "Back a sentence", "Alt+Left", Skip(-1)
    SKIP = "Skip a sentence", "Alt+Right", Skip(1)
    FASTER = "Faster", "Alt+Up"
    SLOWER = "Slower", "Alt+Down"
    REPLAY = "Replay", "Ctrl+R", Read(Part.SPEECH)
    READ_FULL = "Read full response", "Ctrl+Shift+R", Read(Part.RESPONSE)
    REPEAT_QUESTION = "Repeat question", "Ctrl+J", Read(Part.QUESTION)

    LISTEN = "Listen", "Ctrl+Shift+L", Flip(Switch.LISTEN)
    SPEAK = "Speak", "Ctrl+Shift+S", Flip(Switch.SPEAK)
    MUTE = "Mute", "Ctrl+Shift+M", Flip(Switch.MUTE)
    DO_NOT_DISTURB = "Do not disturb", "Ctrl+Shift+D", Flip(Switch.DO_NOT_DISTURB)
    REVIEW = "Review transcripts", "Ctrl+Shift+T", Flip(Switch.REVIEW)

    MENU = "Main menu", "F10"
    SETTINGS = "Settings…", "Ctrl+,"
    GUIDE = "Set-up guide", ""
    SHORTCUTS = "Keyboard shortcuts", "F1"
    CLOSE = "Close window", "Ctrl+W"
    QUIT = "Quit", "Ctrl+Q"

    def __init__(self, label: str, keys: str, intent: Intent | None = None) -> None:
        self.label, self.keys, self.intent = label, keys, intent


A = MenuAction
SWITCHES = {switch: MenuAction[switch.name] for switch in Switch}
GROUPS = {
    "Conversations": (A.NEW, A.OPEN, A.FIND, A.EARLIER, A.LIST, A.RENAME, A.EXPORT, A.DELETE),
    "Turn": (A.TALK, A.STOP, A.ESCAPE, A.APPROVE, A.DENY, A.COPY),
    "Playback": (A.PAUSE, A.BACK, A.SKIP, A.FASTER, A.SLOWER, A.REPLAY, A.READ_FULL, A.REPEAT_QUESTION),
    "Switches": tuple(SWITCHES.values()),
    "Window": (A.MENU, A.SETTINGS, A.GUIDE, A.SHORTCUTS, A.CLOSE, A.QUIT),
}


def native(keys: str) -> str:
    """As this platform writes them: ⌘N on a Mac."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def checked_by_status(action: QAction) -> QAction:
    """Give it a tick that a click does not move. Only the next status does."""
    action.setCheckable(True)
    action.triggered.connect(lambda: action.setChecked(not action.isChecked()))
    return action


class MenuActions(QObject):
    """The QAction of each MenuAction. One with an intent emits it, the rest call what they are bound to."""

    def __init__(self, window: QWidget, emit: Callable[[Intent], None]) -> None:
        super().__init__(window)
        self._all = {action: QAction(action.label, self) for action in MenuAction}
        for action, made in self._all.items():
            made.setShortcut(QKeySequence(action.keys))
            # Escape, held a moment too long, would end the answer and then Stop.
            made.setAutoRepeat(action in (A.FASTER, A.SLOWER))
            window.addAction(made)
            if action in SWITCHES.values():
                checked_by_status(made)
            if action.intent:
                self.bind(action, functools.partial(emit, action.intent))

    def __getitem__(self, action: MenuAction) -> QAction:
        return self._all[action]

    def bind(self, action: MenuAction, do: Callable[[], object]) -> None:
        self[action].triggered.connect(lambda: do())

    def button(
        self, action: MenuAction, name: str, *, icon: str, look: str = "", bare: bool = True
    ) -> Button:
        """A button that does the same, and can be pressed whenever the action can be taken."""
        trigger, keys = self[action].trigger, native(action.keys)
        made = Button(name, action.label, trigger, icon=icon, look=look, keys=keys, bare=bare)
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
        menu.addActions([self[A.NEW], self[A.OPEN], self[A.FIND], self[A.EARLIER], self[A.LIST]])
        menu.addSeparator()
        submenus = {"This conversation": (A.RENAME, A.EXPORT, A.DELETE)} | {
            title: GROUPS[title] for title in ("Turn", "Playback", "Switches")
        }
        for title, actions in submenus.items():
            submenu = menu.addMenu(title)
            submenu.setAccessibleName(title)
            submenu.addActions([self[action] for action in actions])
        for actions in ((A.SETTINGS, A.GUIDE, A.SHORTCUTS), (A.CLOSE, A.QUIT)):
            menu.addSeparator()
            menu.addActions([self[action] for action in actions])
        return menu
