"""The guide's page for how the user talks: with a key, which is tried here, or hands-free."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from saywell.app.conversation.intents import Hotkey
from saywell.app.settings.chord import Chord, parse_chord
from saywell.ui.guide.choices import Choices
from saywell.ui.guide.steps import GuideStep
from saywell.ui.settings.background_calls import LatestCall
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.rows.hotkey import HotkeyRow, chord_of
from saywell.ui.settings.rows.login import LoginRow
from saywell.ui.settings.rows.row import Note
from saywell.ui.widgets.boxes import rule

REPEAT_MS = 150  # Qt may take a repeat for a new press, and a bare Space would press Next
HOTKEY, HANDS_FREE = ("hearing", "hotkey"), ("hearing", "listen_at_start")


class KeyStep(GuideStep):
    """The window has let go of the hotkeys, so a press arrives as an ordinary key and starts nothing."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._ways, note = Choices(), Note("wayNote")
        self._ways.add(
            "key",
            "Hold a key",
            "From any window. Saywell takes what you say while it is down, and sends it when you let go.",
            partial(editor.propose, [(HANDS_FREE, None)], note.say),
        )
        self._ways.add(
            "handsFree",
            "Hands-free",
            "Just talk. The microphone stays open, and all that it hears goes to the agent as text. "
            "The key works too. The Listen button at the top turns it off and on.",
            partial(editor.propose, [(HANDS_FREE, True)], note.say),
        )
        how = "Try it now: on this page nothing is recorded. To change it, choose it and press the new keys."
        self._row = HotkeyRow(editor, HOTKEY, editor.setting_at(HOTKEY), how)
        self._tried, self._trouble = Note("tried"), LatestCall(editor.calls)
        self._chord: Chord | None = None
        self._held_key: int | None = None
        self._latest = (0, 0)  # the key of the hotkey's last event, and its time
        super().__init__(
            "keyboard",
            "How do you want to talk?",
            "You can change this at any time.",
            self._ways,
            note,
            self._row,
            rule(),
            LoginRow(editor.calls),
        )
        self._row.body.addWidget(self._tried)
        editor.changed.connect(self._check)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if application := QApplication.instance():
            application.installEventFilter(self)
        self._check()

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()
        if application := QApplication.instance():
            application.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowDeactivate:
            self._let_go()
        if not isinstance(event, QKeyEvent):
            return watched is self.widget() and super().eventFilter(watched, event)
        if not (isinstance(watched, QWidget) and watched.window() is self.window()):
            return False
        key, when = self._latest
        repeats = event.key() == key and event.timestamp() - when < REPEAT_MS
        if not (repeats or event.key() == self._held_key or self._is_the_hotkey(event)):
            return False
        self._latest = (event.key(), event.timestamp())
        if event.type() == QEvent.Type.KeyPress and self._held_key is None:
            self._held_key = event.key()
            # Or its repeats, once a modifier is up, would be the desktop's: Alt+Space opens a menu.
            self.grabKeyboard()
            self._tried.say("Saywell would be hearing you now. Let go to send.", "accent")
        elif event.type() == QEvent.Type.KeyRelease and not event.isAutoRepeat():
            self._let_go()
        event.accept()
        return True

    def _let_go(self) -> None:
        if self._held_key is not None:
            self._held_key = None
            self.releaseKeyboard()
            self._tried.say("That is all there is to it.", "accent")

    def _is_the_hotkey(self, event: QKeyEvent) -> bool:
        works = self._chord is not None and not self._row.trouble.message  # here it would arrive regardless
        try:
            return works and not self._row.control.is_recording and chord_of(event) == self._chord
        except ValueError:
            return False

    def _check(self) -> None:
        self._ways.show_chosen("handsFree" if self._editor.snapshot.values.get(HANDS_FREE) else "key")
        written = self._editor.snapshot.values.get(self._row.key)
        chord = parse_chord(str(written)) if written else None
        if self.isVisible() and self._trouble.set_subject(chord):
            self._chord = chord
            self._tried.say("")
            self._row.show_trouble("")
            if chord:
                self._trouble.ask(
                    partial(_trouble_with, chord), self._row.show_trouble, self._row.show_trouble
                )


def _trouble_with(chord: Chord) -> str:
    from saywell.ui.hotkeys.grab import check

    return check({Hotkey.TALK: chord}).get(Hotkey.TALK, "")
