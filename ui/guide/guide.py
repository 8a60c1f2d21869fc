"""The first-run guide. Nothing is fetched before it is announced, and no hotkey acts until its last page."""

import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from saywell.app.conversation.intents import Begin, Flip, Intent, Send, Switch
from saywell.app.conversation.turns import Turn
from saywell.app.conversation.updates import Problem, Status, Update
from saywell.app.ports.settings_store import Asking, Download, OpenStore
from saywell.ui.guide.agent_step import AgentStep
from saywell.ui.guide.hearing_step import HearingStep
from saywell.ui.guide.key_step import HANDS_FREE, KeyStep
from saywell.ui.guide.steps import DownloadStep, VoiceStep
from saywell.ui.guide.talking_steps import QuestionStep, SentenceStep
from saywell.ui.settings.background_calls import OnFault
from saywell.ui.settings.controls import FormButton
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.page import EDGE, WIDEST, FormStyle, show_banner
from saywell.ui.settings.rows.row import Note
from saywell.ui.settings.wording import listed
from saywell.ui.widgets.boxes import column, frame, row, rule
from saywell.ui.widgets.focus import ENTER
from saywell.ui.widgets.text import Label, prose
from saywell.ui.window.banners import Banners

_SEEN = ((("window", "guided"), True),)


class Guide(QWidget):
    finished = Signal()
    recording_keys = Signal(bool)

    def __init__(self, open_store: OpenStore, post: Callable[[Intent], None]) -> None:
        super().__init__()
        self._post, self._opened_at = post, time.time()
        self._begun = self._over = self._listening = False
        self.editor = editor = Editor(open_store(Asking.NOT_FOR_DOWNLOADS), post, self)
        self.agent_editor = Editor(open_store(Asking.ALWAYS), post, self)
        self._agent = AgentStep(self.agent_editor)
        self._download = DownloadStep(self.agent_editor, lambda: self._agent.in_terminal)
        self._last = QuestionStep(editor, self._agent, post)
        self._steps = QStackedWidget()
        # The page for the key needs no model, and so fills the time that the download takes.
        choosing = (self._agent, HearingStep(editor), VoiceStep(editor), self._download)
        for step in (*choosing, KeyStep(editor), SentenceStep(editor), self._last):
            self._steps.addWidget(step)
        self.banners, self._note = Banners(post), Note("guideNote")
        self._count, self._skipping = Label(look="small", name="guideCount"), prose("", name="guideSkipping")
        self._skip = FormButton("guideSkip", "", self._leave, look="")
        self._back = FormButton("guideBack", "Back", lambda: self._go(-1))
        self._next = FormButton("guideNext", "Next", self._ask_to_go_on, look="primary")
        self._lay_out()
        editor.changed.connect(self._draw_footer)
        self.agent_editor.changed.connect(self._drop_reminder)
        self.setObjectName("guide")
        self.setAccessibleName("First-run guide")
        self.setFocusProxy(self._next)
        FormStyle(self)
        self._draw_footer()

    def draw(self, *updates: Update) -> None:
        for update in updates:
            show_banner(self.banners, update)
            if isinstance(update, Status):
                self._listening = Switch.LISTEN in update.switches
            elif isinstance(update, Turn) and update.time >= self._opened_at:
                self._follow_new_turn()
            if not isinstance(update, Problem):  # the key's page tries that itself
                self.editor.draw(update)
                self.agent_editor.draw(update)

    def showEvent(self, event: QShowEvent) -> None:
        self.recording_keys.emit(not self._is_at(self._last))
        self.editor.refresh()
        self.agent_editor.refresh()
        if not event.spontaneous():
            self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # the user has turned to the conversation
            self.recording_keys.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # held down, it would agree to pages that no one has seen
            self._ask_to_go_on()

    def _lay_out(self) -> None:
        buttons = row(self._count, self._skip, None, self._back, self._next)
        footer = frame(column(self.banners, self._note, buttons, self._skipping, gap=6))
        footer.setMaximumWidth(WIDEST)
        whole = column(self._steps, rule(), row(footer, margins=(EDGE, 10, EDGE, 12)), gap=0)
        whole.setStretchFactor(self._steps, 1)
        self.setLayout(whole)

    def _is_at(self, step: QWidget | None) -> bool:
        return self._steps.currentWidget() is step

    @property
    def _holds_new_agent(self) -> bool:
        """One that the user has chosen and gone on with, and that is not saved yet."""
        return self._agent.adds_agent and 0 < self._steps.currentIndex() <= self._steps.indexOf(
            self._download
        )

    def _follow_new_turn(self) -> None:
        if self._is_at(self._last):
            self._finish()
        elif self._last.terminal and self._is_at(self._agent) and not self._agent.in_terminal:
            # `saywell connect` was their set-up. They have agreed to no download, so this is not Skip.
            self._close()

    def _draw_footer(self) -> None:
        index, last = self._steps.currentIndex(), self._is_at(self._last)
        self._count.setText(f"{index + 1} of {self._steps.count()}")
        self._back.setVisible(index > 0)
        fetches = self._is_at(self._download) and self._download.downloads
        self._next.relabel("Ask it" if last else "Download" if fetches else "Next")
        self._skip.relabel("Finish without asking" if last else "Skip the guide")
        downloads = self.editor.snapshot.downloads
        if self._holds_new_agent:
            downloads = tuple(each for each in downloads if each.purpose != "agent")
        self._skipping.show_or_hide("" if self._begun else _skipping(downloads))
        self._skip.setAccessibleDescription(self._skipping.text())
        if self.editor.fault:
            self._note.say(self.editor.fault)

    def _drop_reminder(self) -> None:
        self._draw_footer()
        if self._is_at(self._agent) and not self.editor.fault:
            self._note.say("")

    def _go(self, step: int) -> None:
        was_last = self._is_at(self._last)
        self._next.setFocus()
        self._steps.setCurrentIndex(self._steps.currentIndex() + step)
        self._note.say("")
        self._draw_footer()
        if was_last or self._is_at(self._last):
            self.recording_keys.emit(was_last)
            self._listen_if_chosen(not was_last)

    def _listen_if_chosen(self, on: bool) -> None:
        if self.editor.snapshot.values.get(HANDS_FREE) and on != self._listening:
            self._listening = on
            self._post(Flip(Switch.LISTEN))

    def _ask_to_go_on(self) -> None:
        """Once the edits under way are in. A second press meanwhile was meant for the same page."""
        step = self._steps.currentWidget()
        self.agent_editor.refresh(lambda: self._go_on() if self._is_at(step) and not self._over else None)

    def _go_on(self) -> None:
        if (self._is_at(self._agent) or self._is_at(self._download)) and (lacks := self._agent.lacks()):
            self._note.say(lacks, "warning")
        elif self._is_at(self._download):
            self._save_agent(self._accepted)
        elif self._is_at(self._last):
            if not self._last.waits_for_terminal:  # which the page says
                self._post(Send(self._last.question, voice=True))
                self._finish()
        else:
            self._go(1)

    def _save_agent(self, answered: OnFault) -> None:
        if project := self._agent.project:  # first, or the agent would start where Saywell did
            self._post(project)
        self.agent_editor.accept(answered)

    def _leave(self) -> None:
        """Whoever skips the remaining pages still wants the agent that they chose on the first."""
        if self._holds_new_agent:
            self.agent_editor.refresh(lambda: self._save_agent(lambda fault: self._finish()))
        else:
            self._finish()

    def _accepted(self, fault: str) -> None:
        if not self.agent_editor.all_saved:
            self._note.say(fault or "The settings file has changed meanwhile. Look again, and then go on.")
        elif self._is_at(self._download):
            self._begin(lambda: None)
            self._go(1)

    def _begin(self, then: Callable[[], None]) -> None:
        """Also when the file cannot be written: the guide then comes again, but traps no one."""

        def written(fault: str) -> None:
            self._post(Begin())
            then()

        self._begun = True
        self.editor.propose(_SEEN, written)

    def _finish(self) -> None:
        if not self._over:
            self._over = True
            if not self._is_at(self._last):
                self._listen_if_chosen(True)
            if self._begun:
                self._close()
            else:
                self._begin(self._close)

    def _close(self) -> None:
        self._over = True
        self.hide()
        self.finished.emit()


def _skipping(downloads: Sequence[Download]) -> str:
    """A built-in model that no one has chosen is fetched only when it is asked something."""
    now = [download for download in downloads if download.purpose != "agent"]
    later = [download for download in downloads if download.purpose == "agent"]
    parts = (listed(now) if now else "", f"{listed(later)} for your first question" if later else "")
    return f"If you skip, Saywell downloads {', and '.join(filter(None, parts))}." if downloads else ""
