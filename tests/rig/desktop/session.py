"""A desktop session on private buses, whose screen can be locked and whose machine can sleep.

with Session() as desk:
    app = subprocess.Popen([...], env=os.environ | desk.env)
    desk.lock()
    desk.unlock()
    desk.sleep_and_wake()
"""

import contextlib

from tests.rig.desktop.bus import PROPERTIES, Daemon, Service, dbus

_LOGIND, _ROOT = "org.freedesktop.login1", "/org/freedesktop/login1"


class Logind(Service):
    """As for a program that systemd --user started: only "auto" leads it to a session."""

    def __init__(self, daemon):
        self.hints, self.display = {"c1": False, "c2": False}, "c1"
        self.frozen = False
        super().__init__(daemon, _LOGIND)

    def set_locked_hint(self, locked, session="c1"):
        self.hints[session] = locked
        self._changed(f"session/{session}", "Session", LockedHint=dbus.Variant("b", locked))

    def set_display(self, session):
        self.display = session
        self._changed("user/_1000", "User", Display=dbus.Variant("(so)", (session, self._path(session))))

    def unlock_session(self, session="c1"):
        self.emit(self._path(session), f"{_LOGIND}.Session", "Unlock")

    def prepare_for_sleep(self, going):
        self.emit(_ROOT, f"{_LOGIND}.Manager", "PrepareForSleep", "b", going)

    def on_GetSession(self, call):
        if call.body != ["auto"] or not self.display:
            raise dbus.DBusError(f"{_LOGIND}.NoSuchSession", "No such session")
        return "o", self._path(self.display)

    def on_Get(self, call):
        if self.frozen:
            return None
        asked = [call.path, *call.body]
        if asked != [self._path("auto"), f"{_LOGIND}.Session", "LockedHint"] or not self.display:
            raise dbus.DBusError(dbus.ErrorType.UNKNOWN_OBJECT, "Unknown object")
        return "v", dbus.Variant("b", self.hints[self.display])

    def _path(self, session):
        return f"{_ROOT}/session/{session}"

    def _changed(self, path, kind, **values):
        self.emit(
            f"{_ROOT}/{path}", PROPERTIES, "PropertiesChanged", "sa{sv}as", f"{_LOGIND}.{kind}", values, []
        )


class ScreenSaver(Service):
    def __init__(self, daemon, maker, active=False):
        self._name, self._path = f"org.{maker}.ScreenSaver", f"/org/{maker}/ScreenSaver"
        self._active = active
        super().__init__(daemon, self._name)

    def set_active(self, active):
        self._active = active
        self.emit(self._path, self._name, "ActiveChanged", "b", active)

    def on_GetActive(self, call):
        assert (call.path, call.interface) == (self._path, self._name)
        return "b", self._active


class Session:
    """It locks as GNOME does: by its screen saver, and by logind's hint."""

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.system_bus, self.session_bus = stack.enter_context(Daemon()), stack.enter_context(Daemon())
            self.logind = stack.enter_context(Logind(self.system_bus))
            self.saver = stack.enter_context(ScreenSaver(self.session_bus, "gnome"))
            self._stack = stack.pop_all()
        self.env = {
            "DBUS_SYSTEM_BUS_ADDRESS": self.system_bus.address,
            "DBUS_SESSION_BUS_ADDRESS": self.session_bus.address,
        }
        return self

    def __exit__(self, *_):
        self._stack.close()

    def lock(self):
        self.saver.set_active(True)
        self.logind.set_locked_hint(True)

    def unlock(self):
        self.logind.set_locked_hint(False)
        self.saver.set_active(False)

    def sleep_and_wake(self):
        self.logind.prepare_for_sleep(True)
        self.logind.prepare_for_sleep(False)
