"""The real xdg-desktop-portal, with a stand-in for the desktop behind it."""

import subprocess

import pytest

from saywell.app.settings.chord import parse_chord
from saywell.resources import APP_ID
from saywell.ui.hotkeys import hold
from saywell.ui.hotkeys.grab import check
from tests.rig import needs
from tests.rig.app import PROGRAM, until
from tests.rig.desktop.bus import Daemon, Service, dbus
from tests.rig.desktop.hotkeys import Grabbed, bindings
from tests.rig.desktop.portal import PATH, PORTAL, Portal

wayland = pytest.importorskip("saywell.ui.hotkeys.wayland")
TALK, STOP = "CTRL+ALT+space", "CTRL+ALT+SHIFT+x"


@pytest.fixture
def on_wayland(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(wayland, "FIRST_RETRY_SECONDS", 0.2)
    monkeypatch.setattr(wayland, "LAST_RETRY_SECONDS", 0.2)
    monkeypatch.setattr(hold, "REPEAT_SECONDS", 3600)
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    monkeypatch.delenv("XDG_CURRENT_DESKTOP", raising=False)
    return lambda bus: monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.address)


@pytest.fixture
def portal(on_wayland):
    with Portal() as portal:
        on_wayland(portal.bus)
        yield portal


def bound(**chords):
    keys = Grabbed(**chords)
    until(lambda: len(keys.names) == len(chords), "the keys")
    return keys


def tap(portal, keys):
    portal.desktop.press(keys)
    portal.desktop.release(keys)


def test_a_hold_is_one_press_and_one_release_however_it_repeats(portal):
    with bound(talk=TALK, stop=STOP) as keys:
        for _ in range(3):
            portal.desktop.press(TALK)
        tap(portal, STOP)
        portal.desktop.release(TALK)
        keys.hears("talk down", "stop down", "stop up", "talk up")
        assert portal.desktop.descriptions == ["Hold to talk", "Stop"]
        assert not keys.troubles


def test_a_release_that_never_came_does_not_cost_the_next_press(portal, monkeypatch):
    monkeypatch.setattr(hold, "REPEAT_SECONDS", 0)
    with bound(stop=STOP) as keys:
        portal.desktop.press(STOP)
        tap(portal, STOP)
        keys.hears("stop down", "stop up", "stop down", "stop up")


def test_on_gnome_a_chord_whose_modifier_goes_up_first_ends_with_its_repeats(portal, monkeypatch):
    with bound(talk=TALK, stop="F9") as keys:
        for chord in 5 * ["F9"] + 5 * [TALK]:
            portal.desktop.press(chord)
        keys.hears("stop down", "talk down", "talk up")
        monkeypatch.setattr(hold, "REPEAT_SECONDS", 0.1)
        portal.desktop.press(TALK)  # too briefly to repeat
        keys.hears("talk down", "talk up")
        portal.desktop.release("F9")
        keys.hears("stop up")


def test_rebinding_releases_a_held_key_and_takes_effect_though_the_desktop_remembers(portal):
    with bound(talk=TALK) as keys:
        portal.desktop.press(TALK)
        keys.hears("talk down")
        keys.close()
        keys.hears("talk up")
    with bound(talk="super+pageup") as keys:
        until(lambda: len(portal.desktop.sessions) == 1, "the end of the old session")
        tap(portal, TALK)
        tap(portal, "LOGO+Prior")
        keys.hears("talk down", "talk up")


def test_the_user_picks_other_keys_in_the_desktops_dialog_and_later_in_its_settings(portal):
    portal.desktop.user_is_away = True
    with Grabbed(talk=TALK, stop=STOP) as keys:
        portal.desktop.answer_dialog(instead={TALK: "Meta+V", STOP: ""})
        assert "has given no keys to Stop" in keys.trouble("stop")
        assert keys.names == {"talk": "Meta+V"}
        portal.desktop.reassign("", "F9")
        tap(portal, "F9")
        keys.hears("stop down", "stop up")
        assert (keys.names, keys.troubles) == ({"talk": "Meta+V", "stop": "F9"}, {})


def test_hyprland_names_no_keys_and_they_work_all_the_same(portal, monkeypatch):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "Hyprland")
    portal.desktop.user_is_away = True
    with Grabbed(talk=TALK, stop=STOP) as keys:
        portal.desktop.answer_dialog(instead={TALK: "", STOP: "F9"})
        until(lambda: keys.names, "the keys")
        assert list(portal.desktop.keys) == ["talk-CTRL+ALT+space", "stop-CTRL+ALT+SHIFT+x"]
        assert not keys.troubles


@pytest.mark.parametrize(("version", "restores", "bindings"), [(1, True, 1), (2, False, 2)])
def test_kde_is_asked_again_at_a_start_only_where_that_opens_no_settings(
    on_wayland, version, restores, bindings
):
    with Portal(desktop="kde") as portal:
        on_wayland(portal.bus)
        portal.desktop.version, portal.desktop.restores = version, restores
        bound(talk=TALK).close()
        with bound(talk=TALK) as keys:
            tap(portal, TALK)
            keys.hears("talk down", "talk up")
        assert portal.desktop.bindings == bindings
        bound(talk="f9").close()
        assert portal.desktop.bindings == bindings + 1


def test_kde_5_is_told_the_keys_as_the_session_opens_but_not_by_the_check(on_wayland):
    with Portal(desktop="kde") as portal:
        on_wayland(portal.bus)
        check(bindings(talk=TALK))
        bound(talk=TALK).close()
        assert ["shortcuts" in options for options in portal.desktop.session_options] == [False, True]


def test_gnome_48_calls_a_good_binding_a_failure(portal):
    portal.desktop.outcome = 32765
    with bound(talk=TALK) as keys:
        assert not keys.troubles


def test_cancelling_the_dialog_is_reported(portal):
    portal.desktop.user_is_away = True
    with Grabbed(talk=TALK) as keys:
        portal.desktop.answer_dialog(accept=False)
        assert "did not grant" in keys.trouble("talk")
        assert "saywell ctl ptt-toggle" in keys.trouble("talk")
        assert len(portal.desktop.sessions) == 1


def test_closing_takes_an_open_dialog_away(portal):
    portal.desktop.user_is_away = True
    with Grabbed(talk=TALK):
        until(lambda: portal.desktop.dialog, "the dialog")
    until(lambda: not portal.desktop.dialog and not portal.desktop.sessions, "the dialog's end")


@pytest.mark.parametrize("mishap", ["the session is closed", "the portal restarts", "the back end restarts"])
def test_a_held_key_is_released_and_the_keys_come_back_when(portal, mishap):
    with bound(talk=TALK) as keys:
        portal.desktop.press(TALK)
        keys.hears("talk down")
        keys.names.clear()
        if mishap == "the session is closed":
            portal.desktop.close_sessions()
        elif mishap == "the portal restarts":
            portal.kill()
            assert keys.trouble("talk")
            portal.start()
        else:
            portal.desktop.die()
            assert keys.trouble("talk")
            portal.start_back_end()
        keys.hears("talk up")
        until(lambda: keys.names, "the keys")
        tap(portal, TALK)
        keys.hears("talk down", "talk up")
        assert not keys.troubles


def test_only_the_portal_can_press_a_key_and_only_ours(portal):
    with bound(talk=TALK, stop=STOP) as keys, Service(portal.bus) as stranger:
        ((session, (talk, _)),) = portal.desktop.sessions.items()
        saywell = ":" + session.split("/")[-2].replace("_", ".")
        shortcuts = "org.freedesktop.portal.GlobalShortcuts"
        stranger.emit(PATH, shortcuts, "Activated", "osta{sv}", session, talk, 0, {}, to=saywell)
        with bound(talk="f9") as other_program:
            tap(portal, "F9")
            other_program.hears("talk down", "talk up")
        tap(portal, STOP)
        keys.hears("stop down", "stop up")


def test_the_check_shows_no_dialog(portal):
    assert list(check(bindings(talk=TALK, stop=TALK, listen=STOP))) == ["stop"]
    assert portal.desktop.descriptions == []


def test_without_a_bus_a_portal_or_its_shortcuts_it_says_what_to_bind(on_wayland):
    found = [check(bindings(talk=TALK))]
    for desktop in (Daemon(), Portal(shortcuts=False)):
        with desktop:
            on_wayland(getattr(desktop, "bus", desktop))
            found.append(check(bindings(talk=TALK)))
    assert found == 3 * [found[0]]
    assert "offers programs no hotkeys" in found[0]["talk"]
    assert "saywell ctl ptt-toggle" in found[0]["talk"]


class PortalWithRegistry(Service):
    """Newer than Debian 12's: it knows a program only by its desktop entry."""

    def __init__(self, bus, data):
        self.calls, self.known = [], []
        self.entry = data / f"applications/{APP_ID}.desktop"
        super().__init__(bus, PORTAL)

    def on_Register(self, call):
        self.calls.append((call.interface, *call.body))
        if not self.entry.exists():
            raise dbus.DBusError("org.freedesktop.portal.Error.Failed", "App info not found")
        self.known.append(call.sender)
        return ("",)

    def on_Get(self, call):
        self.calls.append(call.member)
        return "v", dbus.Variant("u", 2)

    def on_CreateSession(self, call):
        raise dbus.DBusError("org.freedesktop.portal.Error.NotAllowed", "An app id is required")


def test_it_first_says_who_it_is_and_tells_the_user_if_the_portal_does_not_know_it(on_wayland, tmp_path):
    with Daemon() as bus, PortalWithRegistry(bus, tmp_path) as portal:
        on_wayland(bus)
        assert "menu entry" in check(bindings(talk=TALK))["talk"]
    assert portal.calls[0] == ("org.freedesktop.host.portal.Registry", APP_ID, {})
    assert not portal.entry.exists()


def test_a_source_install_adds_the_menu_entry_by_which_the_portal_knows_it(on_wayland, tmp_path):
    with Daemon() as bus, PortalWithRegistry(bus, tmp_path) as portal:
        on_wayland(bus)
        with Grabbed(talk=TALK):
            until(lambda: portal.known, "the registration")
    assert f"\nExec={PROGRAM}\n" in portal.entry.read_text()
    subprocess.run([needs.program("desktop-file-validate", "desktop-file-utils"), portal.entry], check=True)


@pytest.mark.parametrize(
    ("described", "shown"),
    [
        ("Press <Control><Alt>space", "Ctrl+Alt+Space"),
        ("<shift><super>F9 drücken", "Shift+Super+F9"),
        ("Press F9", "F9"),
        ("Strg+Alt+Leertaste", "Strg+Alt+Leertaste"),
    ],
)
def test_the_desktops_words_for_a_chord_are_shown_as_key_caps(described, shown):
    assert wayland.key_caps(described) == shown


def test_a_chord_is_asked_for_by_its_keysym():
    assert wayland.trigger(parse_chord("win+shift+ctrl+`")) == "CTRL+SHIFT+LOGO+grave"
