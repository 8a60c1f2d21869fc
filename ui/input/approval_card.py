"""A tool's request for permission. Only a deliberate act on what is shown can grant it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Decide, Intent
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import Approval
from saywell.ui import wording
from saywell.ui.widgets.boxes import column, named, row, stack
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.diff import DiffText
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, Label, LongText
from saywell.ui.window.actions import MenuAction, native

ARMING_MS = 500  # the second half of a double click must not approve the request that comes next
NAME_CHARACTERS = 60  # in the title; the box below has the tool's whole name
LINES = 8
DIFF_LINES = 11  # a file's head and one hunk with its context


class ApprovalCard(QFrame):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._emit = emit
        self._approval: Approval | None = None
        named(self, "approval", "Approval")
        self._title = ElidedLabel(look="strong", name="approvalTitle")
        self._more = Label(look="caption", name="approvalMore", tone="warning")
        # Two boxes, so that neither long arguments nor a long diff can push the other out of sight.
        self._call = self._build_box("approvalCall", "What would run", LINES)
        self._diff = self._build_box("approvalDiff", "What would change", DIFF_LINES)
        self._hint = ElidedLabel(look="small", name="approvalHint")
        self.deny = self._build_button("deny", MenuAction.DENY, Verdict.DENIED, "outline")
        self.approve = self._build_button("approve", MenuAction.APPROVE, Verdict.APPROVED, "primary")
        tip = "Run this, and stop asking about this tool"
        always = Button(
            "alwaysAllow", "Always allow", lambda: self._decide(Verdict.ALWAYS), look="outline", tip=tip
        )
        self._granting = (always, self.approve)
        self._foot = row(self._hint, row(None, self.deny, *self._granting, gap=6))
        self._foot.setStretch(0, 1)
        head = row(Glyph("shield", "warning", size=18), self._title)
        boxes = column(self._call, self._diff, gap=6)
        self.setLayout(column(head, boxes, self._more, self._foot, gap=9, margins=(14, 12, 14, 12)))
        self._arming = QTimer(self, singleShot=True, interval=ARMING_MS)
        self._arming.timeout.connect(self._arm)
        self._more.hide()
        self.hide()

    def show_approval(self, approval: Approval | None) -> None:
        before, self._approval = self._approval, approval
        if approval:
            self._hint.setText(wording.how_to_answer(approval))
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
        call = approval.call
        tool = wording.revealed(call.name).replace("\n", "⟨U+000A⟩")
        asker = wording.preview(approval.asker, NAME_CHARACTERS) or "The agent"
        self._title.setText(
            f"{asker[0].upper()}{asker[1:]} asks to run {wording.clipped(tool, NAME_CHARACTERS)}"
        )
        self._call.show_text(
            f"{tool}\n{wording.revealed(wording.arguments(call.arguments))}".removesuffix("\n")
        )
        self._diff.setVisible(bool(call.diff))
        self._diff.show_text([DiffText(wording.revealed(call.diff.removesuffix("\n")))])
        self._call.verticalScrollBar().setValue(0)
        self._diff.verticalScrollBar().setValue(0)
        self._point_out_more()

    def set_narrow(self, narrow: bool) -> None:
        stack(self._foot, narrow)

    def _build_button(self, name: str, action: MenuAction, verdict: Verdict, look: str) -> Button:
        return Button(name, action.label, lambda: self._decide(verdict), look=look, keys=native(action.keys))

    def _build_box(self, name: str, label: str, lines: int) -> LongText:
        box = LongText(name, label, "code", lines)
        option = box.document().defaultTextOption()
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        box.document().setDefaultTextOption(option)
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
