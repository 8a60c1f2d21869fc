"""The main window: it draws updates, emits intents, and holds no rule of the conversation."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QHideEvent,
    QKeyEvent,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QMainWindow

from saywell.app.conversation.intents import Hotkey, Intent
from saywell.app.conversation.projects import ProjectList
from saywell.app.conversation.turns import Job, Turn
from saywell.app.conversation.updates import (
    AgentInfo,
    Archived,
    Clear,
    ConversationList,
    DesktopSettings,
    Draft,
    EarlierConversations,
    FoundFiles,
    Level,
    LiveWords,
    Problem,
    Progress,
    Raise,
    Status,
    Update,
)
from saywell.ui.input.image_reading import images_in
from saywell.ui.input.input_area import InputArea
from saywell.ui.timeline.timeline import SIDE_BY_SIDE_WIDTH, WIDEST
from saywell.ui.update_pump import LatestUpdates
from saywell.ui.widgets.boxes import column, frame, restyle, row
from saywell.ui.widgets.focus import move_focus, scroll_to
from saywell.ui.window.actions import MenuAction, MenuActions
from saywell.ui.window.banners import Banners
from saywell.ui.window.conversations.commands import ConversationCommands
from saywell.ui.window.conversations.earlier import EarlierDialog
from saywell.ui.window.conversations.panel import ConversationsPanel
from saywell.ui.window.conversations.projects import ProjectCommands, dropped_folder
from saywell.ui.window.header import Header
from saywell.ui.window.main_area import MainArea
from saywell.ui.window.saved_state import SavedWindowState
from saywell.ui.window.shortcuts_sheet import ShortcutsSheet

OPENING_SIZE = (1180, 780)
NARROWEST = 440  # the least height is the layout's to say, so that an approval is never squeezed
LIST_WIDTH = 250
LIST_BESIDE_WIDTH = LIST_WIDTH + SIDE_BY_SIDE_WIDTH  # below it, the list takes the conversation's place
EDGE = 16


class Window(QMainWindow):
    closed = Signal()
    first_painted = Signal()
    visibility_changed = Signal()

    def __init__(self, emit: Callable[[Intent], None], saved: SavedWindowState) -> None:
        super().__init__()
        self._saved = saved
        self._status = Status()
        self._hotkeys: Mapping[Hotkey, str] = {}
        self._deferred = LatestUpdates()  # turns and jobs cost nothing while nobody can see them
        self._painted = self._list_in_front = False
        self.menu_actions = MenuActions(self, emit)
        self.projects = ProjectCommands(emit, self)
        self._header, self.banners = Header(emit, self.menu_actions, self.projects), Banners(emit)
        self.main_area, self._input = MainArea(emit), InputArea(emit, self.menu_actions)
        self._box = self._input.composer.box
        self._commands = ConversationCommands(
            emit, lambda: (self._status.turn_running, self.main_area.jobs.open_count), self.projects, self
        )
        self._list = ConversationsPanel(emit, self._commands, self.projects, self.menu_actions)
        self._top = frame(column(self.banners))
        self._middle = column(self.main_area, gap=0)
        main = column(self._top, self._middle, self._input, gap=0)
        main.setStretchFactor(self._middle, 1)
        self._body = row(self._list, main, gap=0)
        self._body.setStretchFactor(main, 1)
        self._whole = frame(column(self._header, self._body, gap=0))
        self.setCentralWidget(self._whole)
        self.setObjectName("window")
        self.setAcceptDrops(True)
        self.setMinimumWidth(NARROWEST)
        self.resize(*OPENING_SIZE)
        self.resize(self.size().boundedTo(self.screen().availableSize()))
        self.restoreGeometry(saved.geometry)
        self._connect()
        self._arrange()
        self.draw(DesktopSettings(), self._status)
        self._box.setFocus()

    @property
    def is_on_screen(self) -> bool:
        return self.isVisible() and not self.isMinimized()

    def draw(self, *updates: Update) -> None:
        for update in updates:
            match update:
                case Clear() | Turn() | Job():
                    self._deferred.put(update)
                case Status():
                    self._show_status(update)
                case AgentInfo():
                    self._header.show_agent(update)
                case DesktopSettings():
                    self._input.status.playback.voice_panel.show_settings(update)
                case Level():
                    self._input.status.meter.show_level(update.value)
                case LiveWords():
                    self._input.live.show_words(update.text)
                case Draft():
                    self._input.composer.show_draft(update)
                case FoundFiles():
                    self._input.composer.completions.show_files(update)
                case Problem():
                    self.banners.show_problem(update)
                case Progress():
                    self.banners.show_progress(update)
                case ConversationList():
                    self._list.show_conversations(update)
                case ProjectList():
                    self.projects.show_projects(update)
                    self._list.show_projects(update)
                case EarlierConversations():
                    for dialog in self.findChildren(EarlierDialog):
                        dialog.show_listed(update)
                case Archived():
                    self._show_archived(update)
                case Raise():
                    self.bring_to_front()
        self._draw_deferred()

    def show_hotkeys(self, hotkeys: Mapping[Hotkey, str]) -> None:
        """The keys of those that work."""
        self._hotkeys, talk = hotkeys, hotkeys.get(Hotkey.TALK, "")
        self.main_area.timeline.welcome.show_hotkey(talk)
        self._input.composer.show_placeholder(f"Type, or hold {talk}" if talk else "Type a message")

    def bring_to_front(self) -> None:
        if self.isHidden():
            self.restoreGeometry(self._saved.geometry)  # or the window manager would place it anew
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            self.first_painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self._input.composer.completions.dismiss()  # it does not move with the text box

    def showEvent(self, event: QShowEvent) -> None:
        self._visibility_changed()

    def hideEvent(self, event: QHideEvent) -> None:
        self._visibility_changed()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self._visibility_changed()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            self._saved.geometry = self.saveGeometry()
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        _accept_as_copy(event)
        if folder := dropped_folder(event.mimeData()):
            self.projects.open_folder(folder)
        elif images_in(event.mimeData()):
            self._input.composer.attach(event.mimeData())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing that nothing else wanted, as after selecting part of a response, goes to the text box."""
        typed = event.text().strip()
        if typed and typed.isprintable() and not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier:
            self._box.setFocus()
            self._box.insertPlainText(typed)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        # Qt also comes here when the focused widget goes away. The next in line could be Approve.
        if target := move_focus(self._whole, forward, fallback=self._box):
            scroll_to(target)
        return True

    def _connect(self) -> None:
        timeline, composer = self.main_area.timeline, self._input.composer
        timeline.restored.connect(self._restore)
        timeline.resized.connect(self._align_input)
        composer.sent.connect(timeline.follow)
        composer.box.paged.connect(lambda step: timeline.verticalScrollBar().triggerAction(step))
        self.main_area.guide_changed.connect(self._arrange)
        for signal in (composer.sent, self._commands.opened, self.projects.opened, self._list.escaped):
            signal.connect(self._back_to_conversation)
        self.projects.asking.connect(self.bring_to_front)
        self.menu_actions.bind(MenuAction.LIST, lambda: self._show_list(self._list.isHidden()))
        self.menu_actions.bind(MenuAction.EARLIER, self._commands.list_earlier)
        self.menu_actions.bind(MenuAction.FIND, self._find)
        self.menu_actions.bind(MenuAction.COPY, self._copy_response)
        self.menu_actions.bind(MenuAction.SHORTCUTS, lambda: ShortcutsSheet(self, self._hotkeys).open())
        self.menu_actions.bind(MenuAction.CLOSE, self.close)

    def _visibility_changed(self) -> None:
        self._draw_deferred()
        self.visibility_changed.emit()

    def _draw_deferred(self) -> None:
        if self.is_on_screen:
            self.main_area.draw(self._deferred.take(), self._status.playback)

    def _show_status(self, status: Status) -> None:
        self._status = status
        for part in (self.menu_actions, self._header, self._input, self.projects, self._list):
            part.show_status(status)
        # The title is all that a task bar shows of a minimised window.
        self.setWindowTitle("Saywell – microphone open" if status.microphone_open else "Saywell")

    def _show_archived(self, archived: Archived) -> None:
        from saywell.ui.window.conversations.archive import ArchiveViewer

        for earlier in self.findChildren(ArchiveViewer):
            earlier.close()
        ArchiveViewer(self, archived).show()  # not modal, so that Stop and an approval stay in reach

    @property
    def _has_room_for_list(self) -> bool:
        return self.width() >= LIST_BESIDE_WIDTH and self.main_area.guide is None

    def _arrange(self) -> None:
        roomy = self._has_room_for_list
        self._list_in_front &= not roomy
        beside = roomy and not self._saved.list_hidden
        if (place := self._body if roomy else self._middle).indexOf(self._list) < 0:
            (self._middle if roomy else self._body).removeWidget(self._list)
            place.insertWidget(0, self._list)
        self._list.setMinimumWidth(LIST_WIDTH if roomy else 0)
        self._list.setMaximumWidth(LIST_WIDTH if roomy else self.maximumWidth())
        restyle(self._list, beside=roomy)
        self._list.setVisible(beside or self._list_in_front)
        self._top.setVisible(not self.main_area.guide_in_front)  # it shows them itself
        self.main_area.setVisible(not self._list_in_front)
        self._header.set_guide_shown(self.main_area.guide_in_front)
        self._header.set_width(self.width())
        self.main_area.set_width(self._main_width)
        self._input.set_width(self._main_width)
        self._align_input()

    @property
    def _main_width(self) -> int:
        return self.width() - LIST_WIDTH * (self._has_room_for_list and not self._saved.list_hidden)

    def _align_input(self) -> None:
        """The text box keeps to the conversation's column, also when jobs stand beside it."""
        timeline = self.main_area.timeline
        width = min(timeline.width(), self._main_width) if timeline.isVisible() else self._main_width
        left = max(EDGE, (width - WIDEST) // 2)
        self._top.setContentsMargins(left, 0, left, 0)
        self._input.setContentsMargins(left, 6, left + self.main_area.jobs.width_beside, 6)

    def _show_list(self, shown: bool) -> None:
        if self._has_room_for_list:
            self._saved.list_hidden = not shown
        else:
            self._list_in_front = shown
        self._arrange()
        if self._list_in_front:
            self._list.focus_search()

    def _find(self) -> None:
        self._show_list(True)
        self._list.focus_search()

    def _back_to_conversation(self) -> None:
        self._box.setFocus()
        if self._list_in_front:
            self._show_list(False)

    def _copy_response(self) -> None:
        if response := self.main_area.timeline.latest_response:
            QGuiApplication.clipboard().setText(response)

    def _restore(self, words: str, spoken: bool) -> None:
        self._input.composer.add(words, spoken)
        self._box.setFocus()


def _accept_as_copy(event: QDropEvent) -> None:
    event.setDropAction(Qt.DropAction.CopyAction)  # after a move, a file manager deletes the original
    event.setAccepted(bool(dropped_folder(event.mimeData()) or images_in(event.mimeData())))
