import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from saywell.app.conversation.intents import FindConversations, Hotkey
from saywell.app.conversation.turns import Origin, Outcome, Turn
from saywell.app.conversation.updates import (
    Activity,
    AgentInfo,
    Clear,
    DesktopSettings,
    Draft,
    Level,
    Problem,
    Status,
)
from saywell.ui import theme as themes
from saywell.ui.desktop.desktop import show_fatal
from saywell.ui.timeline.turn_view import TurnView
from saywell.ui.update_pump import LatestUpdates
from saywell.ui.window.actions import MenuAction
from saywell.ui.window.banners import Banners


def run_until(made, done, shown=lambda: None):
    looking = QTimer(interval=10)
    looking.timeout.connect(lambda: done() and made.quit())
    looking.start()
    made.run(shown)
    looking.stop()


def visible(made, name):
    return [each for each in made.window.findChildren(QWidget, name) if each.isVisible()]


def test_only_the_latest_of_each_identity_is_drawn_in_the_order_of_first_appearance():
    first, second, grown = (
        Turn(n, Origin.VOICE, "", 0, response=r) for n, r in ((2, ""), (1, ""), (2, "Hi"))
    )
    latest, words = LatestUpdates(), Draft(1, "again", added="again")
    woken = [latest.put(each) for each in (first, Level(0), second, words, grown, words, Level(1))]
    assert woken == [True] + [False] * 6
    assert latest.take() == [grown, Level(1), second, words, words]
    assert latest.put(Problem("topic", ""))


def test_updates_and_quit_come_from_any_thread_before_and_during_the_run(desktop):
    made = desktop()
    box = made.window.findChild(QWidget, "input")

    def from_a_thread(call, *arguments):
        thread = threading.Thread(target=call, args=arguments)
        thread.start()
        thread.join()

    from_a_thread(made.post, Draft(1, "before"))
    QTimer.singleShot(0, lambda: from_a_thread(made.post, Draft(1, "before during", added="during")))
    box.textChanged.connect(lambda: "during" in box.toPlainText() and from_a_thread(made.quit))
    made.run(lambda: None)
    assert box.toPlainText() == "before during"


def test_quitting_before_the_run_never_opens_the_window(desktop):
    made = desktop()
    made.quit()
    made.run(lambda: None)
    assert made.window.windowHandle() is None


def test_the_app_is_told_once_that_the_window_is_painted_and_only_then_asked_for_the_list(desktop):
    made, seen = desktop(), []
    made.window.first_painted.connect(lambda: seen.append("painted"))
    run_until(made, lambda: made.intents, shown=lambda: seen.append(list(made.intents)))
    assert (seen, made.intents) == (["painted", []], [FindConversations()])


def test_the_first_paint_waits_for_no_heavy_import():
    program = """
import sys
from saywell.ui.desktop.desktop import Desktop
from saywell.app.conversation.updates import DesktopSettings, Hotkey

desktop = Desktop(lambda intent: None, DesktopSettings(((Hotkey.TALK, "f9"),)), None)
heavy = {*"pydantic markdown_it pygments dbus_fast Xlib saywell.ui.settings saywell.ui.guide".split()}
desktop.run(lambda: print(heavy & {*sys.modules}) or desktop.quit())
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


def test_with_no_tray_closing_quits_and_a_hidden_start_ends_up_minimised(desktop, monkeypatch):
    monkeypatch.setattr("saywell.ui.desktop.desktop.TRAY_RETRY_MS", 1)
    made, at_start = desktop(hidden=True), []
    made.window.visibility_changed.connect(
        lambda: made.window.isVisible() and QTimer.singleShot(0, made.window.close)
    )
    made.run(lambda: at_start.append(made.window.isVisible()))
    assert (at_start, made.window.isMinimized()) == ([False], True)


def test_turns_cost_no_widgets_until_the_window_is_seen(desktop):
    made = desktop()
    made.window.draw(Turn(1, Origin.TYPED, "Gone", 0), Clear(), Turn(1, Origin.TYPED, "Hi", 0))
    assert made.window.findChildren(TurnView) == []
    made.window.bring_to_front()
    assert [words.toPlainText() for words in visible(made, "words")] == ["Hi"]


def test_the_window_opens_as_it_was_left(desktop, tmp_path):
    made = desktop(remember_in=tmp_path / "window.ini")
    made.window.resize(1100, 500)
    made.window.show()
    made.window.menu_actions[MenuAction.LIST].trigger()
    made.window.resize(640, 500)
    run_until(made, lambda: True)
    again = desktop(remember_in=tmp_path / "window.ini")
    again.window.show()
    assert again.window.size() == made.window.size()
    again.window.resize(1100, 500)
    assert visible(again, "conversations") == []


def test_a_hotkey_that_cannot_be_read_is_a_problem_until_it_is_mended(desktop, qtbot):
    made = desktop(DesktopSettings(((Hotkey.TALK, "ctrl+nope"),), "light"))
    made.window.show()
    qtbot.waitUntil(lambda: bool(visible(made, "problem-hotkey talk")))
    assert made.window.findChild(QWidget, "input").placeholderText() == "Type a message"
    made.post(DesktopSettings(((Hotkey.TALK, "f9"),), "light"))
    qtbot.waitUntil(lambda: not visible(made, "problem-hotkey talk"))
    assert made.window.findChild(QWidget, "input").placeholderText() == "Type, or hold F9"


def test_a_desktop_with_no_hotkeys_says_so_once(user):
    user.is_shown(*(Problem(f"hotkey {hotkey}", "There are none here.") for hotkey in Hotkey))
    user.clicks("dismiss")
    assert user.all("problemText") == []


class FakeDialog(QDialog):
    """Stands in for the settings dialog and for the guide."""

    recording_keys = Signal(bool)

    def __init__(self, store, emit, parent=None):
        super().__init__(parent, Qt.WindowType.Dialog if parent else Qt.WindowType.Widget)
        self.setObjectName("fakeDialog")
        self.drawn, self.banners = [], Banners(emit)

    def draw(self, *updates):
        self.drawn += updates


def test_the_settings_learn_what_still_holds_and_the_hotkeys_rest_while_they_record(
    desktop, qtbot, monkeypatch
):
    grabs = []
    monkeypatch.setattr("saywell.ui.settings.dialog.SettingsDialog", FakeDialog)
    monkeypatch.setattr("saywell.ui.hotkeys.grab.grab", lambda *_: grabs.append(Grab()) or grabs[-1])
    Grab = type("Grab", (), {"open": True, "close": lambda self: setattr(self, "open", False)})
    settings, held = DesktopSettings(((Hotkey.TALK, "f9"),), "light"), []
    made = desktop(settings)
    standing = [Status(Activity.WORKING), AgentInfo("Coder"), Problem("voice", "Offline.")]
    for update in (*standing, Problem("microphone", "Silent."), Problem("microphone", "")):
        made.post(update)

    def use_the_dialog():
        made.window.menu_actions[MenuAction.SETTINGS].trigger()
        (dialog,) = visible(made, "fakeDialog")
        held.append(dialog.drawn[:])
        for step in (lambda: None, lambda: dialog.recording_keys.emit(True), dialog.close):
            step()
            held.append(grabs[-1].open)
        return True

    run_until(made, lambda: len(grabs) == 1 and use_the_dialog())
    assert held == [[settings, *standing], True, False, True]
    assert not grabs[-1].open


def test_the_guide_stands_in_the_conversations_place_and_makes_way_for_a_new_turn(
    desktop, qtbot, monkeypatch
):
    monkeypatch.setattr("saywell.ui.guide.guide.Guide", FakeDialog)
    made = desktop(guide=True)
    made.window.show()
    made.window.draw(Turn(1, Origin.TYPED, "Stored", 0, Outcome.ENDED_WELL))
    (guide,) = visible(made, "fakeDialog")
    assert (visible(made, "timeline"), len(visible(made, "input"))) == ([], 1)
    made.window.draw(Turn(2, Origin.TYPED, "New", 0))
    qtbot.waitUntil(lambda: bool(visible(made, "turn-2")))
    assert visible(made, "fakeDialog") == []
    visible(made, "backToGuide")[0].click()
    made.window.draw(Turn(2, Origin.TYPED, "New", 0, response="It goes on"))
    assert visible(made, "fakeDialog") == [guide]
    guide.finished.emit(0)
    assert (len(visible(made, "timeline")), visible(made, "backToGuide")) == (1, [])


def test_a_failed_start_is_told_in_plain_text(theme):
    def read_and_close():
        box = QApplication.activeModalWidget()
        read.extend((box.text(), box.textFormat()))
        box.close()

    read = []
    QTimer.singleShot(0, read_and_close)
    show_fatal("<b>settings.toml")
    assert read == ["<b>settings.toml", Qt.TextFormat.PlainText]


def test_the_window_and_its_responses_change_with_the_system(desktop, qapp, qtbot):
    made = desktop(DesktopSettings())
    made.window.show()
    made.window.draw(Turn(1, Origin.TYPED, "Hi", 0, response="Hello"))
    page = made.window.findChild(QWidget, "response")
    for scheme, colors in ((Qt.ColorScheme.Dark, themes.DARK), (Qt.ColorScheme.Light, themes.LIGHT)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        qtbot.waitUntil(lambda: page.toPlainText() == "Hello")
        assert page.document().find("Hello").charFormat().foreground().color().name() == colors.text
        assert made.window.grab().toImage().pixelColor(2, 2).name() == colors.page
    for choice, colors in (("dark", themes.DARK), ("light", themes.LIGHT)):
        made.post(DesktopSettings(theme=choice))
        qtbot.waitUntil(lambda colors=colors: themes.colors() == colors)


_RESTYLED_AMONG_GARBAGE = """
import gc
from PySide6.QtWidgets import QApplication, QWidget
from saywell.ui.theme import Theme

class Collecting(QWidget):
    def changeEvent(self, event):
        if event.type() == event.Type.StyleChange:
            gc.collect()  # as any allocation may

gc.disable()
theme, alive = Theme(QApplication(), "light"), [Collecting() for _ in range(20)]
dropped = [QWidget() for _ in range(200)]
for widget in alive + dropped:
    widget.ensurePolished()
dropped.append(dropped)
del dropped, widget
theme.choose("dark")
"""


def test_a_change_of_theme_survives_widgets_that_await_the_garbage_collector():
    subprocess.run([sys.executable, "-c", _RESTYLED_AMONG_GARBAGE], check=True)


@pytest.mark.parametrize("colors", [themes.LIGHT, themes.DARK], ids=["light", "dark"])
def test_all_text_has_the_contrast_that_wcag_aa_asks_for(colors):
    def luminance(name):
        channels = [value / 255 for value in bytes.fromhex(getattr(colors, name)[1:])]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    inks = ("text", "muted", "accent", "link", "ambient", "warning", "danger")
    grounds = ("page", "surface", "sunken", "accent_soft", "ambient_soft", "warning_soft", "danger_soft")
    for pair in [(ink, ground) for ink in inks for ground in grounds] + [
        ("on_accent", "accent"),
        ("text", "marker"),
    ]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair
