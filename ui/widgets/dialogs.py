"""Small questions. None blocks the event loop, and none reads its words as markup."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from saywell.ui.widgets.boxes import column, named, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.text import Label, WrappedText

WIDTH = 400
EDGE = 22


def confirm(parent: QWidget, title: str, text: str, verb: str, then: Callable[[], object]) -> None:
    """For what cannot be undone, so Enter alone cancels."""
    words = WrappedText("questionText", title, text=text)
    words.document().setTextWidth(WIDTH - 2 * EDGE)  # so that the dialog opens at its right height
    dialog = _QuestionDialog(parent, title, words, verb)
    dialog.agree.setProperty("tone", "danger")
    dialog.cancel.setDefault(True)
    dialog.cancel.setFocus()
    dialog.accepted.connect(lambda: then())
    dialog.open()


def ask_line(
    parent: QWidget,
    title: str,
    text: str,
    verb: str,
    then: Callable[[str], object],
    *,
    hint: str,
    longest: int,
) -> None:
    line = named(QLineEdit(placeholderText=hint, maxLength=longest), "questionLine", title)
    line.setText(text)
    line.selectAll()
    dialog = _QuestionDialog(parent, title, line, verb)
    dialog.agree.setDefault(True)
    line.setFocus()
    dialog.accepted.connect(lambda: then(line.text().strip()))
    dialog.open()


def pick_folder(parent: QWidget, start: Path, then: Callable[[str], object]) -> None:
    dialog = QFileDialog(parent, "Open a folder", str(start))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    # Queued, or a question would open behind the picker as that closes.
    dialog.fileSelected.connect(then, Qt.ConnectionType.QueuedConnection)
    dialog.open()


class _QuestionDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, body: QWidget, verb: str) -> None:
        super().__init__(parent.window())
        self.setObjectName("question")
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cancel = Button("cancel", "Cancel", self.reject, look="outline")
        self.agree = Button("agree", verb, self.accept, look="primary")
        buttons = row(None, self.cancel, self.agree, margins=(0, 8, 0, 0))
        self.setLayout(column(Label(title, "words"), body, buttons, gap=12, margins=(EDGE, 20, EDGE, 18)))
        self.setFixedWidth(WIDTH)
