"""The side panel: the New button, the search box and the stored conversations, latest first."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListView, QMenu

from saywell.app.conversation.intents import FindConversations, Intent
from saywell.app.conversation.updates import ConversationList, Summary
from saywell.ui.widgets.boxes import column, keep_scroll_bar, named, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import Label
from saywell.ui.window.actions import MenuAction, MenuActions, native
from saywell.ui.window.conversations.commands import ConversationCommands
from saywell.ui.window.conversations.rows import MORE_WIDTH, ConversationDelegate, ConversationModel

TYPING_MS = 150  # a search reads every conversation, so it waits for a gap between keys
QUERY_CHARACTERS = 200

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class _ConversationListView(QListView):
    def __init__(self, commands: ConversationCommands) -> None:
        super().__init__()
        self._commands = commands
        self.rows = ConversationModel(self)
        named(self, "conversationList", "Conversations")
        self.setAccessibleDescription("Enter opens. F2 renames, Ctrl+S exports and Delete deletes.")
        self.setModel(self.rows)
        self.setItemDelegate(ConversationDelegate(self.rows))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        keep_scroll_bar(self, "Scroll the conversations")
        self._pressed: Summary | None = None

    @property
    def selected(self) -> Summary | None:
        return self.rows.summary(self.currentIndex())

    def show_conversations(self, listed: ConversationList) -> None:
        selected, scrolled = self.selected, self.verticalScrollBar().value()
        same_search = listed.query == self.rows.listed.query
        self.rows.replace(listed)
        if same_search:
            index = self.rows.index_of(selected.number if selected and self.hasFocus() else listed.current)
            self.setCurrentIndex(index)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled if same_search else 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.rows.summary(self.indexAt(event.position().toPoint()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed = None  # the first click has opened it

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        summary = self.rows.summary(self.indexAt(event.position().toPoint()))
        pressed = self._pressed
        if (
            event.button() == Qt.MouseButton.LeftButton
            and summary
            and pressed
            and summary.number == pressed.number
        ):
            if event.position().x() > self.viewport().width() - MORE_WIDTH:
                self._show_menu(summary, event.globalPosition().toPoint())
            else:
                self._commands.open(summary)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if by_key else self.indexAt(event.pos())
        if summary := self.rows.summary(index):
            on_row = self.viewport().mapToGlobal(self.visualRect(index).center())
            self._show_menu(summary, on_row if by_key else event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (summary := self.selected) and event.key() in _ENTER:
            self._commands.open(summary)
        elif summary and event.key() == Qt.Key.Key_Delete:
            self._commands.delete(summary)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would ask the model for every title."""

    def _show_menu(self, summary: Summary, place: QPoint) -> None:
        menu = named(QMenu(self), "conversationMenu", "This conversation")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(MenuAction.RENAME.label, lambda: self._commands.rename(summary))
        menu.addAction(MenuAction.EXPORT.label, lambda: self._commands.export(summary))
        menu.addSeparator()
        menu.addAction(MenuAction.DELETE.label, lambda: self._commands.delete(summary))
        menu.popup(place)


class ConversationsPanel(QFrame):
    escaped = Signal()

    def __init__(
        self, emit: Callable[[Intent], None], commands: ConversationCommands, actions: MenuActions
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
        self._list = _ConversationListView(commands)
        self._nothing = Label(look="small", name="noConversations")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._nothing.setContentsMargins(0, 14, 0, 0)
        self._nothing.hide()
        for widget in (self._search, self._list):
            widget.installEventFilter(self)
        new = actions.button(MenuAction.NEW, "newConversation", icon="plus", look="entry", bare=False)
        new.setSizePolicy(self._search.sizePolicy())
        top = column(new, self._search, gap=8, margins=(1, 0, 11, 0))
        self.setLayout(column(top, self._nothing, self._list, margins=(9, 10, 0, 0)))
        actions.bind(MenuAction.NEW, commands.start_new)
        actions.bind(MenuAction.RENAME, lambda: self._on_target(commands.rename))
        actions.bind(MenuAction.EXPORT, lambda: self._on_target(commands.export))
        actions.bind(MenuAction.DELETE, lambda: self._on_target(commands.delete))
        self._enable_actions()

    def show_conversations(self, listed: ConversationList) -> None:
        self._commands.show_conversations(listed)
        self._list.show_conversations(listed)
        self._nothing.setText("Nothing found" if listed.query else "No conversations yet")
        self._nothing.setVisible(not listed.summaries)
        self._enable_actions()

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
        elif in_search and event.key() == Qt.Key.Key_Down and listed.summaries:
            self._list.setCurrentIndex(self._list.rows.index(0))
            self._list.setFocus()
        elif in_search and event.key() in _ENTER:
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
