"""The real grabs, on a private X server with real key events."""

import contextlib
import threading
import time

import pytest

from saywell.ui.hotkeys.grab import check, grab
from tests.rig import needs
from tests.rig.app import PATIENCE, until
from tests.rig.desktop.display import Display
from tests.rig.desktop.hotkeys import Grabbed, bindings

x11 = pytest.importorskip("saywell.ui.hotkeys.x11")
TALK, STOP = "ctrl+alt+space", "ctrl+alt+x"
US_Y, US_Z, F13 = "29", "52", "191"  # places on the keyboard; xdotool takes a number for one
REPEATING = 0.9  # seconds; X starts to repeat a key after 0.66


@pytest.fixture(scope="module")
def server():
    with Display((320, 240)) as private:
        yield private


@pytest.fixture
def display(server, monkeypatch):
    monkeypatch.setenv("DISPLAY", server.name)
    return server


@pytest.fixture
def layout(display):
    program = needs.program("setxkbmap", "x11-xkb-utils")
    display.press("shift")  # a layout is set for the keyboard that was last used
    yield lambda name: display.run(program, name)
    display.run(program, "us")


def test_each_hotkey_answers_to_its_own_chord_and_to_no_other(display):
    with Grabbed(talk=TALK, listen="ctrl+alt+shift+space", stop="f9", read_full="super+/") as keys:
        display.press("space", "ctrl+space", "ctrl+alt+a", "shift+F9")
        display.press("super+slash", "F9", "ctrl+alt+shift+space", TALK)
        keys.hears("read_full down", "read_full up", "stop down", "stop up")
        keys.hears("listen down", "listen up", "talk down", "talk up")
        assert not keys.troubles


def test_a_repeating_key_is_one_hold_even_when_it_turns_into_another_chord(display):
    with Grabbed(talk=TALK, listen="ctrl+alt+shift+space") as keys:
        with display.holding(TALK), display.holding("shift"):
            keys.hears("talk down")
            time.sleep(REPEATING)
        keys.hears("talk up")


def test_a_double_tap_that_is_read_late_is_still_two_presses(display):
    heard, busy = [], threading.Event()

    def pressed(hotkey, down):
        heard.append(down)
        busy.wait(PATIENCE)

    with contextlib.closing(grab(bindings(talk="f9"), pressed, lambda *_: None, lambda *_: None)):
        display.xdotool("key", "F9", "sleep", 0.05, "keydown", "F9")
        busy.set()
        until(lambda: len(heard) == 3, "the second press")
        display.xdotool("keyup", "F9")
    assert heard == [True, False, True, False]


@pytest.mark.parametrize("locks", [["Num_Lock"], ["Caps_Lock"], ["Num_Lock", "Caps_Lock"]])
def test_lock_keys_make_no_difference(display, locks):
    with Grabbed(talk=TALK) as keys:
        display.press(*locks, TALK, *locks)
        keys.hears("talk down", "talk up")


def test_letting_go_of_the_modifiers_first_ends_the_hold_with_the_key(display):
    with Grabbed(talk=TALK, stop="f9") as keys:
        display.xdotool("keydown", TALK, "keyup", "ctrl", "keyup", "alt", "key", "a", "F9")
        keys.hears("talk down", "stop down", "stop up")
        display.xdotool("keyup", "space")
        keys.hears("talk up")


def test_a_release_that_goes_to_another_window_still_ends_the_hold(display):
    with Grabbed(talk="f8", stop="f9") as keys:
        # X takes the keyboard back with the release of the first key.
        display.xdotool("keydown", "F8", "keydown", "F9", "keyup", "F8", "keyup", "F9")
        keys.hears("talk down", "stop down", "talk up", "stop up")


def test_rebinding_under_a_held_key_releases_it_and_does_not_press_the_new_hotkey(display):
    with Grabbed(talk=TALK) as before, display.holding(TALK):
        before.hears("talk down")
        before.close()
        before.hears("talk up")
        with Grabbed(listen=TALK) as after:
            time.sleep(REPEATING)
            assert not after.troubles


def test_a_chord_that_is_taken_is_reported_until_it_is_free_and_the_others_work(display, monkeypatch):
    monkeypatch.setattr(x11, "RETRY_SECONDS", 0.05)
    with Grabbed(talk=STOP) as other_program, Grabbed(talk=TALK, stop=STOP) as keys:
        assert keys.troubles == {
            "stop": "Ctrl+Alt+X, the hotkey for Stop, is taken by another program. "
            "Choose another in the settings."
        }
        display.press(TALK)
        keys.hears("talk down", "talk up")
        other_program.close()
        keys.recovers()
        display.press(STOP)
        keys.hears("stop down", "stop up")


def test_a_chord_that_is_bound_twice_stays_with_talking(display):
    with Grabbed(stop=TALK, talk="alt+ctrl+space") as keys:
        assert "the hotkey for Stop, is already the one for Hold to talk" in keys.trouble("stop")
        display.press(TALK)
        keys.hears("talk down", "talk up")
    assert not keys.troubles


def test_the_check_names_what_would_not_work_and_keeps_nothing(display):
    with Grabbed(talk=STOP):
        found = check(bindings(talk=TALK, listen=TALK, stop=STOP, read_full="f9"))
    assert list(found) == ["listen", "stop"]
    assert check(bindings(talk=TALK, stop=STOP, read_full="f9")) == {}


def test_a_chord_follows_its_letter_to_another_layout_and_stays_put_where_there_is_none(display, layout):
    with Grabbed(talk="ctrl+alt+z", stop="f9") as keys:
        for name, place, old_place in (("de", US_Y, US_Z), ("ru", US_Y, US_Z), ("us", US_Z, US_Y)):
            layout(name)
            display.press("F9")
            keys.hears("stop down", "stop up")  # so the news of the layout has been read too
            display.press(f"ctrl+alt+{old_place}", f"ctrl+alt+{place}")
            keys.hears("talk down", "talk up")


def test_a_key_that_the_layout_lacks_or_shares_is_reported_until_the_layout_changes(display, layout):
    layout("ru")
    with Grabbed(talk="ctrl+7", stop="ctrl+/", listen="ctrl+l") as keys:
        assert "this keyboard layout lacks" in keys.trouble("listen")
        layout("de")
        assert "already the one for Hold to talk" in keys.trouble("stop")
        layout("us")
        keys.recovers()


def test_a_pedal_that_sends_f13_works_though_the_layout_has_no_such_key(display):
    with Grabbed(talk="f13") as keys:
        display.press(F13)
        keys.hears("talk down", "talk up")


def test_losing_the_display_lets_go_and_says_so(monkeypatch):
    with contextlib.ExitStack() as stack:
        with Display((320, 240)) as doomed:
            monkeypatch.setenv("DISPLAY", doomed.name)
            keys = stack.enter_context(Grabbed(talk="f9"))
            doomed.xdotool("keydown", "F9")
            keys.hears("talk down")
        keys.hears("talk up")
        assert "lost their display" in keys.trouble("talk")


def test_without_a_display_it_says_what_to_bind():
    assert "saywell ctl ptt-toggle" in check(bindings(talk=TALK))["talk"]


def test_a_fault_of_its_own_lets_go_and_says_so(display, monkeypatch):
    with Grabbed(talk="f9") as keys, display.holding("F9"):
        keys.hears("talk down")
        monkeypatch.setattr(x11, "_is_auto_repeat", None)
        keys.hears("talk up")
        assert "The hotkeys failed" in keys.trouble("talk")
