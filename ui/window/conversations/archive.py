"""A conversation that can only be read."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from saywell.app.conversation.updates import Archived
from saywell.ui.markdown.pane import ResponsePane
from saywell.ui.widgets.boxes import ScrollColumn, column, frame, hanging, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import WrappedText
from saywell.ui.wording import preview

SIZE = QSize(760, 680)
TITLE_CHARACTERS = 80
WHY = "This conversation can only be read, since its agent is not here to go on with it."


class ArchiveViewer(QDialog):
    def __init__(self, parent: QWidget, archived: Archived) -> None:
        super().__init__(parent)
        self.setObjectName("archive")
        # In a title, Qt takes "[*]" for a mark of its own.
        self.setWindowTitle(preview(archived.title, TITLE_CHARACTERS).replace("[*]", "[*][*]"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        pane, scroller = ResponsePane(lambda: False), ScrollColumn("Conversation", gap=0)
        scroller.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        scroller.setSizePolicy(self.sizePolicy())
        scroller.items.setContentsMargins(26, 20, 20, 20)
        scroller.items.addWidget(pane)
        pane.part_changed.connect(lambda: scroller.verticalScrollBar().setValue(0))
        why = hanging(
            Glyph("clock"),
            WrappedText("archiveWhy", "Why it is read-only", "small", WHY),
            margins=(0, 6, 0, 0),
        )
        close = Button("closeArchive", "Close", self.close, look="outline")
        foot = frame(row(frame(why), close, gap=14, margins=(26, 10, 16, 10)), "bar")
        whole = column(scroller, foot, gap=0)
        whole.setStretchFactor(scroller, 1)
        self.setLayout(whole)
        self.resize(parent.size().boundedTo(SIZE))
        pane.show_text(archived.markdown, streaming=False)
        pane.page.can_be_read = False  # it is no turn, so nothing would read it
        scroller.setFocus()
