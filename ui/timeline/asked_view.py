"""What the agent asked the user at one point of a turn, and what they answered."""

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.questions import FormOutcome
from saywell.app.conversation.turns import Turn
from saywell.ui.widgets.boxes import column, discard, frame, hanging
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import WrappedText

MOST_SHOWN = 50  # each has widgets of its own


class AskedView(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._shown: list[tuple[str, str, bool]] = []
        self._rows: list[QFrame] = []
        self._column = column(gap=6, margins=(6, 4, 0, 6))
        self.setLayout(self._column)

    def show_forms(self, turn: Turn, calls: int) -> None:
        """Those that were put after this many of its calls."""
        exchanges = [
            (question, answer, form.outcome is FormOutcome.ANSWERED)
            for form in turn.forms
            if form.calls == calls
            for question, answer in form.exchanges
        ][-MOST_SHOWN:]
        if exchanges == self._shown:
            return
        self._shown = exchanges
        while self._rows:
            discard(self._rows.pop(), self._column)
        for question, answer, answered in exchanges:
            asked = WrappedText("asked", "The agent asked", "small", question)
            given = WrappedText("given", "Your answer", "note" if answered else "caption", answer)
            self._rows.append(
                frame(hanging(Glyph("question", "accent"), frame(column(asked, given, gap=0)), gap=7))
            )
            self._column.addWidget(self._rows[-1])
