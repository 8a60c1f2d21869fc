"""The text box, with the buttons that talk and send."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QAbstractSlider, QFrame, QPlainTextEdit, QSizePolicy

from saywell.app.conversation.intents import EditDraft, Intent, Send
from saywell.app.conversation.updates import Draft
from saywell.ui.input.talk_button import TalkButton
from saywell.ui.widgets.boxes import named, restyle, row
from saywell.ui.widgets.buttons import Button

MOST_LINES = 8  # then it scrolls

_PAGING = {
    Qt.Key.Key_PageUp: QAbstractSlider.SliderAction.SliderPageStepSub,
    Qt.Key.Key_PageDown: QAbstractSlider.SliderAction.SliderPageStepAdd,
}


class _TextBox(QPlainTextEdit):
    entered = Signal(bool)  # whether Ctrl was held
    paged = Signal(QAbstractSlider.SliderAction)

    def __init__(self) -> None:
        super().__init__()
        named(self, "input", "Message")
        self.setAccessibleDescription(
            "Enter sends. Shift+Enter starts a new line. Ctrl+Enter stops and sends."
        )
        self.setPlaceholderText("Type a message")
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        lines = min(MOST_LINES, max(1, int(self.document().size().height())))
        return QSize(
            0, lines * (self.fontMetrics().lineSpacing() + 1) + 2 * int(self.document().documentMargin()) + 3
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = Qt.Key(event.key()), event.modifiers()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if modifiers & Qt.KeyboardModifier.ShiftModifier:
                self.insertPlainText("\n")
            else:
                self.entered.emit(bool(modifiers & Qt.KeyboardModifier.ControlModifier))
        elif key in _PAGING and not self.verticalScrollBar().maximum():
            self.paged.emit(_PAGING[key])
        else:
            super().keyPressEvent(event)


class Composer(QFrame):
    sent = Signal()
    nothing_to_replace_with = Signal()  # Ctrl+Enter in an empty box

    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._emit = emit
        self._spoken = False
        self._written = ""
        self._draft: int | None = None  # the number of the one that it shows
        self.setObjectName("composer")
        self.box = _TextBox()
        self.box.entered.connect(self._send)
        self.box.document().contentsChange.connect(self._edited)
        self.box.installEventFilter(self)
        self.talk = TalkButton(emit)
        self._send_button = Button(
            "send",
            "Send",
            lambda: self._send(False),
            icon="send",
            look="outline",
            tip="Enter. Shift+Enter starts a new line, and Ctrl+Enter stops the running turn first.",
            bare=True,
        )
        self._send_button.setEnabled(False)
        box = row(self.box, self._send_button, self.talk, gap=6, margins=(10, 8, 8, 8))
        for button in (self._send_button, self.talk):
            box.setAlignment(button, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(box)

    def show_draft(self, draft: Draft) -> None:
        if draft.number == self._draft:
            self.add(draft.added, spoken=True)
            return
        typed_at_start, self._draft = self._draft is None and self._written, None
        if typed_at_start:
            self.add(draft.text, draft.spoken)
        else:
            self.box.setPlainText(draft.text)  # and Undo cannot bring back another conversation's words
            self.box.moveCursor(QTextCursor.MoveOperation.End)
            self._spoken = draft.spoken
        self._draft = draft.number
        if typed_at_start:
            self._report()

    def add(self, words: str, spoken: bool) -> None:
        """Put words after whatever is there, as one step that can be undone."""
        if not words:
            return
        cursor = QTextCursor(self.box.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(f" {words}" if self._written[-1:].strip() else words)
        self._spoken |= spoken
        self._report()
        self.box.ensureCursorVisible()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            restyle(self, focused=event.type() == QEvent.Type.FocusIn)
        return False

    def _edited(self, position: int, removed: int, added: int) -> None:
        before, self._written = self._written, self.box.toPlainText()
        if position == 0 and removed >= len(before) and self._written != before:
            self._spoken = False  # nothing of the transcript is left
        self._send_button.setEnabled(bool(self._written.strip()))
        if self._written != before:
            self._report()

    def _report(self) -> None:
        if self._draft is not None:
            self._emit(EditDraft(self._draft, self._written, self._spoken))

    def _send(self, replacing: bool) -> None:
        if (text := self.box.toPlainText()).strip():
            self._emit(Send(text, voice=self._spoken, replacing=replacing))
            self.box.clear()
            self._spoken = False
            self.sent.emit()
        elif replacing:
            self.nothing_to_replace_with.emit()
