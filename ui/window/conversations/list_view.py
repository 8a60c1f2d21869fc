"""The list of projects and conversations, as the mouse and the keyboard work it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView, QMenu

from saywell.app.conversation.projects import ProjectList
from saywell.app.conversation.updates import ConversationList, Summary
from saywell.ui.widgets.boxes import keep_scroll_bar, named
from saywell.ui.widgets.focus import ENTER
from saywell.ui.window.actions import MenuAction
from saywell.ui.window.conversations.commands import ConversationCommands
from saywell.ui.window.conversations.grouping import HeadingRow, ListRow, MoreRow, has_menu, row_key
from saywell.ui.window.conversations.model import ConversationModel
from saywell.ui.window.conversations.projects import ProjectCommands
from saywell.ui.window.conversations.rows import FOLD_WIDTH, MORE_WIDTH, ConversationDelegate


class ConversationListView(QListView):
    def __init__(self, commands: ConversationCommands, projects: ProjectCommands) -> None:
        super().__init__()
        self._commands, self._projects = commands, projects
        self.rows = ConversationModel(self)
        named(self, "conversationList", "Projects and conversations")
        self.setAccessibleDescription(
            "Enter opens. Left and Right fold a project. The Menu key shows what else can be done. "
            "F2 renames a conversation, Ctrl+S exports it and Delete deletes it."
        )
        self.setModel(self.rows)
        self.setItemDelegate(ConversationDelegate(self.rows))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        keep_scroll_bar(self, "Scroll the conversations")
        self._pressed: ListRow | None = None

    @property
    def selected(self) -> Summary | None:
        return row if isinstance(row := self.rows.row_at(self.currentIndex()), Summary) else None

    def show_projects(self, projects: ProjectList) -> None:
        moved, self.rows.projects = projects.front != self.rows.projects.front, projects
        if moved:
            self.rows.unfolded.add(projects.front)
        self._refill()
        if moved:
            self.scrollTo(self.rows.index_of((HeadingRow, projects.front)))

    def show_conversations(self, listed: ConversationList) -> None:
        same_search, self.rows.listed = listed.query == self.rows.listed.query, listed
        self._refill(keep_place=same_search)

    def _refill(self, *, keep_place: bool = True) -> None:
        chosen, scrolled = self.rows.row_at(self.currentIndex()), self.verticalScrollBar().value()
        # A reset makes a screen reader say the row again.
        if (rows := self.rows.wanted()) != self.rows.rows or not keep_place:
            self.rows.replace(rows)
        if keep_place:
            key = row_key(chosen) if chosen and self.hasFocus() else self.rows.listed.current
            self.setCurrentIndex(self.rows.index_of(key))
        self.setUniformItemSizes(not self.rows.has_headings)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled if keep_place else 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.rows.row_at(self.indexAt(event.position().toPoint()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed = None  # the first click has opened it

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row, pressed = self.rows.row_at(self.indexAt(event.position().toPoint())), self._pressed
        if event.button() != Qt.MouseButton.LeftButton or not (row and pressed):
            return
        if row_key(row) != row_key(pressed):
            return
        if event.position().x() > self.viewport().width() - MORE_WIDTH and has_menu(row):
            self._menu(row).popup(event.globalPosition().toPoint())
        elif isinstance(row, HeadingRow) and row.conversations and event.position().x() < FOLD_WIDTH:
            self._fold(row, row.unfolded)
        else:
            self._open(row)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if by_key else self.indexAt(event.pos())
        if (row := self.rows.row_at(index)) and has_menu(row):
            on_row = self.viewport().mapToGlobal(self.visualRect(index).center())
            self._menu(row).popup(on_row if by_key else event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.rows.row_at(self.currentIndex()), event.key()
        if row and key in ENTER:
            self._open(row)
        elif isinstance(row, Summary) and key == Qt.Key.Key_Delete:
            self._commands.delete(row)
        elif isinstance(row, HeadingRow) and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._fold(row, key == Qt.Key.Key_Left)
        elif row and self.rows.has_headings and key == Qt.Key.Key_Left:
            above = reversed(self.rows.rows[: self.currentIndex().row()])
            heading = next(each for each in above if isinstance(each, HeadingRow))
            self.setCurrentIndex(self.rows.index_of(row_key(heading)))
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would ask the model for every title."""

    def _open(self, row: ListRow) -> None:
        if isinstance(row, Summary):
            self._commands.open(row)
        elif isinstance(row, MoreRow):
            place = self.rows.index_of(row_key(row)).row()
            self.rows.whole.add(row.heading.key)
            self._refill()
            self.setCurrentIndex(self.rows.index(place))
        elif row.heading.key:
            self._projects.go_to(row.heading)
        else:
            self._fold(row, row.unfolded)

    def _fold(self, row: HeadingRow, folded: bool) -> None:
        (self.rows.unfolded.discard if folded else self.rows.unfolded.add)(row.heading.key)
        if folded:
            self.rows.whole.discard(row.heading.key)
        self._refill()

    def _menu(self, row: ListRow) -> QMenu:
        if isinstance(row, Summary):
            menu = named(QMenu(self), "conversationMenu", "This conversation")
            menu.addAction(MenuAction.RENAME.label, lambda: self._commands.rename(row))
            menu.addAction(MenuAction.EXPORT.label, lambda: self._commands.export(row))
            menu.addSeparator()
            menu.addAction(MenuAction.DELETE.label, lambda: self._commands.delete(row))
        else:
            menu = named(QMenu(self), "projectMenu", "This project")
            self._projects.add_actions(menu, row.heading)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu
