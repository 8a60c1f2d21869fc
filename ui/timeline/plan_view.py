"""The agent's plan, as a checklist."""

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.tools import Plan
from saywell.ui.widgets.boxes import column, discard, frame, hanging, named, restyle, row
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import Label, WrappedText
from saywell.ui.wording import counted, preview

MOST_STEPS = 30  # of a longer plan, those around the first that is not done
STEP_CHARACTERS = 400

_MARKS = {
    "completed": ("step-done", "accent", "Done"),
    "in_progress": ("step-begun", "accent", "In progress"),
    "begun": ("step-begun", "muted", "Begun"),  # and its turn has ended
    "pending": ("step-pending", "strong_line", "To do"),
}


class PlanView(QFrame):
    def __init__(self) -> None:
        super().__init__()
        named(self, "plan", "Plan", "panel")
        self._count, self._rest = Label(look="small", name="planCount"), Label(look="small", name="planRest")
        self._list = column(gap=5)
        self._rows: list[tuple[QFrame, Glyph, WrappedText]] = []
        head = row(Label("Plan", "caption"), None, self._count)
        self.setLayout(column(head, self._list, self._rest, margins=(14, 10, 14, 10)))

    def show_plan(self, plan: Plan, *, running: bool) -> None:
        steps = plan.steps
        done = [status == "completed" for _, status in steps]
        first = max(0, min([*done, False].index(False) - 2, len(steps) - MOST_STEPS))
        shown = steps[first : first + MOST_STEPS]
        ended = "" if running or all(done) else "Ended with "
        self._count.setText(f"{ended}{sum(done):,} of {len(steps):,} done")
        hidden = len(steps) - len(shown)
        self._rest.show_or_hide(f"and {counted(hidden, 'more step')}" if hidden else "")
        while len(self._rows) > len(shown):
            discard(self._rows.pop()[0], self._list)
        while len(self._rows) < len(shown):
            glyph, text = Glyph("step-pending"), WrappedText("planStep", "")
            self._rows.append((frame(hanging(glyph, text)), glyph, text))
            self._list.addWidget(self._rows[-1][0])
        for (_, glyph, text), (step, status) in zip(self._rows, shown, strict=True):
            icon, tone, said = _MARKS["begun" if status == "in_progress" and not running else status]
            glyph.change(icon, tone)
            text.setAccessibleName(said)
            text.show_text(preview(step, STEP_CHARACTERS))
            restyle(text, look="small" if status == "completed" else "note")
