"""Keeps the hotkeys of the settings grabbed, and turns them into intents."""

from collections.abc import Callable
from contextlib import ExitStack

from PySide6.QtCore import QObject, Qt, Signal

from saywell.app.conversation.intents import Flip, Hotkey, Intent, Part, Read, Stop, Switch, TalkKey
from saywell.app.conversation.updates import Problem
from saywell.app.settings.chord import Chord, parse_chord

_ON_PRESS: dict[Hotkey, Intent] = {
    Hotkey.LISTEN: Flip(Switch.LISTEN),
    Hotkey.STOP: Stop(),
    Hotkey.READ_FULL: Read(Part.RESPONSE),
}


class GlobalKeys(QObject):
    """`emit` and `report` are called from any thread."""

    renamed = Signal()
    _named = Signal(object, str)
    _troubled = Signal(object, bool)

    def __init__(
        self, emit: Callable[[Intent], None], report: Callable[[Problem], None], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._emit, self._report = emit, report
        self._configured: tuple[tuple[Hotkey, str], ...] = ()
        self._chords: dict[Hotkey, Chord] = {}
        self._names: dict[Hotkey, str] = {}
        self._broken: set[Hotkey] = set()
        self._grab: ExitStack | None = None
        self._enabled = False
        self.held = False  # one of them is down
        # Queued even on this thread, so that a report from an earlier grab cannot overtake a later one's.
        self._named.connect(self._take_name, Qt.ConnectionType.QueuedConnection)
        self._troubled.connect(self._take_trouble, Qt.ConnectionType.QueuedConnection)

    @property
    def names(self) -> dict[Hotkey, str]:
        """The keys of each hotkey that works."""
        return {hotkey: name for hotkey, name in self._names.items() if hotkey not in self._broken}

    def bind(self, hotkeys: tuple[tuple[Hotkey, str], ...]) -> None:
        if hotkeys == self._configured:
            return
        enabled = self._enabled
        self.set_enabled(False)
        for hotkey in dict(self._configured).keys() - self._chords.keys():
            self._trouble(hotkey, "")
        self._configured, self._chords = hotkeys, {}
        for hotkey, text in hotkeys:
            try:
                self._chords[hotkey] = parse_chord(text)
            except ValueError as error:
                self._trouble(hotkey, str(error))
        self._names = {hotkey: str(chord) for hotkey, chord in self._chords.items()}
        self.renamed.emit()
        self.set_enabled(enabled)

    def set_enabled(self, enabled: bool) -> None:
        self._enabled = enabled
        if self._grab and not enabled:
            self._grab.close()
            self._grab, self.held = None, False
        elif enabled and self._chords and not self._grab:
            from saywell.ui.hotkeys.grab import grab

            self._grab = grab(self._chords, self._pressed, self._trouble, self._named.emit)

    def _pressed(self, hotkey: Hotkey, down: bool) -> None:
        self.held = down
        if hotkey is Hotkey.TALK:
            self._emit(TalkKey(down))
        elif down:
            self._emit(_ON_PRESS[hotkey])

    def _trouble(self, hotkey: Hotkey, message: str) -> None:
        self._report(Problem(f"hotkey {hotkey}", message))
        self._troubled.emit(hotkey, bool(message))

    def _take_name(self, hotkey: Hotkey, keys: str) -> None:
        if hotkey in self._names:
            self._names[hotkey] = keys
            self.renamed.emit()

    def _take_trouble(self, hotkey: Hotkey, broken: bool) -> None:
        (self._broken.add if broken else self._broken.discard)(hotkey)
        self.renamed.emit()
