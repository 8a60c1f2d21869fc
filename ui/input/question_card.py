"""An agent's question, with its options and a field for the user's own words."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QLineEdit, QSizePolicy

from saywell.app.conversation.intents import AnswerQuestion, DeclineQuestion, Intent, PreviousQuestion
from saywell.app.conversation.questions import OpenQuestion, OwnWords, QuestionKey, QuestionOption, UserAnswer
from saywell.app.conversation.updates import Status
from saywell.ui import question_wording
from saywell.ui.input.approval_card import ARMING_MS, HINT_WIDTH
from saywell.ui.widgets.boxes import TOP, ScrollColumn, column, discard, frame, named, restyle, row, stack
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, Label, OptionalText, WrappedText
from saywell.ui.wording import revealed

TALLEST = 330  # four options with their descriptions; more of them scroll


class _OptionButton(Button):
    def __init__(self, number: int, option: QuestionOption, action: Callable[[], None]) -> None:
        super().__init__(f"option{number}", option.label, action, look="option", bare=True)
        self.setAccessibleDescription(option.description)
        self.setToolTip("")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._number = Label(str(number), "optionNumber")
        self._number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        description = OptionalText("optionDescription", "Description")
        words = frame(
            column(WrappedText("optionLabel", "Option", text=revealed(option.label)), description, gap=0)
        )
        description.show_text(revealed(option.description))  # with no parent yet, it would open as a window
        for part in (self._number, words):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._row = row(self._number, words, gap=10, margins=(8, 6, 10, 5))
        self._row.setAlignment(self._number, TOP)
        self.setLayout(self._row)
        self.toggled.connect(lambda on: restyle(self._number, picked=on))

    def sizeHint(self) -> QSize:
        return QSize(0, self._row.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class QuestionCard(QFrame):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._emit = emit
        self._open: OpenQuestion | None = None
        self._options: list[_OptionButton] = []
        named(self, "questionCard", "Question")
        self._title, self._place = ElidedLabel(look="caption", name="questionTitle"), Label(look="caption")
        self._preface = OptionalText("questionPreface", "What it is about", "note")
        self._text = WrappedText("askedText", "The question", "strong")
        self._body = ScrollColumn("The question and its options", gap=5, tallest=TALLEST)
        self._body.items.addLayout(column(self._preface, self._text, gap=3, margins=(0, 0, 0, 2)))
        self._words = named(QLineEdit(), "ownWords", "Your own answer")
        self._words.textChanged.connect(self._follow_answer)
        self._unclear = OptionalText("questionUnclear", "What was not understood", "caution")
        self._hint = WrappedText("questionHint", "How to answer by voice", "note")
        self._hint.setMinimumWidth(HINT_WIDTH)
        self._back = Button("previousQuestion", "Back", lambda: self._act(PreviousQuestion), look="outline")
        self._decline = Button(
            "declineQuestion",
            "Decline",
            lambda: self._act(DeclineQuestion),
            look="outline",
            tip="The agent goes on without any answer",
        )
        self._skip = Button("skipQuestion", "Skip", lambda: self._answer(UserAnswer()), look="outline")
        self._send = Button("sendAnswer", "Answer", lambda: self._answer(self._entered()), look="primary")
        self._words.returnPressed.connect(self._send.click)
        self._foot = row(self._hint, row(None, self._back, self._decline, self._skip, self._send, gap=6))
        self._foot.setStretch(0, 1)
        head = row(Glyph("question", "accent", size=18), self._title, self._place)
        self.setLayout(
            column(head, self._body, self._words, self._unclear, self._foot, gap=8, margins=(14, 10, 14, 12))
        )
        # The second half of a double click must not answer the question that comes next.
        self._arming = QTimer(self, singleShot=True, interval=ARMING_MS)
        self.hide()

    def show_status(self, status: Status) -> None:
        """An approval goes first. What has been entered here waits for it."""
        before, self._open = self._open, status.question
        shown = status.question is not None and status.approval is None
        if (before and before.key) != (status.question and status.question.key):
            self._show_question()
        elif shown and self.isHidden():
            self._arming.start()
        if status.question:
            self._unclear.show_text(question_wording.unclear(status.question))
            self._hint.show_text(question_wording.how_to_answer(status.question, status))
        self.setVisible(shown)

    def set_narrow(self, narrow: bool) -> None:
        stack(self._foot, narrow)

    def _show_question(self) -> None:
        while self._options:
            discard(self._options.pop(), self._body.items)
        self._words.setText("")  # and Undo cannot bring a secret back
        if not (asked := self._open):
            return
        self._arming.start()
        question, (_, index) = asked.question, asked.key
        self._title.setText(question_wording.title(asked))
        self._place.setText(question_wording.place(asked))
        self._preface.show_text(revealed(asked.preface))
        self._text.show_text(revealed(question.text))
        for at, option in enumerate(question.options):
            button = _OptionButton(at + 1, option, partial(self._picked, at))
            button.setCheckable(question.several)
            self._options.append(button)
            self._body.items.addWidget(button)
        self._body.verticalScrollBar().setValue(0)
        secret = question.own_words is OwnWords.SECRET
        self._words.setEchoMode(QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal)
        self._words.setPlaceholderText(question_wording.own_words(question))
        self._words.setVisible(question.own_words is not OwnWords.NONE)
        self._back.setVisible(index > 0)
        self._skip.setVisible(asked.count > 1 and question.accepts(UserAnswer()))
        self._send.setVisible(question.several or question.own_words is not OwnWords.NONE)
        self._follow_answer()

    def _picked(self, at: int) -> None:
        if self._open and self._open.question.several:
            self._follow_answer()
        else:
            self._answer(UserAnswer((at,), self._entered().words))

    def _entered(self) -> UserAnswer:
        picked = tuple(at for at, button in enumerate(self._options) if button.isChecked())
        secret = self._words.echoMode() is QLineEdit.EchoMode.Password
        return UserAnswer(picked, self._words.text() if secret else self._words.text().strip())

    def _follow_answer(self) -> None:
        answer = self._entered()
        self._send.setEnabled(
            bool(self._open and answer != UserAnswer() and self._open.question.accepts(answer))
        )

    def _answer(self, answer: UserAnswer) -> None:
        self._act(partial(AnswerQuestion, answer))

    def _act(self, intent: Callable[[QuestionKey], Intent]) -> None:
        if self._open and not self._arming.isActive():
            self._emit(intent(self._open.key))
