"""The real process in a desktop session: its hotkeys pressed in another window, and its screen locked."""

import pytest

from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import served_by, until
from tests.rig.desktop.hotkeys import Grabbed
from tests.rig.desktop.session import Session

pytest.importorskip("Xlib")

LONG = 30 * "The report covers three regions, and all of them grew. "


def status_becomes(saywell, **expected):
    until(lambda: expected.items() <= saywell.status().items(), f"the status {expected}")


def test_a_locked_screen_closes_the_microphone_until_it_is_unlocked(saywell, room):
    with Session() as session, ScriptedModel([]) as model:
        saywell.env = saywell.env | session.env
        with saywell.running("--headless", "--listen", *served_by(model)):
            status_becomes(saywell, activity="listening", microphone_open=True)
            session.lock()
            status_becomes(saywell, discretion=["locked"], microphone_open=False)
            until(lambda: recorders(room) == 0, "the microphone to close")
            session.sleep_and_wake()
            session.unlock()
            status_becomes(saywell, discretion=[], activity="listening", microphone_open=True)
            until(lambda: recorders(room) == 1, "the microphone to open")


def recorders(room):
    return room.pactl("list", "short", "source-outputs").count("protocol-native") - 1  # less the room's own


def test_the_four_hotkeys_work_and_an_edit_of_the_settings_rebinds_them(saywell, room, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display.name)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    saywell.env = saywell.env | {"DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}
    with ScriptedModel([LONG]) as model, saywell.window(display, *served_by(model)) as window:
        window.send("How did we do?")
        saywell.wait_for("reply")
        display.press("ctrl+alt+shift+f")
        status_becomes(saywell, activity="speaking")
        display.press("ctrl+alt+shift+x")
        status_becomes(saywell, activity="idle")
        for activity in ("listening", "idle"):
            display.press("ctrl+alt+shift+l")
            status_becomes(saywell, activity=activity)
        with display.holding("ctrl+alt+space"):
            status_becomes(saywell, key_down=True)
        status_becomes(saywell, key_down=False)

        with Grabbed(talk="f8"):
            saywell.configure('[hearing]\nhotkey = "f9"\n[voice]\nstop_hotkey = "f8"')
            window.wait_for("problemText", "F8, the hotkey for Stop, is taken by another program")
        with display.holding("F9"):
            status_becomes(saywell, key_down=True)
        status_becomes(saywell, key_down=False)
        with Grabbed(talk="ctrl+alt+space") as old_chord:
            old_chord.recovers()
        until(lambda: not window.widgets("problemText"), "the message to go")
