"""Says why a change is not saved yet, or why none can be."""

from PySide6.QtWidgets import QFrame

from saywell.app.ports.settings_store import Review
from saywell.ui.settings.controls import FormButton
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.rows.row import Note
from saywell.ui.settings.wording import listed
from saywell.ui.widgets.boxes import column, row


class UnsavedBar(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._note = editor, Note("held")
        self._accept = FormButton("accept", "Go ahead", lambda: editor.accept(self._answered), look="primary")
        self._discard = FormButton("discard", "Discard", editor.discard)
        self._refusal = ""
        self.setProperty("look", "warning")
        self.setAccessibleName("Not saved yet")
        self.setLayout(column(self._note, row(None, self._discard, self._accept), margins=(12, 10, 10, 10)))
        editor.changed.connect(self._draw)
        self.hide()

    def _answered(self, refusal: str) -> None:
        self._refusal = refusal

    def _draw(self) -> None:
        editor, review = self._editor, self._editor.snapshot.review
        question = _question(review)
        fault = editor.fault and f"{editor.fault} Nothing can be changed here until that is mended."
        self.setVisible(bool(fault or question))
        self._note.say(self._refusal or fault or question, "warning")
        self._accept.setVisible(not (fault or review.missing))
        self._discard.setVisible(bool(question))
        self._refusal = ""


def _question(review: Review) -> str:
    if review.missing:
        return f"Not saved yet. {review.missing}"
    downloads = [f"This downloads {listed(review.downloads)}."] if review.downloads else []
    return " ".join([*review.cautions, *downloads])
