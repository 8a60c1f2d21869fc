"""A tool's request for permission. Only a deliberate act on what is shown can grant it."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Decide, Intent
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import Approval
from saywell.app.conversation.updates import Status
from saywell.ui import call_text, request_wording
from saywell.ui.widgets.boxes import column, named, row, stack
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.long_text import LongText
from saywell.ui.widgets.text import ElidedLabel, Label, OptionalText, WrappedText
from saywell.ui.window.actions import MenuAction, native

ARMING_MS = 500  # the second half of a double click must not approve the request that comes next
LINES = 8
# Qt lays a card out once more before it learns that the window is narrow. A hint that was squeezed
# then would be so tall that the window grew off the screen.
HINT_WIDTH = 200
DIFF_LINES = 12  # a file's name and one hunk with its context


class ApprovalCard(QFrame):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._emit = emit
        self._approval: Approval | None = None
        named(self, "approval", "Approval")
        self._title = ElidedLabel(look="strong", name="approvalTitle")
        self._number = Label(name="approvalNumber")
        self._why = OptionalText("approvalRisk", "Why it needs a look", "caution")
        self._more = Label(look="caption", name="approvalMore", tone="warning")
        # Two boxes, so that neither long arguments nor a long diff can push the other out of sight.
        self._diff = self._build_box("approvalDiff", "What would change", DIFF_LINES)
        self._call = self._build_box("approvalCall", "What would run", LINES)
        self._whole = Button("wholeCall", "Details", tip="The tool's name and all its arguments, as written")
        self._whole.setCheckable(True)
        self._whole.toggled.connect(self._show_call)
        self._covers = OptionalText("approvalAlways", "What Always allow covers")
        self._hint = WrappedText("approvalHint", "How to answer by voice", "note")
        self._hint.setMinimumWidth(HINT_WIDTH)
        self.deny = self._build_button("deny", MenuAction.DENY, Verdict.DENIED, "outline")
        self.approve = self._build_button("approve", MenuAction.APPROVE, Verdict.APPROVED, "primary")
        self._always = Button(
            "alwaysAllow", "Always allow", lambda: self._decide(Verdict.ALWAYS), look="outline"
        )
        self._granting = (self._always, self.approve)
        self._foot = row(
            column(self._hint, self._covers, gap=1), row(None, self.deny, *self._granting, gap=6)
        )
        self._foot.setStretch(0, 1)
        head = row(Glyph("shield", "warning", size=18), self._title, self._whole, self._number)
        boxes = column(self._diff, self._call, gap=6)
        self.setLayout(
            column(head, self._why, boxes, self._more, self._foot, gap=8, margins=(14, 10, 14, 12))
        )
        self._arming = QTimer(self, singleShot=True, interval=ARMING_MS)
        self._arming.timeout.connect(self._arm)
        self._more.hide()
        self.hide()

    def show_status(self, status: Status) -> None:
        before, approval = self._approval, status.approval
        self._approval = approval
        if approval:
            self._hint.show_text(request_wording.how_to_answer(approval, status))
            self._number.show_or_hide(request_wording.confirmation(approval))
        if (before and before.id) == (approval and approval.id):
            return
        self._arming.start()
        self.setVisible(approval is not None)
        for button in self._granting:
            button.setEnabled(False)  # which also takes the keyboard away from it
        self._call.show_text("")
        self._diff.show_text("")
        if approval is None:
            return
        self._title.setText(request_wording.title(approval))
        self._why.show_text(request_wording.why_look(approval))
        self._covers.show_text(request_wording.always_covers(approval))
        self._always.setVisible(bool(approval.call.always))
        self._diff.setVisible(bool(approval.call.diff))
        self._diff.show_text(call_text.diff_text(approval.call.diff, approval.project))
        self._whole.setChecked(False)
        self._show_call()

    def _show_call(self) -> None:
        if self._approval:
            call = self._approval.call
            lines = call_text.beside_the_diff(call, self._approval.project)
            if self._whole.isChecked() or not (lines or call.diff):
                lines = call_text.whole_call(call)
            self._call.setVisible(bool(lines))
            self._call.show_text(lines)
            self._call.verticalScrollBar().setValue(0)
            self._point_out_more()

    def set_narrow(self, narrow: bool) -> None:
        stack(self._foot, narrow)
        self._whole.relabel("Details", shown="⋯" if narrow else None)

    def _build_button(self, name: str, action: MenuAction, verdict: Verdict, look: str) -> Button:
        return Button(name, action.label, lambda: self._decide(verdict), look=look, keys=native(action.keys))

    def _build_box(self, name: str, label: str, lines: int) -> LongText:
        box = LongText(name, label, "code", lines)
        box.verticalScrollBar().rangeChanged.connect(self._point_out_more)
        box.verticalScrollBar().valueChanged.connect(self._point_out_more)
        box.filled.connect(self._arm)
        return box

    def _arm(self) -> None:
        """The request can be granted once all of it is shown, and the delay is over."""
        if self._call.complete and self._diff.complete and not self._arming.isActive():
            for button in self._granting:
                button.setEnabled(self._approval is not None)

    def _decide(self, verdict: Verdict) -> None:
        if self._approval:
            self._emit(Decide(verdict, self._approval.id))

    def _point_out_more(self) -> None:
        """Blank lines could otherwise hide the end of a command below the edge of the box."""
        bars = [box.verticalScrollBar() for box in (self._call, self._diff) if not box.isHidden()]
        self._more.setText(
            "There is more below. Scroll to see all of it."
            if any(bar.value() < bar.maximum() for bar in bars)
            else "That is all of it."
        )
        self._more.setVisible(any(bar.maximum() > 0 for bar in bars))
