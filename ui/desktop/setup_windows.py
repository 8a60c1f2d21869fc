"""Opens the settings dialog and the first-run guide, and passes updates to them. Each loads on first use."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.projects import ProjectList
from saywell.app.conversation.updates import AgentInfo, DesktopSettings, Problem, Progress, Status, Update
from saywell.ui.update_pump import identity
from saywell.ui.window.window import Window

if TYPE_CHECKING:
    from saywell.app.ports.settings_store import OpenStore, RecommendedModel
    from saywell.ui.guide.guide import Guide
    from saywell.ui.settings.dialog import SettingsDialog


class SetupWindows(QObject):
    recording_changed = Signal()
    advice_taken = Signal(object)

    def __init__(self, window: Window, open_store: "OpenStore", emit: Callable[[Intent], None]) -> None:
        super().__init__(window)
        self._window, self._open_store, self._emit = window, open_store, emit
        self._current: dict[object, Update] = {}  # what still holds, for one that opens later
        self._recording: set[QObject] = set()
        self._dialog: SettingsDialog | None = None
        self._guide: Guide | None = None

    @property
    def recording_keys(self) -> bool:
        return bool(self._recording)

    def draw(self, updates: Sequence[Update]) -> None:
        for update in updates:
            match update:
                case Problem(message="") | Progress(finished=True):
                    self._current.pop(identity(update), None)
                case Status() | DesktopSettings() | AgentInfo() | ProjectList() | Problem() | Progress():
                    self._current[identity(update)] = update
        for widget in (self._dialog, self._guide):
            if widget:
                widget.draw(*updates)

    def open_settings(self, page: str = "") -> None:
        if self._dialog is None:
            from saywell.ui.settings.dialog import SettingsDialog

            self._dialog = dialog = SettingsDialog(self._open_store, self._emit, self._window)
            dialog.finished.connect(lambda: self._set_recording(dialog, False))
            self._connect(self._dialog)
        if page:
            self._dialog.show_page(page)
        self._dialog.show()
        self._dialog.raise_()
        self._dialog.activateWindow()

    def open_guide(self) -> None:
        if self._guide is None:
            from saywell.ui.guide.guide import Guide

            self._guide = Guide(self._open_store, self._emit)
            self._guide.finished.connect(self._drop_guide)
            self._connect(self._guide)
        self._window.main_area.host_guide(self._guide)

    def offer_model(self) -> None:
        """Tells those who are past the guide of the recommended transcriber, if they lack it."""
        from saywell.app.ports.settings_store import Asking
        from saywell.ui.settings.background_calls import BackgroundCalls
        from saywell.ui.settings.wording import amount

        def show(offer: "RecommendedModel | None") -> None:
            if offer and offer.downloads and not (offer.chosen or offer.obstacle):
                size = amount(offer.downloads[-1])
                text = f"{offer.label} can hear you better and sooner ({size} to download)."
                self._window.banners.show_offer(text, "Set up…", self._open_hearing)

        BackgroundCalls(self).in_order(
            lambda: self._open_store(Asking.AS_NEEDED).read().recommended,
            show,
            lambda fault: None,  # the settings' own banner tells of it
        )

    def _open_hearing(self) -> None:
        from saywell.ui.guide.hearing_step import HearingDialog

        HearingDialog(self._open_store, self._emit, self._window).open()

    def close(self) -> None:
        if self._dialog:
            self._dialog.close()

    def _connect(self, widget: "SettingsDialog | Guide") -> None:
        widget.recording_keys.connect(lambda on: self._set_recording(widget, on))
        widget.banners.advice_taken.connect(self.advice_taken)
        widget.draw(*self._current.values())

    def _set_recording(self, widget: QObject, on: bool) -> None:
        (self._recording.add if on else self._recording.discard)(widget)
        self.recording_changed.emit()

    def _drop_guide(self) -> None:
        if guide := self._guide:
            self._guide = None
            self._set_recording(guide, False)
            self._window.main_area.drop_guide()
