import queue
import signal
from dataclasses import replace

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QWidget

from saywell.app.conversation.intents import Flip, Hotkey, Send, Stop, Switch, TalkKey
from saywell.app.conversation.updates import Activity, DesktopSettings, Discretion, LiveWords, Raise, Status
from saywell.ui.desktop.state_icons import StateIcon, state_icon, status_icon
from saywell.ui.wording import tray_tooltip
from tests.rig.app import until
from tests.rig.desktop.display import PATIENCE, TRAY_ICON, Display
from tests.rig.desktop.ui_process import LOGOUT, running

SETTINGS = DesktopSettings(((Hotkey.TALK, "ctrl+alt+space"), (Hotkey.STOP, "f9")), "light")
HEARING = Status(Activity.HEARING, microphone_open=True, can_stop=True)
STATES = [
    Status(),
    Status(Activity.LISTENING, microphone_open=True, wake_word="<b>computer"),
    HEARING,
    Status(Activity.WORKING),
    Status(Activity.WORKING, microphone_open=True),
    Status(Activity.SPEAKING),
    Status(Activity.ASKING),
    Status(switches=frozenset({Switch.MUTE})),
    Status(discretion=frozenset({Discretion.CALL})),
]


def test_each_state_has_its_own_picture_and_tooltip_and_shows_on_any_panel(qapp):
    pictures = {bytes(status_icon(status).pixmap(16).toImage().constBits()) for status in STATES}
    assert len(pictures) == len({tray_tooltip(status) for status in STATES}) == len(STATES)
    assert {state_icon(status) for status in STATES} == set(StateIcon)
    assert "computer" not in tray_tooltip(STATES[1])
    for sign in StateIcon:
        red, green, blue = (((part + 0.055) / 1.055) ** 2.4 for part in QColor(sign.color).getRgbF()[:3])
        light = 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        assert min(1.05 / light, light / 0.05) >= 3, sign


def test_the_overlay_comes_only_when_it_is_of_use_and_keeps_words_from_a_call(desktop, qtbot):
    made = desktop()

    def after(*updates):
        made.window.setWindowTitle("")  # it comes back once the status is drawn
        for update in updates:
            made.post(update)
        qtbot.waitUntil(lambda: bool(made.window.windowTitle()))
        if not (made.overlay and made.overlay.isVisible()):
            return None
        return [made.overlay.findChild(QWidget, name).text() for name in ("overlayState", "overlayWords")]

    assert after(Status(Activity.LISTENING, microphone_open=True)) is None
    assert after(HEARING, LiveWords("My secret")) == ["Hearing you", "My secret"]
    assert after(replace(HEARING, destination="Shop"))
    for each in (made.overlay, made.window):
        assert "→ Shop" in [label.text() for label in each.findChildren(QLabel)]
    assert after(replace(HEARING, discretion=frozenset({Discretion.CALL}))) == ["Hearing you", ""]
    assert after(replace(HEARING, discretion=frozenset({Discretion.LOCKED}))) is None
    assert after(HEARING, DesktopSettings(theme="light", overlay=False)) is None
    assert after(HEARING, DesktopSettings(theme="light"))
    with qtbot.waitActive(made.window):
        made.window.show()
    assert after(HEARING) is None
    qtbot.addWidget(other := QWidget())
    other.show()
    qtbot.waitUntil(made.overlay.isVisible)
    made.window.activateWindow()
    qtbot.waitUntil(made.overlay.isHidden)
    made.window.showMinimized()
    assert after(HEARING)
    after(Status())
    qtbot.waitUntil(made.overlay.isHidden)


@pytest.fixture(scope="module")
def display():
    with Display(window_manager=True) as display:
        yield display


def test_a_real_window_takes_hotkeys_and_typing_comes_back_when_raised_and_ends_on_ctrl_c(display):
    def press_until_grabbed(intent):
        until(lambda: display.press("F9") or intent in app.intents(), "the hotkey")

    with running(display.env(), SETTINGS) as app:
        window = display.wait_for_window()
        display.xdotool("windowactivate", "--sync", window)
        display.type("Hello")
        display.press("Return")
        assert app.intent() == Send("Hello")
        press_until_grabbed(Stop())
        with display.holding("ctrl+alt+space"):
            assert app.intent() == TalkKey(True)
            app.post(HEARING)
            assert (app.intents(), display.windows("^Overlay")) == ([], [])
        assert app.intent() == TalkKey(False)
        display.xdotool("windowminimize", "--sync", window)
        app.post(DesktopSettings(((Hotkey.LISTEN, "f9"),)), Raise())
        assert display.wait_for_window() == window
        press_until_grabbed(Flip(Switch.LISTEN))
        app.process.send_signal(signal.SIGINT)


def test_the_overlay_leaves_the_keyboard_and_the_mouse_to_the_window_under_it(display):
    with running(display.env(), DesktopSettings(theme="light")) as editor:
        under = display.wait_for_window()
        display.xdotool("windowmove", under, 0, 100, "windowsize", under, 1280, 790)
        with running(display.env(), DesktopSettings(theme="dark")) as app:
            until(lambda: len(display.windows()) == 2, "the second window")
            display.xdotool("windowactivate", "--sync", under)
            app.post(HEARING, LiveWords("Open the report"))
            overlay = display.wait_for_window("^Overlay")
            left, top, width, height = display.place(overlay)
            until(lambda: display.color_at(left + width - 20, top + 8) == "#1e2125", "the overlay on top")
            display.click(left + width // 2, top + height // 2)
            assert f"WINDOW={overlay}" not in display.xdotool("getmouselocation", "--shell")
            assert display.xdotool("getwindowfocus") == under
            display.type("Still here")
            display.press("Return")
            assert editor.intent() == Send("Still here")
            app.process.terminate()
        display.press("ctrl+q")


def test_in_a_real_tray_it_starts_hidden_shows_the_state_hides_on_closing_and_lets_the_user_log_out():
    def wait_for_icon(sign):
        until(lambda: display.color_at(TRAY_ICON[0], 3) == sign.color, f"the icon {sign}")

    with Display(window_manager=True) as display, running(display.env(), SETTINGS, hidden=True) as app:
        display.start_tray()  # as at login, it comes second
        wait_for_icon(StateIcon.IDLE)
        app.post(Status(Activity.ASKING))
        wait_for_icon(StateIcon.ASKING)
        display.click(*TRAY_ICON, button=3)
        until(lambda: display.color_at(TRAY_ICON[0] + 100, TRAY_ICON[1] + 2) == "#ffffff", "the menu")
        display.press("Down", "Down", "Down", "Return")
        assert app.intent() == Flip(Switch.LISTEN)
        display.click(*TRAY_ICON)
        window = display.wait_for_window()
        display.xdotool("windowactivate", "--sync", window)
        display.press("alt+F4")
        until(lambda: window not in display.windows(), "the window to go")
        app.post(Status(), Raise())
        wait_for_icon(StateIcon.IDLE)
        until(lambda: any(display.place(each)[2] > 1000 for each in display.windows()), "the window")
        app.post(LOGOUT)


def test_on_a_desktop_with_status_notifiers_the_icon_is_one_and_says_once_where_the_window_went(display):
    from tests.rig.desktop.bus import Daemon, Service, dbus

    class Panel(Service):
        told = queue.Queue()

        def on_Get(self, call):
            return "v", dbus.Variant("b", True)  # IsStatusNotifierHostRegistered

        def on_RegisterStatusNotifierItem(self, call):
            self.told.put("registered")
            return ("",)

        def on_Notify(self, call):
            self.told.put(call.body[3])
            return "u", 1

    with (
        Daemon() as bus,
        Panel(bus, "org.kde.StatusNotifierWatcher"),
        Panel(bus, "org.freedesktop.Notifications"),
        running(display.env() | {"DBUS_SESSION_BUS_ADDRESS": bus.address}, DesktopSettings()) as app,
    ):
        assert Panel.told.get(timeout=PATIENCE) == "registered"
        for keys in ("ctrl+w", "ctrl+w", "ctrl+q"):
            app.post(Raise())
            display.xdotool("windowactivate", "--sync", display.wait_for_window())
            display.press(keys)
            display.wait_until_gone()
    assert list(Panel.told.queue) == ["Saywell is still running"]
