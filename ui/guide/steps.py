"""The guide's pages, but for the agent's and hearing's."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from saywell.app.conversation.intents import Hotkey
from saywell.app.conversation.updates import Level, Update
from saywell.app.settings.chord import Chord, parse_chord
from saywell.ui.guide.choices import Choices
from saywell.ui.settings.background_calls import Inquiry
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.form import make_row
from saywell.ui.settings.login_row import LoginRow
from saywell.ui.settings.page import Page
from saywell.ui.settings.recorder import HotkeyRow, chord_of
from saywell.ui.settings.rows import Note, prose
from saywell.ui.settings.sound_rows import MicrophoneRow, VoiceRow
from saywell.ui.settings.wording import amount, total
from saywell.ui.widgets.boxes import LayoutItem, column, discard, frame, row
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, Label

ICON_SIZE = 30
REPEAT_MS = 150  # Qt may take a repeat for a new press, and a bare Space would press Next
HEARD_LEVEL = 0.4  # of the meter: above a quiet room, below quiet speech

_MICROPHONE, _HOTKEY = ("hearing", "microphone"), ("hearing", "hotkey")
_ENGINE, _VOICE, _SPEAKER = (("voice", name) for name in ("engine", "name", "speaker"))
_PURPOSES = {"hearing": "To hear you", "voice": "To speak", "agent": "To answer"}


class GuideStep(Page):
    def __init__(self, icon: str, title: str, lead: str, *items: LayoutItem) -> None:
        self.lead = prose(lead, "muted", "guideLead")
        named = row(Glyph(icon, "accent", ICON_SIZE), prose(title, "title", "guideTitle"), gap=12)
        super().__init__(title, column(named, self.lead, gap=10, margins=(0, 0, 0, 10)), *items, top=32)


class MicrophoneStep(GuideStep):
    def __init__(self, editor: Editor) -> None:
        self._row = MicrophoneRow(editor, _MICROPHONE, editor.setting_at(_MICROPHONE), always=True)
        self._heard = Note("heard")
        super().__init__(
            "saywell",
            "Welcome to Saywell",
            "It gives your agent a voice. First, your microphone: say something, and the meter should move. "
            "Nothing is recorded.",
            self._row,
        )
        self._row.body.addWidget(self._heard)
        self._row.control.edited.connect(lambda _: self._heard.say(""))
        editor.updated.connect(self._follow)

    def _follow(self, update: Update) -> None:
        if isinstance(update, Level) and update.value >= HEARD_LEVEL:
            self._heard.say("The microphone picks up sound.", "accent")


class VoiceStep(GuideStep):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._engines, self._note = editor, Choices(), Note("engineNote")
        super().__init__(
            "speaker",
            "Choose a voice",
            "You hear the short answer, and the full response is on screen.",
            self._engines,
            self._note,
            VoiceRow(editor, _VOICE, editor.setting_at(_VOICE), may_type=False),
            make_row(editor, _SPEAKER, editor.setting_at(_SPEAKER)),
        )
        editor.changed.connect(self._draw)

    def _draw(self) -> None:
        snapshot = self._editor.snapshot
        for name, merit in snapshot.local_voices.items():
            if name not in self._engines.buttons:
                choose = partial(self._editor.propose, [(_ENGINE, name)], self._note.say)
                self._engines.add(name, dict(snapshot.options[_ENGINE])[name], merit, choose)
        self._engines.show_chosen(str(snapshot.values.get(_ENGINE)))


class HotkeyStep(GuideStep):
    """The window has let go of the hotkeys, so a press arrives as an ordinary key and starts nothing."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        how = "To change it, choose it and press the new keys."
        self._row = HotkeyRow(editor, _HOTKEY, editor.setting_at(_HOTKEY), how)
        self._tried, self._trouble = Note("tried"), Inquiry(editor.calls)
        self._chord: Chord | None = None
        self._held_key: int | None = None
        self._latest = (0, 0)  # the key of the hotkey's last event, and its time
        super().__init__(
            "keyboard",
            "Try the hotkey",
            "You hold it to talk, from any window, and let go to send. Try it now: "
            "here in the guide, nothing is recorded or sent.",
            self._row,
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
        written = self._editor.snapshot.values.get(self._row.key)
        chord = parse_chord(str(written)) if written else None
        if self.isVisible() and self._trouble.turn_to(chord):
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


class ReadyStep(GuideStep):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._place, self._list = editor, column(), frame(column())
        self._cautions = Note("readyCautions")
        self._place.addWidget(self._list)
        super().__init__("check", "Ready to start", "", self._place, self._cautions, LoginRow(editor.calls))
        editor.changed.connect(self._draw)

    def _draw(self) -> None:
        downloads = self._editor.snapshot.downloads
        self.lead.setText(
            f"Saywell will now download {total(downloads)} from Hugging Face, to run on this computer."
            if downloads
            else "All that Saywell needs is on this computer already, so nothing is downloaded."
        )
        lines = [
            row(
                column(
                    ElidedLabel(download.label, name="readyDownload"),
                    Label(_PURPOSES[download.purpose], "small"),
                    gap=1,
                ),
                Label(amount(download), "muted"),
            )
            for download in downloads
        ]
        discard(self._list)
        self._list = frame(column(*lines, gap=12, margins=(14, 12, 14, 12)), "panel")
        self._place.addWidget(self._list)
        self._list.setVisible(bool(downloads))
        self._cautions.say(" ".join(self._editor.snapshot.review.cautions), "warning")
