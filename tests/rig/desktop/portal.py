"""The real xdg-desktop-portal on a private bus, in front of a stand-in for the desktop's back end."""

import contextlib
import os
import subprocess

from tests.rig import needs
from tests.rig.app import until
from tests.rig.desktop.bus import Daemon, Service, dbus

PORTAL = "org.freedesktop.portal.Desktop"
PATH = "/org/freedesktop/portal/desktop"
_SHORTCUTS = "org.freedesktop.impl.portal.GlobalShortcuts"


class BackEnd(Service):
    """Like GNOME's and KDE's, it asks only about ids that are new to it, and keeps the keys of the rest."""

    def __init__(self, daemon, name):
        self.version, self.outcome, self.bindings = 1, 0, 0
        self.keys = {}  # by id
        self.sessions = {}  # the ids of each
        self.dialog, self.descriptions = None, []
        self.user_is_away = False
        self.session_options = []
        self.restores = False  # the last session's keys work in a new one, as on KDE before 6.7.4
        super().__init__(daemon, name)

    def answer_dialog(self, accept=True, instead=None):
        """`instead` has other keys for some that were asked for; "" leaves one without."""
        call, self.dialog = until(lambda: self.dialog, "the dialog"), None
        self.reply(call, *(self._bind(call, instead or {}) if accept else ("ua{sv}", 1, {})))

    def press(self, keys):
        self._signal("Activated", keys)

    def release(self, keys):
        self._signal("Deactivated", keys)

    def reassign(self, keys, new):
        """As in the desktop's own keyboard settings."""
        self.keys = {name: new if old == keys else old for name, old in self.keys.items()}
        for session in list(self.sessions):
            self.emit(PATH, _SHORTCUTS, "ShortcutsChanged", "oa(sa{sv})", session, self._described(session))

    def close_sessions(self):
        for session in list(self.sessions):
            del self.sessions[session]
            self.emit(session, "org.freedesktop.impl.portal.Session", "Closed")

    def on_GetAll(self, call):
        return "a{sv}", {"version": dbus.Variant("u", 1)}

    def on_Get(self, call):
        return "v", dbus.Variant("u", self.version)

    def on_ListShortcuts(self, call):
        return "ua{sv}", 0, {"shortcuts": dbus.Variant("a(sa{sv})", self._described(call.body[1], self.keys))}

    def on_CreateSession(self, call):
        self.session_options.append(call.body[3])
        self.sessions[call.body[1]] = list(self.keys) if self.restores else []
        # Version 1.16 of the portal logs failed assertions without this result.
        return "ua{sv}", 0, {"shortcuts": dbus.Variant("a(sa{sv})", [])}

    def on_BindShortcuts(self, call):
        self.bindings += 1
        self.descriptions = [details["description"].value for _, details in call.body[2]]
        if self.user_is_away and any(name not in self.keys for name, _ in call.body[2]):
            self.dialog = call
            return None
        return self._bind(call, {})

    def on_Close(self, call):
        self.sessions.pop(call.path, None)
        if self.dialog and call.path in self.dialog.body[:2]:
            self.dialog = None
        return ("",)

    def _bind(self, call, instead):
        _, session, shortcuts, *_ = call.body
        for name, details in shortcuts:
            wish = details["preferred_trigger"].value
            self.keys.setdefault(name, instead.get(wish, wish))
        self.sessions[session] = [name for name, _ in shortcuts]
        return "ua{sv}", self.outcome, {"shortcuts": dbus.Variant("a(sa{sv})", self._described(session))}

    def _described(self, session, names=None):
        names = names or self.sessions[session]
        return [(name, {"trigger_description": dbus.Variant("s", self.keys[name])}) for name in names]

    def _signal(self, member, keys):
        for session, names in list(self.sessions.items()):
            for name in names:
                if self.keys[name] == keys:
                    self.emit(PATH, _SHORTCUTS, member, "osta{sv}", session, name, 0, {})


class Portal:
    def __init__(self, shortcuts=True, desktop="standin"):
        self._shortcuts, self._back_end = shortcuts, f"org.freedesktop.impl.portal.desktop.{desktop}"

    def __enter__(self):
        self._program = needs.file("/usr/libexec/xdg-desktop-portal", "xdg-desktop-portal")
        with contextlib.ExitStack() as self._stack:
            self.bus = self._stack.enter_context(Daemon())
            self.env = {"DBUS_SESSION_BUS_ADDRESS": self.bus.address, "WAYLAND_DISPLAY": "none"}
            if self._shortcuts:
                (self.bus.folder / "standin.portal").write_text(
                    f"[portal]\nDBusName={self._back_end}\nInterfaces={_SHORTCUTS};\nUseIn=standin\n"
                )
            self.start_back_end()
            self.start()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start_back_end(self):
        self.desktop = self._stack.enter_context(BackEnd(self.bus, self._back_end))

    def start(self):
        folder = str(self.bus.folder)
        env = dict.fromkeys(
            ("HOME", "XDG_RUNTIME_DIR", "XDG_DATA_DIRS", "XDG_DESKTOP_PORTAL_DIR"), folder
        ) | {
            "PATH": os.environ["PATH"],
            "XDG_CURRENT_DESKTOP": "standin",
            "DBUS_SESSION_BUS_ADDRESS": self.bus.address,
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "GIO_USE_NETWORK_MONITOR": "base",
            "GIO_USE_PROXY_RESOLVER": "dummy",  # GNOME's aborts when it finds no schemas
            "GSETTINGS_BACKEND": "memory",
        }
        self._process = self._stack.enter_context(subprocess.Popen([self._program], env=env))
        self._stack.callback(self._process.kill)
        until(lambda: self._is_running() or self._process.poll() is not None, "the portal")
        assert self._process.poll() is None, "the portal did not start"

    def kill(self):
        self._process.kill()
        self._process.wait()
        self.desktop.sessions.clear()
        until(lambda: not self._is_running(), "the portal's end")

    def _is_running(self):
        return self.desktop.ask_the_daemon("NameHasOwner", "s", PORTAL)
