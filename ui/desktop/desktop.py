"""The window, tray, overlay, hotkeys and notifications, behind the few calls that the app needs."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QMetaObject, Qt, QTimer
from PySide6.QtWidgets import QMessageBox

from saywell.app.conversation.intents import CopyFailed, FindConversations, Intent
from saywell.app.conversation.updates import (
    Alert,
    Copy,
    DesktopSettings,
    Level,
    LiveWords,
    Problem,
    Status,
    Update,
)
from saywell.ui.desktop import clipboard, overlay
from saywell.ui.desktop.application import application, python_signals
from saywell.ui.desktop.global_keys import GlobalKeys
from saywell.ui.desktop.notifications import Notifications
from saywell.ui.desktop.setup_windows import SetupWindows
from saywell.ui.desktop.tray import Tray
from saywell.ui.theme import Theme
from saywell.ui.update_pump import UpdatePump
from saywell.ui.window.actions import MenuAction
from saywell.ui.window.advice import Advice, CopyCommand, DesktopAction, ShowSettings
from saywell.ui.window.saved_state import SavedWindowState
from saywell.ui.window.window import Window

if TYPE_CHECKING:
    from saywell.app.ports.settings_store import OpenStore

FRAME_MS = 33  # updates that come faster than the eye can follow are drawn together
METER_MS = 90  # the level never rests while the microphone is open, so it is drawn less often
UNPAINTED_MS = 2000  # a window that opens behind a lock screen is never painted
TRAY_RETRY_MS = 1000  # at login the panel may come up after Saywell
TRAY_TRIES_HIDDEN = 5  # then a hidden start is minimised, or it could not be found
TRAY_TRIES = 60


def show_fatal(message: str) -> None:
    """Say why Saywell cannot start, where there is no terminal to say it in."""
    _theme = Theme(application(), "system")
    box = QMessageBox(QMessageBox.Icon.Critical, "Saywell", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()


class Desktop:
    """Create and run it on the main thread. `post` and `quit` are safe from any thread at any time."""

    def __init__(
        self,
        emit: Callable[[Intent], None],
        settings: DesktopSettings,
        open_store: "OpenStore",
        *,
        guide: bool = False,
        offers_model: bool = False,
        hidden: bool = False,
        remember_in: Path | None = None,
    ) -> None:
        self._emit, self._settings, self._hidden = emit, settings, hidden
        self._status, self._words = Status(), ""
        self._shown: Callable[[], None] | None = None
        self._started = self._quitting = self._meter_visible = self._window_is_active = False
        self._theme = Theme(application(), settings.theme)
        self._saved = SavedWindowState(remember_in)
        self.window = window = Window(emit, self._saved)
        self.tray = Tray(window.menu_actions, window.projects)
        self.overlay: overlay.Overlay | None = None
        self._notifications = Notifications(self.tray)
        self._keys = GlobalKeys(emit, self.post, window)
        self._setup = SetupWindows(window, open_store, emit)
        self._updates = UpdatePump(self._draw, FRAME_MS, window)
        self._levels = UpdatePump(self._draw, METER_MS, window)
        self._loop = QEventLoop(window)
        self._connect()
        self._draw([settings, self._status])
        self._offers_model = offers_model
        if guide:
            self._saved.told_of_model = True
            self._setup.open_guide()

    def post(self, update: Update) -> None:
        if not isinstance(update, Level):
            self._updates.post(update)
        elif self._meter_visible:
            self._levels.post(update)

    def quit(self) -> None:
        self._quitting = True
        QMetaObject.invokeMethod(self._loop, "quit", Qt.ConnectionType.QueuedConnection)

    def run(self, shown: Callable[[], None]) -> None:
        """Block until the user quits or `quit` is called. `shown` is called once the window is on screen."""
        if self._quitting:
            return
        self._shown = shown
        with python_signals(self.quit):
            self._updates.deliver()
            if not self._hidden:
                self.window.show()
            QTimer.singleShot(0 if self._hidden else UNPAINTED_MS, self.window, self._finish_starting)
            try:
                self._loop.exec()
            finally:
                self._shut_down()

    def _connect(self) -> None:
        window, tray = self.window, self.tray
        window.first_painted.connect(lambda: QTimer.singleShot(0, window, self._finish_starting))
        window.visibility_changed.connect(self._follow_visibility)
        window.visibility_changed.connect(self._offer_model_once)
        application().focusWindowChanged.connect(window.visibility_changed)
        # The window always lets itself be closed, since to refuse would cancel a logout.
        window.closed.connect(lambda: QTimer.singleShot(0, window, self._hide_or_quit))
        window.menu_actions.bind(MenuAction.SETTINGS, self._open_settings)
        window.menu_actions.bind(MenuAction.GUIDE, self._setup.open_guide)
        window.menu_actions.bind(MenuAction.QUIT, self.quit)
        tray.clicked.connect(lambda: window.close() if self._tray_click_hides() else window.bring_to_front())
        tray.show_asked.connect(window.bring_to_front)
        self._keys.renamed.connect(self._show_hotkeys)
        window.banners.advice_taken.connect(self._follow_advice)
        self._setup.advice_taken.connect(self._follow_advice)
        self._setup.recording_changed.connect(self._update_hotkeys)

    def _finish_starting(self) -> None:
        """All that can wait until the user has a window to type in."""
        if self._shown and not (self._started or self._quitting):
            self._started = True
            self._shown()
            self._emit(FindConversations())
            self._update_hotkeys()
            self._look_for_tray(0)
            self._offer_model_once()

    def _offer_model_once(self) -> None:
        if (
            self._offers_model
            and self._started
            and self.window.is_on_screen
            and not self._saved.told_of_model
        ):
            self._saved.told_of_model = True
            self._setup.offer_model()

    def _update_hotkeys(self) -> None:
        self._keys.set_enabled(self._started and not (self._quitting or self._setup.recording_keys))
        self._show_hotkeys()

    def _show_hotkeys(self) -> None:
        self.window.show_hotkeys({} if self._setup.recording_keys else self._keys.names)

    def _look_for_tray(self, tries: int) -> None:
        if self._quitting or self.tray.appear() or tries == TRAY_TRIES:
            return
        if tries == TRAY_TRIES_HIDDEN and self.window.isHidden():
            self.window.showMinimized()
        QTimer.singleShot(TRAY_RETRY_MS, self.window, lambda: self._look_for_tray(tries + 1))

    def _tray_click_hides(self) -> bool:
        return self._window_is_active and self._settings.close_to_tray

    def _hide_or_quit(self) -> None:
        if self._quitting or not (self._settings.close_to_tray and self.tray.appear()):
            self.quit()
            return
        if not self._saved.told_of_tray:
            self._saved.told_of_tray = True
            self.tray.show_message(
                "Saywell is still running", "Your hotkeys still work. To quit, use this icon's menu."
            )
        self._saved.save()

    def _shut_down(self) -> None:
        self._quitting = True
        self._update_hotkeys()
        self._setup.close()
        self.tray.close()
        self.window.close()
        self._saved.save()
        self._show_overlay()
        self._notifications.close()

    def _follow_advice(self, advice: Advice) -> None:
        match advice:
            case ShowSettings(page):
                self._setup.open_settings(page)
            case CopyCommand(command):
                application().clipboard().setText(command)
            case DesktopAction.PICK_PROJECT:
                self.window.projects.pick()
            case DesktopAction.COPY_RESPONSE:
                self.window.menu_actions[MenuAction.COPY].trigger()
            case DesktopAction.GRAB_HOTKEYS:
                self._keys.set_enabled(False)
                self._update_hotkeys()
            case _:
                from saywell.ui.desktop.places import open_place

                self.post(Problem("opening", open_place(advice)))

    def _open_settings(self) -> None:
        if not self.window.is_on_screen:
            self.window.bring_to_front()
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
                    self._settings = update
                    self._theme.choose(update.theme)
                    self._keys.bind(update.hotkeys)
                case Copy():
                    clipboard.copy(update.text, self._copied)
                case Alert() if not self.window.is_on_screen:
                    self._notifications.alert(update.text)
        if any(isinstance(update, Status | LiveWords | DesktopSettings) for update in updates):
            self._follow_visibility()

    def _copied(self, trouble: str) -> None:
        self.post(Problem("clipboard", trouble))
        if trouble:
            self._emit(CopyFailed())

    def _follow_visibility(self) -> None:
        self._meter_visible = self.window.is_on_screen
        # On X11 a held hotkey takes the keyboard from the window, though the user has not left it.
        active = self.window.isActiveWindow() or (self._window_is_active and self._keys.held)
        self._window_is_active = active and self.window.is_on_screen
        self._show_overlay()

    def _show_overlay(self) -> None:
        """Or, where there can be none, a notification of the open request."""
        status, unseen = self._status, not (self._window_is_active or self._quitting)
        allowed = unseen and self._settings.overlay and overlay.is_possible()
        if allowed and self.overlay is None and overlay.is_wanted(status):
            self.overlay = overlay.Overlay()
        if self.overlay and allowed:
            self.overlay.show_state(status, self._words)
        elif self.overlay:
            self.overlay.hide()
        self._notifications.show_request(
            (status.approval or status.question) if unseen and not (allowed or status.discretion) else None
        )
