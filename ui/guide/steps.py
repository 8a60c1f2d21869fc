"""What every page of the guide has, and the pages for the voice and the downloads."""

from collections.abc import Callable
from functools import partial

from saywell.app.ports.settings_store import Download
from saywell.ui.guide.choices import Choices
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.form import make_row
from saywell.ui.settings.page import Page
from saywell.ui.settings.rows.row import Note
from saywell.ui.settings.rows.sound import VoiceRow
from saywell.ui.settings.wording import amount, total
from saywell.ui.widgets.boxes import LayoutItem, column, discard, frame, row
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, Label, prose

ICON_SIZE = 30

_ENGINE, _VOICE, _SPEAKER = (("voice", name) for name in ("engine", "name", "speaker"))
_PURPOSES = {"hearing": "To hear you", "voice": "To speak", "agent": "To answer"}


class GuideStep(Page):
    def __init__(self, icon: str, title: str, lead: str, *items: LayoutItem) -> None:
        self.lead = prose(lead, "muted", "guideLead")
        named = row(Glyph(icon, "accent", ICON_SIZE), prose(title, "title", "guideTitle"), gap=12)
        super().__init__(title, column(named, self.lead, gap=10, margins=(0, 0, 0, 10)), *items, top=24)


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


class DownloadStep(GuideStep):
    def __init__(self, editor: Editor, in_terminal: Callable[[], bool]) -> None:
        self._editor, self._place, self._list = editor, column(), frame(column())
        self._in_terminal = in_terminal
        self._cautions = Note("readyCautions")
        self._place.addWidget(self._list)
        super().__init__("download", "Get the models", "", self._place, self._cautions)
        editor.changed.connect(self._draw)

    @property
    def downloads(self) -> list[Download]:
        """Without the built-in model, if it only stands in until a terminal is followed."""
        needed = self._editor.snapshot.downloads
        return [each for each in needed if each.purpose != "agent" or not self._in_terminal()]

    def _draw(self) -> None:
        downloads = self.downloads
        self.lead.setText(
            f"Saywell will now download {total(downloads)} from Hugging Face, to run on this computer. "
            "You can go on meanwhile."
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
