"""The foot of the window: what needs the user now, the text box, and the status."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.updates import Status
from saywell.ui import wording
from saywell.ui.input.approval_card import ApprovalCard
from saywell.ui.input.ask_bar import AskBar
from saywell.ui.input.composer import Composer
from saywell.ui.input.live_words import LiveWordsView
from saywell.ui.input.question_card import QuestionCard
from saywell.ui.input.status_line import StatusLine
from saywell.ui.input.waiting_bar import WaitingBar
from saywell.ui.widgets.boxes import column, frame, hanging
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import OptionalText
from saywell.ui.window.actions import MenuAction, MenuActions

ROOMY_WIDTH = 660  # below it, an approval's buttons get their own line, and some labels give way to icons
WORDS_INDENT = 15  # in line with the text in the box


class InputArea(QFrame):
    def __init__(self, emit: Callable[[Intent], None], actions: MenuActions) -> None:
        super().__init__()
        self._approval, self._waiting, self._ask = ApprovalCard(emit), WaitingBar(emit), AskBar()
        self._question = QuestionCard(emit)
        self._why_held = OptionalText("discretion", "Why Saywell holds back", "note")
        self._discretion = frame(hanging(Glyph("pause"), self._why_held, margins=(14, 9, 14, 7)), "sunken")
        self.live = LiveWordsView("liveWords", look="small", indent=WORDS_INDENT)
        self.composer, self.status = Composer(emit), StatusLine(emit, actions)
        entry = column(self.live, self.composer, self.status, gap=4)
        self.setLayout(
            column(self._approval, self._question, self._waiting, self._ask, self._discretion, entry)
        )
        self.composer.nothing_to_replace_with.connect(self._waiting.stop_and_send)
        actions.bind(MenuAction.APPROVE, self._approval.approve.click)
        actions.bind(MenuAction.DENY, self._approval.deny.click)

    def show_status(self, status: Status) -> None:
        self._approval.show_status(status)
        self._question.show_status(status)
        self._waiting.show_status(status)
        self._ask.show_question(status.query)
        self._why_held.show_text(wording.discretion(status))
        self._discretion.setVisible(bool(status.discretion))
        self.composer.show_status(status)
        self.status.show_status(status)

    def set_width(self, width: int) -> None:
        for part in (self._approval, self._question, self.composer.talk, self.status):
            part.set_narrow(width < ROOMY_WIDTH)
