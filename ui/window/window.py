"""The main window: it draws updates, emits intents, and holds no rule of the conversation."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QByteArray, QEvent, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QGuiApplication,
    QHideEvent,
    QKeyEvent,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QMainWindow

from saywell.app.conversation.intents import Hotkey, Intent
from saywell.app.conversation.turns import Job, Turn
from saywell.app.conversation.updates import (
    AgentInfo,
    Archived,
    Clear,
    ConversationList,
    DesktopSettings,
    Draft,
    Level,
    LiveWords,
    Problem,
    Progress,
    Raise,
    Status,
    Update,
)
from saywell.ui.desktop.latest_updates import LatestUpdates
from saywell.ui.input.input_area import InputArea
from saywell.ui.timeline.timeline import SIDE_BY_SIDE_WIDTH, WIDEST
from saywell.ui.widgets.boxes import column, frame, restyle, row
from saywell.ui.widgets.focus import reveal, tab_stops
from saywell.ui.window.actions import MenuAction, MenuActions
from saywell.ui.window.banners import Banners
from saywell.ui.window.conversations.commands import ConversationCommands
from saywell.ui.window.conversations.panel import ConversationsPanel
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
    sight_changed = Signal()

    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._status = Status()
        self._hotkeys: Mapping[Hotkey, str] = {}
        self._undrawn = LatestUpdates()  # turns and jobs cost nothing while nobody can see them
        self._geometry = QByteArray()
        self._painted = self._list_beside = self._list_in_front = False
        self.keyboard = MenuActions(self, emit)
        self._header, self._banners = Header(emit, self.keyboard), Banners()
        self.stage, self._dock = MainArea(emit), InputArea(emit, self.keyboard)
        self._box = self._dock.composer.box
        self._filing = ConversationCommands(
            emit, lambda: (self._status.turn_running, self.stage.jobs.open_count), self
        )
        self._list = ConversationsPanel(emit, self._filing, self.keyboard)
        self._top = frame(column(self._banners))
        self._middle = column(self.stage, gap=0)
        main = column(self._top, self._middle, self._dock, gap=0)
        main.setStretchFactor(self._middle, 1)
        self._body = row(self._list, main, gap=0)
        self._body.setStretchFactor(main, 1)
        self._whole = frame(column(self._header, self._body, gap=0))
        self.setCentralWidget(self._whole)
        self.setObjectName("window")
        self.setMinimumWidth(NARROWEST)
        self.resize(*OPENING_SIZE)
        self.resize(self.size().boundedTo(self.screen().availableSize()))
        self._connect()
        self._arrange()
        self.draw(DesktopSettings(), self._status)
        self._box.setFocus()

    @property
    def in_sight(self) -> bool:
        return self.isVisible() and not self.isMinimized()

    def draw(self, *updates: Update) -> None:
        for update in updates:
            match update:
                case Clear() | Turn() | Job():
                    self._undrawn.put(update)
                case Status():
                    self._show_status(update)
                case AgentInfo():
                    self._header.show_setup(update)
                case DesktopSettings():
                    self._dock.status.playback.voice_panel.show_look(update)
                case Level():
                    self._dock.status.meter.show_level(update.value)
                case LiveWords():
                    self._dock.live.show_words(update.text)
                case Draft():
                    self._dock.composer.show_draft(update)
                case Problem():
                    self._banners.show_problem(update)
                case Progress():
                    self._banners.show_progress(update)
                case ConversationList():
                    self._list.show_conversations(update)
                case Archived():
                    self._show_archived(update)
                case Raise():
                    self.come_forward()
        self._catch_up()

    def name_hotkeys(self, hotkeys: Mapping[Hotkey, str]) -> None:
        """The keys of those that work."""
        self._hotkeys, talk = hotkeys, hotkeys.get(Hotkey.TALK, "")
        self.stage.timeline.welcome.name_hotkey(talk)
        self._box.setPlaceholderText(f"Type, or hold {talk}" if talk else "Type a message")

    def come_forward(self) -> None:
        if self.isHidden():
            self.restoreGeometry(self._geometry)  # or the window manager would place it anew
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def recall(self, remembered: SavedWindowState) -> None:
        self._geometry, self._list_beside = remembered.geometry, not remembered.list_hidden
        self.restoreGeometry(self._geometry)
        self._arrange()

    def remember(self, remembered: SavedWindowState) -> None:
        remembered.geometry = self.saveGeometry() if self.isVisible() else self._geometry
        remembered.list_hidden = not self._list_beside

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            self.first_painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._notice_sight()

    def hideEvent(self, event: QHideEvent) -> None:
        self._notice_sight()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self._notice_sight()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._geometry = self.saveGeometry()
        self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing that nothing else wanted, as after selecting part of a response, goes to the text box."""
        typed = event.text().strip()
        if typed and typed.isprintable() and not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier:
            self._box.setFocus()
            self._box.insertPlainText(typed)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        stops, current = list(tab_stops(self._whole)), self.focusWidget()
        if current is None or current not in stops:
            # Qt also comes here when the focused widget goes away. The next in line could be Approve.
            self._box.setFocus()
            return True
        target = stops[(stops.index(current) + (1 if forward else -1)) % len(stops)]
        target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
        reveal(target)
        return True

    def _connect(self) -> None:
        timeline, composer = self.stage.timeline, self._dock.composer
        timeline.restored.connect(self._restore)
        timeline.resized.connect(self._line_up)
        composer.sent.connect(timeline.follow)
        composer.box.paged.connect(timeline.page)
        self.stage.guide_changed.connect(self._arrange)
        for signal in (composer.sent, self._filing.went, self._list.left):
            signal.connect(self._back_to_conversation)
        self.keyboard.bind(MenuAction.LIST, lambda: self._show_list(self._list.isHidden()))
        self.keyboard.bind(MenuAction.FIND, self._find)
        self.keyboard.bind(MenuAction.COPY, self._copy_response)
        self.keyboard.bind(MenuAction.SHORTCUTS, lambda: ShortcutsSheet(self, self._hotkeys).open())
        self.keyboard.bind(MenuAction.CLOSE, self.close)

    def _notice_sight(self) -> None:
        self._catch_up()
        self.sight_changed.emit()

    def _catch_up(self) -> None:
        if self.in_sight:
            self.stage.draw(self._undrawn.take(), self._status.playback)

    def _show_status(self, status: Status) -> None:
        self._status = status
        for part in (self.keyboard, self._header, self._dock):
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
        return self.width() >= LIST_BESIDE_WIDTH and self.stage.guide is None

    def _arrange(self) -> None:
        roomy = self._has_room_for_list
        self._list_in_front &= not roomy
        beside = roomy and self._list_beside
        if (place := self._body if roomy else self._middle).indexOf(self._list) < 0:
            (self._middle if roomy else self._body).removeWidget(self._list)
            place.insertWidget(0, self._list)
        self._list.setMinimumWidth(LIST_WIDTH if roomy else 0)
        self._list.setMaximumWidth(LIST_WIDTH if roomy else self.maximumWidth())
        restyle(self._list, beside=roomy)
        self._list.setVisible(beside or self._list_in_front)
        self._top.setVisible(not self.stage.guide_in_front)  # it shows them itself
        self.stage.setVisible(not self._list_in_front)
        self._header.set_guided(self.stage.guide_in_front)
        self._header.set_width(self.width())
        self.stage.set_width(self._room)
        self._dock.set_width(self._room)
        self._line_up()

    @property
    def _room(self) -> int:
        return self.width() - LIST_WIDTH * (self._has_room_for_list and self._list_beside)

    def _line_up(self) -> None:
        """The text box keeps to the conversation's column, also when jobs stand beside it."""
        timeline = self.stage.timeline
        width = min(timeline.width(), self._room) if timeline.isVisible() else self._room
        left = max(EDGE, (width - WIDEST) // 2)
        self._top.setContentsMargins(left, 0, left, 0)
        self._dock.setContentsMargins(left, 6, left + self.stage.jobs.width_beside, 6)

    def _show_list(self, shown: bool) -> None:
        if self._has_room_for_list:
            self._list_beside = shown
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
        if response := self.stage.timeline.latest_response:
            QGuiApplication.clipboard().setText(response)

    def _restore(self, words: str, spoken: bool) -> None:
        self._dock.composer.add(words, spoken)
        self._box.setFocus()
