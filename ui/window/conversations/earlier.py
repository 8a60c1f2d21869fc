"""The conversations that the agent in front keeps of this project, such as those from a terminal."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from saywell.app.conversation import search
from saywell.app.conversation.session import EarlierConversation
from saywell.app.conversation.updates import EarlierConversations
from saywell.ui import wording
from saywell.ui.widgets.boxes import column, named, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.text import Label, WrappedText

SIZE = QSize(560, 480)
TITLE = "The agent's earlier conversations"


class EarlierDialog(QDialog):
    def __init__(self, parent: QWidget, resume: Callable[[EarlierConversation], None]) -> None:
        super().__init__(parent)
        self._resume = resume
        self._listed: EarlierConversations | None = None
        self._shown: list[EarlierConversation] = []
        self.setObjectName("earlier")
        self.setWindowTitle(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._filter = named(QLineEdit(placeholderText="Find by title"), "earlierFilter", "Find by title")
        self._filter.textChanged.connect(self._fill)
        self._list = named(QTreeWidget(columnCount=2), "earlierList", TITLE)
        self._list.setRootIsDecorated(False)
        self._list.setHeaderHidden(True)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._list.doubleClicked.connect(self._choose)
        self._note = WrappedText("earlierNote", "Note", "small")
        self._go = Button("resumeEarlier", "Resume", self._choose, look="primary")
        self._go.setDefault(True)
        foot = row(None, Button("cancel", "Cancel", self.reject, look="outline"), self._go)
        head = Label(TITLE, "words")
        self.setLayout(
            column(head, self._filter, self._list, self._note, foot, gap=10, margins=(22, 20, 22, 18))
        )
        self.resize(parent.size().boundedTo(SIZE))
        self._fill()

    def show_listed(self, listed: EarlierConversations) -> None:
        self._listed = listed
        self._fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move in the list while the keyboard stays in the filter."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        listed, words = self._listed, search.query_words(self._filter.text())
        self._shown = [
            each for each in (listed.conversations if listed else ()) if search.holds_all(each.title, words)
        ]
        self._list.clear()
        for each in self._shown:
            QTreeWidgetItem(
                self._list, [each.title or "Untitled", wording.moment(each.time) if each.time else ""]
            )
        self._list.setCurrentIndex(self._list.model().index(0, 0))
        self._go.setEnabled(bool(self._shown))
        if listed is None:
            self._note.show_text("Asking the agent…")
        elif listed.trouble or not listed.conversations:
            self._note.show_text(listed.trouble or "It has none in this project.")
        else:
            self._note.show_text("Its history is shown here, and is neither spoken nor sent again.")

    def _choose(self) -> None:
        if self._shown:
            self.accept()
            self._resume(self._shown[self._list.currentIndex().row()])
