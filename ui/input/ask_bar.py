"""Says that the next utterance answers another program's question, and is not for the agent."""

from PySide6.QtWidgets import QFrame

from saywell.ui.widgets.boxes import column, hanging, named
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, WrappedText

HINT = "What you say or type next answers this, and goes only to the program that asked."


class AskBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        named(self, "ask", "Another program's question", "ambient")
        self._question = ElidedLabel(look="caption", name="askText", tone="ambient")
        hint = WrappedText("askHint", "Where your answer goes", "small", HINT)
        box = hanging(Glyph("question", "ambient"), margins=(14, 7, 14, 5))
        box.addLayout(column(self._question, hint, gap=2))
        self.setLayout(box)
        self.hide()

    def show_question(self, question: str) -> None:
        self._question.setText(question)
        self.setVisible(bool(question))
