"""Starts, opens, renames, exports or deletes a conversation, after asking what must be asked."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from saywell.app.conversation import intents
from saywell.app.conversation.intents import Intent
from saywell.app.conversation.session import EarlierConversation
from saywell.app.conversation.updates import ConversationList, Summary
from saywell.ui import wording
from saywell.ui.widgets.dialogs import ask_line, confirm
from saywell.ui.window.conversations.earlier import EarlierDialog
from saywell.ui.window.conversations.model import title_of
from saywell.ui.window.conversations.projects import ProjectCommands

TITLE_CHARACTERS = 200  # the most that the journal keeps
NAME_CHARACTERS = 50  # at four bytes each, still within what a file's name may take


def file_name(title: str) -> str:
    """The prefix keeps it from being hidden, an option, or one of the devices of Windows."""
    words = " ".join(re.findall(r"[\w-]+", title))[:NAME_CHARACTERS].strip()
    return f"Saywell - {words or 'conversation'}.md"


class ConversationCommands(QObject):
    opened = Signal()  # a new conversation too

    def __init__(
        self,
        emit: Callable[[Intent], None],
        running_work: Callable[[], tuple[bool, int]],
        projects: ProjectCommands,
        window: QWidget,
    ) -> None:
        """`running_work` says whether a turn is running, and how many jobs are open."""
        super().__init__(window)
        self._emit, self._running_work, self._window = emit, running_work, window
        self._projects = projects
        self._open: tuple[int | None, ...] = ()  # the conversation that each agent is in
        self.current: Summary | None = None  # None while there is nothing in it
        self._folder = Path(
            QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        )

    def show_conversations(self, listed: ConversationList) -> None:
        # A search may leave it out, and it is still the one that is open.
        known = (*listed.summaries, *([self.current] if self.current and listed.query else []))
        self._open = (listed.current, *listed.open)
        self.current = next((summary for summary in known if summary.number == listed.current), None)

    def start_new(self) -> None:
        self._leave_for(
            intents.NewConversation(), self._what_would_end(), "Start a new conversation?", "Stop and start"
        )

    def open(self, summary: Summary) -> None:
        intent = intents.OpenConversation(summary.number, summary.turn)
        loss = "" if summary.number in self._open else self._what_would_end(summary)
        self._leave_for(intent, loss, "Open another conversation?", "Stop and open")

    def list_earlier(self) -> None:
        def resume(earlier: EarlierConversation) -> None:
            intent = intents.ResumeEarlier(earlier.id)
            self._leave_for(intent, self._what_would_end(), "Open another conversation?", "Stop and open")

        EarlierDialog(self._window, resume).open()
        self._emit(intents.ListEarlier())

    def rename(self, summary: Summary) -> None:
        def rename(title: str) -> None:
            if title != summary.title:
                self._emit(intents.RenameConversation(summary.number, title))

        hint = "Left empty, its first words"
        ask_line(
            self._window,
            "Rename conversation",
            summary.title,
            "Rename",
            rename,
            hint=hint,
            longest=TITLE_CHARACTERS,
        )

    def export(self, summary: Summary) -> None:
        def export(chosen: str) -> None:
            self._folder = Path(chosen).parent
            self._emit(intents.ExportConversation(summary.number, Path(chosen)))

        folder = self._folder if self._folder.is_dir() else Path.home()
        dialog = QFileDialog(self._window, "Export to Markdown", str(folder), "Markdown (*.md)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("md")
        dialog.selectFile(file_name(summary.title))
        dialog.fileSelected.connect(export)
        dialog.open()

    def delete(self, summary: Summary) -> None:
        text = f"“{title_of(summary)}” will be erased from this computer. This cannot be undone."
        if summary.number in self._open:
            text = f"{text} {self._what_would_end(summary)}".strip()
        intent = intents.DeleteConversation(summary.number)
        confirm(self._window, "Delete this conversation?", text, "Delete", lambda: self._emit(intent))

    def _leave_for(self, intent: Intent, loss: str, title: str, verb: str) -> None:
        if loss:
            confirm(self._window, title, loss, verb, lambda: self._go(intent))
        else:
            self._go(intent)

    def _go(self, intent: Intent) -> None:
        self._emit(intent)
        self.opened.emit()

    def _what_would_end(self, summary: Summary | None = None) -> str:
        """In that conversation's project, or in the one in front."""
        listed = self._projects.listed
        if summary and summary.heading != listed.front:
            heading = listed.heading(summary.heading)
            at_work = heading and self._projects.status.work_of(heading.agents)
            return f"That stops the work of {heading.name}." if heading and at_work else ""
        running, jobs = self._running_work()
        losses = ["stops the running turn"] if running else []
        if jobs:
            losses.append(f"ends {wording.counted(jobs, 'open job')}")
        return f"That {' and '.join(losses)}." if losses else ""
