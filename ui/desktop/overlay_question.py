"""An agent's open question on the overlay."""

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.updates import Status
from saywell.ui import question_wording, wording
from saywell.ui.widgets.boxes import column, named, rule
from saywell.ui.widgets.text import ElidedLabel, prose

WIDTH = 560
QUESTION_CHARACTERS = 500
MOST_OPTIONS = 8
OPTION_CHARACTERS = 150


class OverlayQuestion(QFrame):
    def __init__(self) -> None:
        super().__init__()
        named(self, "overlayQuestion", "Question")
        self._title = ElidedLabel(look="caption", name="overlayAsker")
        self._text, self._options = prose("", "strong", "overlayText"), prose("", "", "overlayOptions")
        self._unclear, self._hint = prose("", "caution"), prose("", "note", "overlayAnswerHint")
        texts = (self._text, self._options, self._unclear, self._hint)
        self.setLayout(column(rule(), self._title, *texts, gap=6, margins=(0, 0, 0, 2)))

    def show_status(self, status: Status) -> None:
        """An approval goes first, and a call may be a shared screen."""
        asked = None if status.approval or status.discretion else status.question
        self.setVisible(asked is not None)
        if asked is None:
            return
        self.setFixedWidth(min(WIDTH, self.screen().availableGeometry().width() - 60))
        self._title.setText(
            " · ".join(filter(None, (question_wording.title(asked), question_wording.place(asked))))
        )
        preface = wording.preview(asked.preface, QUESTION_CHARACTERS)
        texts = {
            self._text: f"{preface}\n{wording.preview(asked.question.text, QUESTION_CHARACTERS)}".strip(),
            self._options: "\n".join(
                question_wording.options(asked.question, MOST_OPTIONS, OPTION_CHARACTERS)
            ),
            self._unclear: question_wording.unclear(asked),
            self._hint: question_wording.how_to_answer(asked, status),
        }
        for label, text in texts.items():
            label.show_or_hide(text)
