"""The real grab, on a private X server with real key events."""

import contextlib
import queue
import time

import pytest

from saywell.agent.errors import SaywellError
from saywell.ui.hotkeys.chord import parse_chord
from tests.rig.display import PATIENCE, Display

x11 = pytest.importorskip("saywell.ui.hotkeys.x11")
CHORD = "ctrl+alt+space"


@pytest.fixture(scope="module")
def display():
    with Display((320, 240)) as private:
        yield private


@contextlib.contextmanager
def grabbed(display, chord=CHORD):
    """Gives a function that waits for so many events. No others may have come by the end."""
    events = queue.Queue()
    with contextlib.closing(x11.X11Hotkey(parse_chord(chord), events.put, events.put, display.name)):
        yield lambda count: [events.get(timeout=PATIENCE) for _ in range(count)]
    assert events.empty()


def test_a_repeating_key_is_one_utterance(display):
    with grabbed(display) as heard:
        with display.holding(CHORD):
            assert heard(1) == [True]
            time.sleep(1.2)  # X starts to repeat after 0.66 s
        assert heard(1) == [False]


def test_each_quick_tap_counts_and_other_chords_do_not(display):
    with grabbed(display) as heard:
        display.press("space", "ctrl+space", "ctrl+alt+shift+space", "ctrl+alt+a")
        for _ in range(3):
            display.press(CHORD)
            assert heard(2) == [True, False]


@pytest.mark.parametrize("locks", [["Num_Lock"], ["Caps_Lock"], ["Num_Lock", "Caps_Lock"]])
def test_lock_keys_make_no_difference(display, locks):
    with grabbed(display) as heard:
        display.press(*locks, CHORD, *locks)
        assert heard(2) == [True, False]


def test_letting_go_of_the_modifiers_first_ends_the_hold_with_the_key(display):
    with grabbed(display) as heard:
        display.xdotool("keydown", CHORD, "keyup", "ctrl", "keyup", "alt", "key", "a")
        assert heard(1) == [True]
        display.xdotool("keyup", "space")
        assert heard(1) == [False]


def test_a_release_that_never_arrives_still_ends_the_hold(display, monkeypatch):
    handle = x11.X11Hotkey._handle
    monkeypatch.setattr(
        x11.X11Hotkey, "_handle", lambda self, event: event.type == x11.X.KeyRelease or handle(self, event)
    )
    with grabbed(display) as heard:
        display.press(CHORD)
        assert heard(2) == [True, False]


def test_a_chord_that_is_taken_is_reported_and_is_free_again_after_closing(display):
    with grabbed(display), pytest.raises(SaywellError, match="Another program has taken"), grabbed(display):
        pass
    with grabbed(display) as heard:
        display.press(CHORD)
        assert heard(2) == [True, False]


def test_losing_the_display_lets_go_and_says_so():
    with contextlib.ExitStack() as stack:
        with Display((320, 240)) as doomed:
            heard = stack.enter_context(grabbed(doomed, "f9"))
            doomed.xdotool("keydown", "F9")
            assert heard(1) == [True]
        events = heard(2)
    assert False in events
    assert any("lost its display" in str(event) for event in events)
