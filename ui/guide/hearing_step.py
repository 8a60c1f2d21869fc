"""Asks which languages the user speaks, and offers the recommended transcriber, in the guide or alone."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from saywell.app.conversation.intents import Intent
from saywell.app.ports.settings_store import Asking, OpenStore, SettingValue
from saywell.ui.guide.steps import GuideStep
from saywell.ui.settings.controls import CheckBox, FormButton
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.form import make_row
from saywell.ui.settings.page import EDGE, FormStyle
from saywell.ui.settings.rows.row import Labelled, Note
from saywell.ui.settings.wording import amount, listed
from saywell.ui.widgets.boxes import column, frame, row, rule

DIALOG_SIZE = (620, 480)

_LANGUAGE, _LANGUAGES, _MODEL = (("hearing", name) for name in ("language", "languages", "model"))


class HearingStep(GuideStep):
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._other_model: SettingValue = None  # to go back to
        self._only_language = frame(column(make_row(editor, _LANGUAGE, editor.setting_at(_LANGUAGE))))
        self._offer, self._note = Labelled("recommended", "", CheckBox("")), Note("recommendation")
        super().__init__(
            "globe",
            "Which languages do you speak?",
            "Saywell hears you best when it knows what to listen for.",
            self._only_language,
            make_row(editor, _LANGUAGES, editor.setting_at(_LANGUAGES)),
            self._offer,
            self._note,
        )
        self._offer.hide()
        self._offer.control.edited.connect(self._choose)
        editor.changed.connect(self._draw)

    def _draw(self) -> None:
        snapshot, box = self._editor.snapshot, self._offer.control
        self._only_language.setVisible(_LANGUAGES not in snapshot.settings)
        offer = snapshot.recommended
        has_nothing_to_add = offer and offer.chosen and not offer.downloads and not self._offer.isVisible()
        self._offer.setVisible(bool(offer and not offer.obstacle and not has_nothing_to_add))
        if offer is None or offer.obstacle:
            self._note.say(offer.obstacle if offer else "", "warning")
            return
        self._note.say(
            f"{offer.label} is on this computer, and hears you." * bool(has_nothing_to_add), "accent"
        )
        label = f"Hear with {offer.label}" + (
            f" ({amount(offer.downloads[-1])} to download)" if offer.downloads else ""
        )
        hint = offer.merit
        if offer.downloads:
            hint += f" Saywell fetches {listed(offer.downloads)}, and you can talk meanwhile."
        box.setText(label)
        box.setAccessibleName(label)
        box.setAccessibleDescription(hint)
        box.setChecked(offer.chosen)
        self._offer.show_hint(hint)

    def _choose(self, wanted: bool) -> None:
        snapshot = self._editor.snapshot
        if wanted:
            self._other_model = snapshot.values.get(_MODEL)
        model = snapshot.recommended.model if wanted and snapshot.recommended else self._other_model
        self._editor.propose([(_MODEL, model)], self._offer.note.say)


class HearingDialog(QDialog):
    """For those who are past the guide."""

    def __init__(self, open_store: OpenStore, post: Callable[[Intent], None], parent: QWidget | None) -> None:
        super().__init__(parent)
        editor = Editor(open_store(Asking.NOT_FOR_DOWNLOADS), post, self)  # the page tells their size
        done = FormButton("hearingDone", "Done", self.accept, look="primary")
        whole = column(HearingStep(editor), rule(), row(None, done, margins=(EDGE, 10, EDGE, 12)), gap=0)
        self.setLayout(whole)
        self.setObjectName("hearingDialog")
        self.setWindowTitle("Hearing")
        self.resize(*DIALOG_SIZE)
        FormStyle(self)
        editor.refresh()
