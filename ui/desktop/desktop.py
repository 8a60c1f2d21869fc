"""The window, tray, overlay, hotkeys and notifications, behind the few calls that the app needs."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox

from saywell.app.conversation.intents import FindConversations, Intent
from saywell.app.conversation.updates import Alert, DesktopSettings, Level, LiveWords, Status, Update
from saywell.ui import wording
from saywell.ui.desktop import overlay
from saywell.ui.desktop.application import application, python_signals
from saywell.ui.desktop.global_keys import GlobalKeys
from saywell.ui.desktop.setup_windows import SetupWindows
from saywell.ui.desktop.tray import Tray
from saywell.ui.desktop.update_pump import UpdatePump
from saywell.ui.theme import Theme
from saywell.ui.window.actions import MenuAction
from saywell.ui.window.saved_state import SavedWindowState
from saywell.ui.window.window import Window

if TYPE_CHECKING:
    from saywell.app.ports.settings_store import SettingsStore
    from saywell.ui.desktop.notifications import Notifier

FRAME_MS = 33  # updates that come faster than the eye can follow are drawn together
METER_MS = 90  # the level never rests while the microphone is open, so it is drawn less often
UNPAINTED_MS = 2000  # a window that opens behind a lock screen is never painted
TRAY_LOOK_MS = 1000  # at login the panel may come up after Saywell
TRAY_LOOKS_HIDDEN = 5  # then a hidden start is minimised, or it could not be found
TRAY_LOOKS = 60
BUBBLE_CHARACTERS = 300  # a notification shows a few lines; the window has the rest


def show_fatal(message: str) -> None:
    """Say why Saywell cannot start, where there is no terminal to say it in."""
    _theme = Theme(application(), "system")
    box = QMessageBox(QMessageBox.Icon.Critical, "Saywell", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()


class _Bell(QObject):
    rung = Signal()


class Desktop:
    """Create and run it on the main thread. `post` and `quit` are safe from any thread at any time."""

    def __init__(
        self,
        emit: Callable[[Intent], None],
        look: DesktopSettings,
        store: "SettingsStore",
        *,
        guide: bool = False,
        hidden: bool = False,
        remember_in: Path | None = None,
    ) -> None:
        self._emit, self._look, self._hidden = emit, look, hidden
        self._status, self._words = Status(), ""
        self._shown: Callable[[], None] | None = None
        self._settled_in = self._quitting = self._meter_seen = False
        self._theme = Theme(application(), look.theme)
        self._remembered = SavedWindowState(remember_in)
        self.window = window = Window(emit)
        self.tray = Tray(emit, window)
        self.overlay: overlay.Overlay | None = None
        self._notifier: Notifier | None = None
        self._keys = GlobalKeys(emit, self.post, window)
        self._setup = SetupWindows(window, store, emit)
        self._updates = UpdatePump(self._draw, FRAME_MS, window)
        self._levels = UpdatePump(self._draw_level, METER_MS, window)
        self._loop, self._quit_bell = QEventLoop(window), _Bell(window)
        self._connect()
        window.recall(self._remembered)
        self._draw([look, self._status])
        if guide:
            self._setup.open_guide()

    def post(self, update: Update) -> None:
        if not isinstance(update, Level):
            self._updates.post(update)
        elif self._meter_seen:
            self._levels.post(update)

    def quit(self) -> None:
        self._quitting = True
        self._quit_bell.rung.emit()

    def run(self, shown: Callable[[], None]) -> None:
        """Block until the user quits or `quit` is called. `shown` is called once the window is on screen."""
        if self._quitting:
            return
        self._shown = shown
        with python_signals(self.quit):
            self._updates.deliver()
            if not self._hidden:
                self.window.show()
            QTimer.singleShot(0 if self._hidden else UNPAINTED_MS, self.window, self._settle_in)
            try:
                self._loop.exec()
            finally:
                self._leave()

    def _connect(self) -> None:
        window, tray, queued = self.window, self.tray, Qt.ConnectionType.QueuedConnection
        self._quit_bell.rung.connect(self._loop.quit, queued)
        window.first_painted.connect(lambda: QTimer.singleShot(0, window, self._settle_in))
        window.sight_changed.connect(self._follow_sight)
        # The window always lets itself be closed, since to refuse would cancel a logout.
        window.closed.connect(lambda: QTimer.singleShot(0, window, self._hide_or_quit))
        window.keyboard.bind(MenuAction.SETTINGS, self._open_settings)
        window.keyboard.bind(MenuAction.QUIT, self.quit)
        tray.clicked.connect(lambda: window.close() if self._tray_click_hides() else window.come_forward())
        tray.show_asked.connect(window.come_forward)
        tray.settings_asked.connect(self._open_settings)
        tray.quit_asked.connect(self.quit)
        self._keys.renamed.connect(self._name_keys)
        self._setup.recording_changed.connect(self._hold_keys)

    def _settle_in(self) -> None:
        """All that can wait until the user has a window to type in."""
        if self._shown and not (self._settled_in or self._quitting):
            self._settled_in = True
            self._shown()
            self._emit(FindConversations())
            self._hold_keys()
            self._look_for_tray(0)

    def _hold_keys(self) -> None:
        self._keys.hold(self._settled_in and not (self._quitting or self._setup.recording_keys))
        self._name_keys()

    def _name_keys(self) -> None:
        self.window.name_hotkeys({} if self._setup.recording_keys else self._keys.names)

    def _look_for_tray(self, looks: int) -> None:
        if self._quitting or self.tray.appear() or looks == TRAY_LOOKS:
            return
        if looks == TRAY_LOOKS_HIDDEN and self.window.isHidden():
            self.window.showMinimized()
        QTimer.singleShot(TRAY_LOOK_MS, self.window, lambda: self._look_for_tray(looks + 1))

    def _tray_click_hides(self) -> bool:
        return self.window.isActiveWindow() and self.window.in_sight and self._look.close_to_tray

    def _hide_or_quit(self) -> None:
        if self._quitting or not (self._look.close_to_tray and self.tray.appear()):
            self.quit()
            return
        if not self._remembered.told_of_tray:
            self._remembered.told_of_tray = True
            self.tray.say(
                "Saywell is still running", "Your hotkeys still work. To quit, use this icon's menu."
            )
        self._remember()

    def _leave(self) -> None:
        self._quitting = True
        self._remember()
        self._hold_keys()
        self._setup.close()
        self.tray.close()
        self.window.close()
        self._show_overlay()

    def _remember(self) -> None:
        self.window.remember(self._remembered)
        self._remembered.save()

    def _open_settings(self) -> None:
        if not self.window.in_sight:
            self.window.come_forward()
        self._setup.open_settings()

    def _draw(self, updates: list[Update]) -> None:
        self.window.draw(*updates)
        self._setup.draw(updates)
        for update in updates:
            match update:
                case Status():
                    self._status = update
                    self.tray.show_status(update)
                case LiveWords():
                    self._words = update.text
                case DesktopSettings():
                    self._look = update
                    self._theme.choose(update.theme)
                    self._keys.bind(update.hotkeys)
                case Alert() if not self.window.in_sight:
                    self._notify(wording.preview(update.text, BUBBLE_CHARACTERS))
        if any(isinstance(update, Status | LiveWords | DesktopSettings) for update in updates):
            self._follow_sight()

    def _draw_level(self, updates: list[Update]) -> None:
        self.window.draw(*updates)
        self._setup.draw(updates)

    def _follow_sight(self) -> None:
        self._meter_seen = self.window.in_sight
        self._show_overlay()

    def _show_overlay(self) -> None:
        allowed = self._look.overlay and not (self.window.in_sight or self._quitting)
        if allowed and self.overlay is None and overlay.is_wanted(self._status):
            self.overlay = overlay.Overlay()
        if self.overlay and allowed:
            self.overlay.show_state(self._status, self._words)
        elif self.overlay:
            self.overlay.hide()

    def _notify(self, text: str) -> None:
        if sys.platform != "linux":
            self.tray.say("Saywell", text)
            return
        from saywell.ui.desktop.notifications import Notifier

        self._notifier = self._notifier or Notifier()
        self._notifier.notify(text)
