"""The side panel: the New and Open buttons, the search box, and the projects with their conversations."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from saywell.app.conversation.intents import FindConversations, Intent
from saywell.app.conversation.projects import ProjectList
from saywell.app.conversation.updates import ConversationList, Status, Summary
from saywell.ui.widgets.boxes import column, named, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.focus import ENTER
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import Label
from saywell.ui.window.actions import MenuAction, MenuActions, native
from saywell.ui.window.conversations.commands import ConversationCommands
from saywell.ui.window.conversations.list_view import ConversationListView
from saywell.ui.window.conversations.projects import ProjectCommands

TYPING_MS = 150  # a search reads every conversation, so it waits for a gap between keys
QUERY_CHARACTERS = 200


class ConversationsPanel(QFrame):
    escaped = Signal()

    def __init__(
        self,
        emit: Callable[[Intent], None],
        commands: ConversationCommands,
        projects: ProjectCommands,
        actions: MenuActions,
    ) -> None:
        super().__init__()
        self._commands, self._actions = commands, actions
        named(self, "conversations", "Conversations")
        self._search = QLineEdit(placeholderText="Search", maxLength=QUERY_CHARACTERS)
        named(self._search, "search", MenuAction.FIND.label)
        self._search.setToolTip(f"{MenuAction.FIND.label} ({native(MenuAction.FIND.keys)})")
        clear = Button(
            "clearSearch", "Clear the search", self._search.clear, icon="close", look="compact", bare=True
        )
        self._search.setLayout(row(Glyph("search"), None, clear, margins=(9, 0, 2, 0)))
        clear.hide()
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(lambda: emit(FindConversations(self._query)))
        self._search.textChanged.connect(lambda text: clear.setVisible(bool(text)))
        self._search.textChanged.connect(lambda: self._typing.start())
        self._list = ConversationListView(commands, projects)
        self._nothing = Label(look="small", name="noConversations")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._nothing.setContentsMargins(0, 14, 0, 0)
        self._nothing.hide()
        for widget in (self._search, self._list):
            widget.installEventFilter(self)
        new = actions.button(MenuAction.NEW, "newConversation", icon="plus", look="entry", bare=False)
        folder = actions.button(MenuAction.OPEN, "openFolder", icon="folder", look="entry", bare=False)
        for button in (new, folder):
            button.setSizePolicy(self._search.sizePolicy())
        top = column(column(new, folder, gap=0), self._search, gap=8, margins=(1, 0, 11, 0))
        self.setLayout(column(top, self._nothing, self._list, margins=(9, 10, 0, 0)))
        actions.bind(MenuAction.NEW, commands.start_new)
        actions.bind(MenuAction.OPEN, projects.pick)
        actions.bind(MenuAction.RENAME, lambda: self._on_target(commands.rename))
        actions.bind(MenuAction.EXPORT, lambda: self._on_target(commands.export))
        actions.bind(MenuAction.DELETE, lambda: self._on_target(commands.delete))
        self._enable_actions()

    def show_conversations(self, listed: ConversationList) -> None:
        self._commands.show_conversations(listed)
        self._list.show_conversations(listed)
        self._nothing.setText("Nothing found" if listed.query else "No conversations yet")
        self._nothing.setVisible(not self._list.rows.rows)
        self._enable_actions()

    def show_projects(self, projects: ProjectList) -> None:
        self._list.show_projects(projects)

    def show_status(self, status: Status) -> None:
        self._list.rows.show_status(status)

    def focus_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._enable_actions()
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_Escape:
            event.accept()  # here it means "never mind", and not Stop
            return True
        return event.type() == QEvent.Type.KeyPress and self._take_key(event, watched is self._search)

    @property
    def _query(self) -> str:
        return self._search.text().strip()

    def _take_key(self, event: QKeyEvent, in_search: bool) -> bool:
        listed = self._list.rows.listed
        if event.key() == Qt.Key.Key_Escape:
            self._search.clear()
            self.escaped.emit()
        elif in_search and event.key() == Qt.Key.Key_Down and self._list.rows.rows:
            self._list.setCurrentIndex(self._list.rows.index(0))
            self._list.setFocus()
        elif in_search and event.key() in ENTER:
            if listed.summaries and self._query and listed.query == self._query:
                self._commands.open(listed.summaries[0])
        else:
            return False
        return True

    def _target(self) -> Summary | None:
        return self._list.selected if self._list.hasFocus() else self._commands.current

    def _on_target(self, do: Callable[[Summary], None]) -> None:
        if target := self._target():
            do(target)

    def _enable_actions(self) -> None:
        possible = bool(self._commands.current or self._list.hasFocus())
        self._actions.enable(possible, MenuAction.RENAME, MenuAction.EXPORT, MenuAction.DELETE)
