import contextlib
import signal
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from saywell.ui import theme as themes
from saywell.ui.desktop import Desktop
from saywell.ui.mailbox import Mailbox
from saywell.ui.view import Draft, Level, Origin, Problem, Turn
from tests.rig.display import PATIENCE, Display

# Prints each intent.
PROGRAM = """
import signal
from saywell.ui.desktop import Desktop
from saywell.ui.view import Raise

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
desktop = Desktop(lambda intent: print(intent, flush=True), "ctrl+alt+space", "system")
signal.signal(signal.SIGTERM, lambda *_: desktop.quit())
signal.signal(signal.SIGUSR1, lambda *_: desktop.post(Raise()))
desktop.run()
"""


@pytest.fixture
def desktop(qtbot):
    def make(hotkey="ctrl+alt+space", theme="light"):
        made = Desktop(lambda intent: None, hotkey, theme)
        qtbot.addWidget(made.window)
        return made

    return make


@contextlib.contextmanager
def running(display):
    command, pipe = [sys.executable, "-c", PROGRAM], subprocess.PIPE
    with subprocess.Popen(command, env=display.env(), stdout=pipe, stderr=pipe, text=True) as program:
        try:
            yield program, display.wait_for_window()
            assert (program.wait(PATIENCE), program.stderr.read()) == (0, "")
        finally:
            program.kill()


def test_only_the_latest_of_each_identity_is_drawn_in_the_order_of_first_appearance():
    first, second, grown = (
        Turn(n, Origin.VOICE, "", 0, response=r) for n, r in ((2, ""), (1, ""), (2, "Hi"))
    )
    mailbox, words = Mailbox(), Draft("again")
    woken = [mailbox.put(each) for each in (first, Level(0), second, words, grown, words, Level(1))]
    assert woken == [True] + [False] * 6
    assert mailbox.take() == [grown, Level(1), second, words, words]
    assert mailbox.put(Problem("topic", ""))


def test_updates_and_quit_come_from_any_thread_before_and_during_the_run(desktop):
    made = desktop()
    box = made.window.findChild(QWidget, "input")

    def from_a_thread(call, *arguments):
        thread = threading.Thread(target=call, args=arguments)
        thread.start()
        thread.join()

    from_a_thread(made.post, Draft("before"))
    QTimer.singleShot(0, lambda: from_a_thread(made.post, Draft("during")))
    box.textChanged.connect(lambda: "during" in box.toPlainText() and from_a_thread(made.quit))
    made.run()
    assert box.toPlainText() == "before during"


def test_quitting_before_the_run_never_opens_the_window(desktop):
    made = desktop()
    made.quit()
    made.run()
    assert made.window.windowHandle() is None


@pytest.mark.parametrize(
    ("hotkey", "wayland", "advice"),
    [
        ("f9", "", "needs X11"),
        ("f9", "wayland-test", "saywell ctl ptt-toggle"),
        ("ctrl+nope", "", "unknown key"),
    ],
)
def test_hotkey_trouble_is_shown_in_place(desktop, monkeypatch, hotkey, wayland, advice):
    monkeypatch.setenv("WAYLAND_DISPLAY", wayland)
    made = desktop(hotkey)
    QTimer.singleShot(0, made.window.close)
    made.run()
    assert advice in made.window.findChild(QWidget, "problemText").toPlainText()


def test_the_window_and_its_responses_change_with_the_system(desktop, qapp, qtbot):
    made = desktop(theme="system")
    made.window.show()
    made.window.draw(Turn(1, Origin.TYPED, "Hi", 0, response="Hello"))
    page = made.window.findChild(QWidget, "response")
    for scheme, colors in ((Qt.ColorScheme.Dark, themes.DARK), (Qt.ColorScheme.Light, themes.LIGHT)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        qtbot.waitUntil(lambda: page.toPlainText() == "Hello")
        assert page.document().find("Hello").charFormat().foreground().color().name() == colors.text
        assert made.window.grab().toImage().pixelColor(2, 300).name() == colors.page


@pytest.mark.parametrize("colors", [themes.LIGHT, themes.DARK], ids=["light", "dark"])
def test_all_text_has_the_contrast_that_wcag_aa_asks_for(colors):
    def luminance(name):
        channels = [value / 255 for value in bytes.fromhex(getattr(colors, name)[1:])]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    inks = ("text", "muted", "accent", "link", "ambient", "warning", "danger")
    grounds = ("page", "surface", "sunken", "accent_soft", "ambient_soft", "warning_soft", "danger_soft")
    for pair in [(ink, ground) for ink in inks for ground in grounds] + [("on_accent", "accent")]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_a_real_window_takes_the_hotkey_and_typing_comes_back_when_raised_and_ends_on_a_signal():
    with Display(window_manager=True) as display, running(display) as (program, window):
        display.xdotool("windowactivate", "--sync", window)
        with display.holding("ctrl+alt+space"):
            assert program.stdout.readline() == "TalkKey(down=True)\n"
        assert program.stdout.readline() == "TalkKey(down=False)\n"
        display.type("Hello")
        display.press("Return")
        assert program.stdout.readline() == "Send(text='Hello', voice=False, replacing=False)\n"
        display.xdotool("windowminimize", "--sync", window)
        program.send_signal(signal.SIGUSR1)
        assert display.wait_for_window() == window
        program.terminate()


def test_ctrl_c_in_the_terminal_ends_the_run_cleanly():
    with Display() as display, running(display) as (program, _):
        program.send_signal(signal.SIGINT)
        assert program.wait(PATIENCE) == 0
