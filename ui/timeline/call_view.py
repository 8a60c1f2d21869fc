"""One tool call: a row that opens to its diff, its arguments and its output."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from saywell.app.conversation.changes import file_changes
from saywell.app.conversation.tools import ToolAction
from saywell.app.conversation.turns import Outcome, ToolUse, Turn
from saywell.app.conversation.work import CallState, summarise
from saywell.app.system.text import without_terminal_codes
from saywell.ui import call_text
from saywell.ui.timeline.work_row import RowContent, WorkRow
from saywell.ui.widgets.boxes import column, frame
from saywell.ui.widgets.long_text import LongText
from saywell.ui.widgets.styled import StyledText, TextStyle

LINES = 14
LIVE_CHARACTERS = 8000  # of a running call's latest output, which is drawn anew in each frame

_ICONS = {
    ToolAction.READ: "file",
    ToolAction.EDIT: "pencil",
    ToolAction.DELETE: "trash",
    ToolAction.MOVE: "file",
    ToolAction.SEARCH: "search",
    ToolAction.EXECUTE: "terminal",
    ToolAction.FETCH: "globe",
}
_TONES = {
    CallState.RUNNING: "accent",
    CallState.ASKING: "warning",
    CallState.DENIED: "warning",
    CallState.FAILED: "danger",
}


class CallView(QFrame):
    pressed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[ToolUse, bool] | None = None
        self._project = ""
        self._chosen = False  # the user has opened or closed it
        self._row, self._column = WorkRow("call"), column(gap=2)
        self._body: tuple[QFrame, LongText] | None = None
        self._row.setCheckable(True)
        self._row.clicked.connect(self._press)
        self._column.addWidget(self._row)
        self.setLayout(self._column)

    def show_use(self, use: ToolUse, turn: Turn) -> None:
        if self._shown == (shown := (use, turn.outcome is Outcome.RUNNING)):
            return
        self._shown, self._project = shown, turn.project
        told = summarise(use, turn)
        icon, tone = _ICONS.get(use.call.action, "tool"), _TONES.get(told.state, "muted")
        is_command = bool(use.call.command)
        self._row.show_content(
            RowContent(icon, told.verb, told.subject, told.added, told.removed, told.remark, tone, is_command)
        )
        if not self._chosen:
            self._row.setChecked(told.state is CallState.RUNNING and bool(use.printed))
        self._show_body()

    def _press(self) -> None:
        self._chosen = True
        self.pressed.emit()
        self._show_body()

    def _show_body(self) -> None:
        if self._body:
            self._body[0].setVisible(self._row.isChecked())
        if not (self._shown and self._row.isChecked()):
            return
        use, running = self._shown
        _, box = self._body = self._body or self._build_body()
        live = running and use.result is None
        box.show_text(_details(use, self._project, live=live), keep_to_end=live and bool(use.printed))

    def _build_body(self) -> tuple[QFrame, LongText]:
        box = LongText("callText", "The call and its result", "code", LINES)
        box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        holder = frame(column(box, margins=(6, 0, 0, 6)))
        self._column.addWidget(holder)
        return holder, box


def _details(use: ToolUse, project: str, *, live: bool) -> list[StyledText]:
    call, result = use.call, use.result
    lines = call_text.diff_text(call.diff, project, names=len(file_changes(call.diff)) > 1)
    lines += call_text.beside_the_diff(call, project)
    output = (result and result.output) or use.printed
    if live and len(output) > LIVE_CHARACTERS:
        output = f"{call_text.GAP}\n{output[-LIVE_CHARACTERS:]}"
    if call.diff and result and result.ok and "\n" not in output.strip():
        output = ""  # it only says that the edit was made
    if use.decision and use.decision.reason:
        lines.append((TextStyle.MUTED, f"You said: {use.decision.reason}"))
    elif output := _as_a_terminal_leaves_it(output):
        lines.append((TextStyle.MUTED, output))
    return lines or call_text.whole_call(call)


def _as_a_terminal_leaves_it(output: str) -> str:
    """Without colour codes, and with only the last state of a line that was redrawn."""
    lines = without_terminal_codes(output).rstrip().split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
