"""What an empty conversation shows: how to begin."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from saywell.ui.widgets.boxes import column, discard, frame, row
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import Label, prose


class Welcome(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("welcome")
        self._how = frame(row())
        self._how_place = row(None, self._how, None)
        lines = (
            prose("Say what you need", "title"),
            prose("Hear the short answer. Read the rest here.", "muted"),
            prose("Turn on Listen to go hands-free, or type below.", "small"),
            prose("You can say “stop”, “repeat that” or “read the full response”.", "small"),
        )
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        title, promise, *hints = lines
        self.setLayout(
            column(
                None,
                row(None, Glyph("saywell", size=52), None),
                column(title, promise, gap=6),
                self._how_place,
                column(*hints, gap=4),
                None,
                gap=22,
                margins=(16, 0, 16, 0),
            )
        )
        self.show_hotkey("")

    def show_hotkey(self, chord: str) -> None:
        """Empty when there is no hotkey that works."""
        if chord:
            keys = [Label(name, "key") for name in chord.split("+") if name]
            parts = [Label("Hold"), *keys, Label("and talk, in any window")]
        else:
            parts = [Label("Hold the talk button below, and speak")]
        how = frame(row(*parts, gap=6), name="howToTalk")
        how.setAccessibleName(" ".join(part.text() for part in parts))
        self._how_place.insertWidget(1, how)
        discard(self._how)
        self._how = how
