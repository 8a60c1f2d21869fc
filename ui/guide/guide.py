"""The first-run guide. Nothing is fetched before it is announced, and no hotkey acts while it shows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from saywell.app.conversation.intents import Begin, Intent
from saywell.app.conversation.updates import Problem, Update
from saywell.app.ports.settings_store import Asking, Download, OpenStore
from saywell.ui.guide.agent_step import AgentStep
from saywell.ui.guide.hearing_step import HearingStep
from saywell.ui.guide.steps import HotkeyStep, MicrophoneStep, ReadyStep, VoiceStep
from saywell.ui.settings.controls import FormButton
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.page import EDGE, WIDEST, FormStyle, rule, show_banner
from saywell.ui.settings.rows import Note, prose
from saywell.ui.settings.wording import listed
from saywell.ui.widgets.boxes import column, frame, row
from saywell.ui.widgets.focus import tab_stops
from saywell.ui.widgets.text import Label
from saywell.ui.window.banners import Banners

_SEEN = ((("window", "guided"), True),)


class Guide(QWidget):
    finished = Signal()
    recording_keys = Signal(bool)

    def __init__(self, open_store: OpenStore, post: Callable[[Intent], None]) -> None:
        super().__init__()
        self._post, self._over = post, False
        self.editor = Editor(open_store(Asking.NOT_FOR_DOWNLOADS), post, self)
        self.agent_editor = Editor(open_store(Asking.ALWAYS), post, self)
        self._agent, self._ready = AgentStep(self.agent_editor), ReadyStep(self.agent_editor)
        self._steps = QStackedWidget()
        for step in (
            MicrophoneStep(self.editor),
            HearingStep(self.editor),
            VoiceStep(self.editor),
            HotkeyStep(self.editor),
            self._agent,
            self._ready,
        ):
            self._steps.addWidget(step)
        self._banners, self._note = Banners(), Note("guideNote")
        self._count, self._skipping = Label(look="small", name="guideCount"), prose("", name="guideSkipping")
        self._skip = FormButton("guideSkip", "Skip", self._skip_the_rest, look="")
        self._back = FormButton("guideBack", "Back", lambda: self._go(-1))
        self._next = FormButton(
            "guideNext", "Next", lambda: self.agent_editor.refresh(self._go_on), look="primary"
        )
        self._lay_out()
        self.editor.changed.connect(self._draw_skipping)
        self.agent_editor.changed.connect(self._drop_reminder)
        self.setObjectName("guide")
        self.setAccessibleName("First-run guide")
        self.setFocusProxy(self._next)
        FormStyle(self)
        self._draw_step()

    def draw(self, *updates: Update) -> None:
        for update in updates:
            show_banner(self._banners, update)
            if not isinstance(update, Problem):  # the hotkey's step tries that itself
                self.editor.draw(update)
                self.agent_editor.draw(update)

    def showEvent(self, event: QShowEvent) -> None:
        self.recording_keys.emit(True)
        self.editor.refresh()
        self.agent_editor.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # the user has turned to the conversation
            self.recording_keys.emit(False)

    def _lay_out(self) -> None:
        self._skip.setAccessibleName("Skip the guide")
        buttons = row(self._count, self._skip, None, self._back, self._next)
        footer = frame(column(self._banners, self._note, buttons, self._skipping, gap=6))
        footer.setMaximumWidth(WIDEST)
        whole = column(self._steps, rule(), row(footer, margins=(EDGE, 10, EDGE, 12)), gap=0)
        whole.setStretchFactor(self._steps, 1)
        self.setLayout(whole)

    def _draw_step(self) -> None:
        index = self._steps.currentIndex()
        self._count.setText(f"{index + 1} of {self._steps.count()}")
        self._back.setVisible(index > 0)
        self._next.relabel("Start" if self._steps.currentWidget() is self._ready else "Next")
        self._note.say("")

    def _draw_skipping(self) -> None:
        downloads = self.editor.snapshot.downloads
        self._skipping.setText(_skipping(downloads))
        self._skipping.setVisible(bool(downloads))
        self._skip.setAccessibleDescription(self._skipping.text())
        if self.editor.fault:
            self._note.say(self.editor.fault)

    def _drop_reminder(self) -> None:
        if self._steps.currentWidget() is self._agent:
            self._note.say("")

    def _go(self, step: int) -> None:
        self._next.setFocus()
        self._steps.setCurrentIndex(self._steps.currentIndex() + step)
        self._draw_step()
        if self._steps.currentWidget() is self._agent:
            # Its first choice, so that Enter does not run into the reminder to make one.
            next(tab_stops(self._agent), self._next).setFocus()

    def _go_on(self) -> None:
        step = self._steps.currentWidget()
        if step in (self._agent, self._ready) and self._agent.lacks:
            self._note.say(self._agent.lacks, "warning")
        elif step is self._ready:
            self.agent_editor.accept(self._accepted)
        else:
            self._go(1)

    def _accepted(self, fault: str) -> None:
        if self.agent_editor.all_saved:
            self._skip_the_rest()
        else:
            self._note.say(fault or "The settings file has changed meanwhile. Look again, and then start.")

    def _skip_the_rest(self) -> None:
        if not self._over:
            self._over = True
            self.editor.propose(_SEEN, self._end)

    def _end(self, fault: str) -> None:
        """Also when the file cannot be written: the guide then comes again, but traps no one."""
        self.hide()
        self._post(Begin())
        self.finished.emit()


def _skipping(downloads: Sequence[Download]) -> str:
    """A built-in model that no one has chosen is fetched only when it is asked something."""
    now = [download for download in downloads if download.purpose != "agent"]
    later = [download for download in downloads if download.purpose == "agent"]
    parts = (listed(now) if now else "", f"{listed(later)} for your first question" if later else "")
    return f"If you skip, Saywell downloads {', and '.join(filter(None, parts))}." if downloads else ""
