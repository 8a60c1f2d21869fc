"""How a turn stands when it has not ended well, with the buttons that follow its failure's advice."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from saywell.app.conversation.turns import Outcome, Turn
from saywell.ui.widgets.boxes import NO_MARGINS, column, restyle, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.text import ElidedLabel, OptionalText
from saywell.ui.window.advice import copy_button


class OutcomeView(QFrame):
    def __init__(self, retry: Callable[[], None]) -> None:
        super().__init__()
        self._command = ""
        self._mark = ElidedLabel(look="caption", name="outcome")
        self._failure = OptionalText("failure", "What went wrong", "note")
        self._copy = Button("copyCommand", "Copy the command", self._copy_command, look="outline")
        self._retry = Button("retry", "Retry", retry, icon="again", look="outline")
        self.setLayout(row(column(self._mark, self._failure, self._copy, gap=3), self._retry, gap=12))

    def show_turn(self, turn: Turn) -> None:
        failed = turn.outcome is Outcome.FAILED
        marked = turn.outcome in (Outcome.FAILED, Outcome.STOPPED, Outcome.CORRECTED)
        mark = turn.outcome.capitalize() if marked else ""
        if mark and turn.response:
            mark += ". The response is incomplete."
        elif turn.outcome is Outcome.POSSIBLY_CUT:
            mark = "Possibly cut short"
        elif turn.outcome is Outcome.RUNNING and not (turn.response or turn.tools):
            mark = "Working…"
        self._mark.setText(mark)
        restyle(self._mark, tone="danger" if failed else "warning" if turn.failure else "")
        self._failure.show_text(turn.failure)
        if copy := copy_button(turn.failure):
            label, advice = copy
            self._copy.relabel(label)
            self._command = advice.command
        self._copy.setVisible(copy is not None)
        self._retry.setVisible(turn.can_retry)
        boxed = bool(turn.failure) or marked or turn.can_retry
        restyle(self, look="danger" if failed else "sunken" if boxed else "")
        self.setContentsMargins(*((12, 9, 10, 9) if boxed else NO_MARGINS))
        self.setVisible(bool(mark) or turn.can_retry)

    def _copy_command(self) -> None:
        QGuiApplication.clipboard().setText(self._command)
