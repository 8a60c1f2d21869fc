"""The settings dialog. It has no OK: a change is written as it is made, and the app follows the file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialog, QScrollArea, QStackedWidget, QTabBar, QWidget

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.updates import Update
from saywell.app.ports.settings_store import Asking, OpenStore
from saywell.ui.settings.agents_page import AgentsPage
from saywell.ui.settings.controls import FormButton
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.form import rows_of
from saywell.ui.settings.page import EDGE, FormStyle, Page, heading, show_banner
from saywell.ui.settings.rows.hotkey import HotkeyRecorder
from saywell.ui.settings.rows.login import LoginRow
from saywell.ui.settings.rows.row import Note
from saywell.ui.settings.rows.terminal import TerminalRows
from saywell.ui.settings.unsaved_bar import UnsavedBar
from saywell.ui.widgets.boxes import column, row, rule
from saywell.ui.widgets.focus import move_focus
from saywell.ui.widgets.text import ElidedLabel, prose
from saywell.ui.window.banners import Banners

OPENING_SIZE = (680, 700)
SMALLEST_SIZE = (440, 420)


def _pages(editor: Editor) -> list[Page]:
    rows = partial(rows_of, editor)
    hotkeys = "These work from any window. To change one, choose it and press the new keys."
    tools = "A model gets the MCP tools in mcp.json, beside the settings file. Other agents have their own."
    terminals = "Keep your agent in its terminal. Saywell tells you when it is done, and sends it your words."
    return [
        Page("General", *rows("general"), LoginRow(editor.calls)),
        Page("Hearing", *rows("hearing"), heading("Transcribing"), *rows("transcribing")),
        Page("Voice", *rows("voice")),
        Page("Hotkeys", prose(hotkeys, "muted"), *rows("hotkeys")),
        AgentsPage(editor),
        Page("Terminals", prose(terminals, "muted"), TerminalRows(editor.store.terminals, editor.calls)),
        Page("Tools", prose(tools, "muted"), *rows("tools")),
    ]


class SettingsDialog(QDialog):
    recording_keys = Signal(bool)

    def __init__(self, open_store: OpenStore, post: Callable[[Intent], None], parent: QWidget | None) -> None:
        super().__init__(parent)
        self.editor = editor = Editor(open_store(Asking.AS_NEEDED), post, self)
        self.banners, self._note = Banners(post), Note("fileNote")
        self._tabs, self._pages = QTabBar(), QStackedWidget()
        for page in _pages(editor):
            self._tabs.addTab(page.accessibleName())
            self._pages.addWidget(page)
        self._lay_out()
        for recorder in self.findChildren(HotkeyRecorder):
            recorder.recording.connect(self.recording_keys)
        self.finished.connect(lambda: editor.discard())
        editor.changed.connect(lambda: self._pages.setEnabled(not editor.fault))
        self._tabs.currentChanged.connect(self._pages.setCurrentIndex)
        for keys, step in (("Ctrl+Tab", 1), ("Ctrl+PgDown", 1), ("Ctrl+Shift+Tab", -1), ("Ctrl+PgUp", -1)):
            QShortcut(QKeySequence(keys), self).activated.connect(lambda step=step: self._turn_page(step))

        self.setObjectName("settings")
        self.setWindowTitle("Settings")
        self.setMinimumSize(*SMALLEST_SIZE)
        self.resize(QSize(*OPENING_SIZE).boundedTo(self.screen().availableSize()))
        FormStyle(self)
        self._tabs.setFocus()

    def draw(self, *updates: Update) -> None:
        for update in updates:
            self.editor.draw(update)
            show_banner(self.banners, update)

    def show_page(self, name: str) -> None:
        names = [self._tabs.tabText(index) for index in range(self._tabs.count())]
        if name in names:
            self._tabs.setCurrentIndex(names.index(name))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.editor.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Not QDialog's own, by which Enter in a field would press some button."""
        if event.key() == Qt.Key.Key_Escape and not event.isAutoRepeat():
            self._leave()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            event.ignore()
            self._leave()
        else:
            self._tabs.setFocus()
            super().closeEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """In the order of the layout, which is not that in which the rows were made."""
        target, page = move_focus(self, forward, self._tabs), self._pages.currentWidget()
        if target and isinstance(page, QScrollArea) and page.isAncestorOf(target):
            page.ensureWidgetVisible(target)
        return True

    def _lay_out(self) -> None:
        self._tabs.setObjectName("pages")
        self._tabs.setAccessibleName("Pages")
        self._tabs.setDrawBase(False)
        self._tabs.setExpanding(False)
        self._tabs.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        footer = row(
            ElidedLabel("Changes apply at once.", "small"),
            FormButton("openFile", "Open the file", self._open_file, icon="pencil", look=""),
            FormButton("closeSettings", "Close", self._leave),
        )
        unsaved = UnsavedBar(self.editor)
        below = column(self.banners, unsaved, self._note, footer, margins=(EDGE, 10, EDGE, 10))
        whole = column(row(self._tabs, margins=(10, 6, 10, 0)), rule(), self._pages, rule(), below, gap=0)
        whole.setStretchFactor(self._pages, 1)
        self.setLayout(whole)

    def _turn_page(self, step: int) -> None:
        self._tabs.setFocus()
        self._tabs.setCurrentIndex((self._tabs.currentIndex() + step) % self._tabs.count())

    def _open_file(self) -> None:
        path = self.editor.store.path
        opened = QDesktopServices.openUrl(QUrl.fromLocalFile(path))
        self._note.say("" if opened else f"No program here opens it. The file is {path}.", "warning")

    def _leave(self) -> None:
        """If that ends an edit which is then refused or held, the dialog stays to say so."""
        self._tabs.setFocus()
        if self.editor.edits_under_way:
            self.editor.refresh(lambda: self.reject() if self.editor.all_saved else None)
        else:
            self.reject()
