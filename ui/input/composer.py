"""The text box, with the images that wait in it and the buttons that talk and send."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QObject, QSize, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QAbstractSlider, QFrame, QPlainTextEdit, QSizePolicy

from saywell.app.conversation.images import MOST_IMAGES
from saywell.app.conversation.intents import AttachImage, EditDraft, Intent, RemoveImage, Send
from saywell.app.conversation.updates import Draft, Status
from saywell.app.system.errors import BadInput
from saywell.ui.input.completion import Completions
from saywell.ui.input.image_reading import images_in, prepared
from saywell.ui.input.talk_button import TalkButton
from saywell.ui.widgets.boxes import column, named, restyle, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.focus import ENTER
from saywell.ui.widgets.text import OptionalText
from saywell.ui.widgets.thumbnails import Thumbnails

MOST_LINES = 8  # then it scrolls
IMAGE_HEIGHT = 60

_PAGING = {
    Qt.Key.Key_PageUp: QAbstractSlider.SliderAction.SliderPageStepSub,
    Qt.Key.Key_PageDown: QAbstractSlider.SliderAction.SliderPageStepAdd,
}


class _TextBox(QPlainTextEdit):
    entered = Signal(bool)  # whether Ctrl was held
    paged = Signal(QAbstractSlider.SliderAction)
    given_images = Signal(QMimeData)

    def __init__(self) -> None:
        super().__init__()
        named(self, "input", "Message")
        self.setAccessibleDescription(
            "Enter sends. Shift+Enter starts a new line. Ctrl+Enter stops and sends."
        )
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

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(images_in(source)) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if images_in(source):
            self.given_images.emit(source)
        else:
            super().insertFromMimeData(source)

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        if event.mimeData().hasUrls():
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, a file manager deletes the file

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = Qt.Key(event.key()), event.modifiers()
        if key in ENTER:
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
        self.box.given_images.connect(self.attach)
        self.completions = Completions(self.box, self, emit)
        self.box.installEventFilter(self)
        self._status, self._placeholder = Status(), "Type a message"
        self._images = Thumbnails(IMAGE_HEIGHT, lambda index: emit(RemoveImage(index)))
        self._refusal = OptionalText("imageRefusal", "Why the image was not added", "caution")
        for part in (self._images, self._refusal):
            part.setContentsMargins(4, 2, 0, 4)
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
        box = row(self.box, self._send_button, self.talk, gap=6)
        for button in (self._send_button, self.talk):
            box.setAlignment(button, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(self._images, self._refusal, box, gap=2, margins=(10, 8, 8, 8)))

    def show_status(self, status: Status) -> None:
        self._status = status
        self._images.show_images(status.images)
        self.completions.offer(status.session.commands)
        self.talk.show_status(status)
        self.show_placeholder(self._placeholder)

    def show_placeholder(self, usual: str) -> None:
        self._placeholder, status = usual, self._status
        if status.question and status.question.takes_typing and not status.approval:
            self.box.setPlaceholderText("Type your answer")
        else:
            self.box.setPlaceholderText("Say or type what to do with it" if status.images else usual)

    def attach(self, data: QMimeData) -> None:
        takes, room, refusal = self._status.session.takes_images, MOST_IMAGES - len(self._status.images), ""
        images = images_in(data)
        if not takes:
            refusal = "This agent does not take images" + (
                "." if takes is False else ", or has not started yet."
            )
        elif len(images) > room:
            refusal = f"A turn takes at most {MOST_IMAGES} images."
        for image in images[:room] if takes else ():
            try:
                self._emit(AttachImage(prepared(image)))
            except BadInput as error:
                refusal = str(error)
        self._refusal.show_text(refusal)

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
            self.completions.dismiss()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self.completions.takes(event)
        elif (
            isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self.completions.isVisible()
        ):
            event.accept()  # as a shortcut, it would be Stop
            return True
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.completions.place()

    def _edited(self, position: int, removed: int, added: int) -> None:
        before, self._written = self._written, self.box.toPlainText()
        if position == 0 and removed >= len(before) and self._written != before:
            self._spoken = False  # nothing of the transcript is left
        self._send_button.setEnabled(bool(self._written.strip()))
        if self._written != before:
            self._refusal.show_text("")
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
