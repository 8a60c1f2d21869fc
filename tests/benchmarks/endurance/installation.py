"""The real app with its window, in the virtual room, watched through X11, its socket and its journal."""

import json
import os
import select
import sqlite3
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from Xlib import XK, X, display
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from saywell.app.main.control import client
from saywell.app.system.errors import SaywellError
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import PATIENCE, PROGRAM
from tests.rig.desktop.display import Display
from tests.rig.sound.room import Room

SETTINGS = """
narrator = "none"
[agents.front]
url = "{url}"
model = "{model}"
context_tokens = 32000
colleague = "helper"
[agents.helper]
url = "{url}"
model = "{model}"
"""


def soon(find, what, every=0.01):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(every)
    return found


def status():
    with suppress(SaywellError):
        return client.request("status")


class Screen:
    def __init__(self, name):
        self._x = display.Display(name)
        self._x.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
        self._x.sync()
        self._window = None

    def forget(self):
        self._x.sync()
        while self._x.pending_events():
            self._x.next_event()

    def wait_for_window(self):
        self._window = self._next(lambda event: event.type == X.MapNotify and not event.override).window
        self._window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._x.flush()

    def type(self, *keys):
        for code in (self._x.keysym_to_keycode(XK.string_to_keysym(key)) for key in keys):
            xtest.fake_input(self._x, X.KeyPress, code)
            xtest.fake_input(self._x, X.KeyRelease, code)
        self._x.sync()

    def ping(self):
        """Seconds until the window's thread has taken all that was sent to it so far."""
        began, ping = time.monotonic(), self._x.intern_atom("_NET_WM_PING")
        protocols, data = self._x.intern_atom("WM_PROTOCOLS"), (32, [ping, 0, self._window.id, 0, 0])
        self._window.send_event(ClientMessage(window=self._window, client_type=protocols, data=data))
        self._next(lambda event: event.type == X.ClientMessage and event.data[1][0] == ping)
        return time.monotonic() - began

    def _next(self, wanted):
        self._x.flush()
        while True:
            while self._x.pending_events():
                if wanted(event := self._x.next_event()):
                    return event
            assert select.select([self._x], [], [], PATIENCE)[0], "the window did not answer"


class Installation:
    def __init__(self, home, room, env, model):
        self.home, self.room, self.env, self.model = home, room, env, model
        self.journal = home / "journal.sqlite3"
        self.screen = Screen(env["DISPLAY"])
        self.reply = lambda body: "Yes."

    @contextmanager
    def running(self, *command):
        """Killed at the end, with no chance to close."""
        self.screen.forget()
        process = subprocess.Popen(command or [PROGRAM], env=self.env)
        try:
            self.screen.wait_for_window()
            yield process
        finally:
            process.kill()
            process.wait()

    def warm_up(self):
        soon(status, "the app", every=0.05)
        client.request("say", "Hello")
        soon(lambda: self.entries("timing"), "the first answer", every=0.05)
        time.sleep(4)  # Whisper loads

    def entries(self, kind):
        with closing(sqlite3.connect(self.journal)) as db:
            rows = db.execute("SELECT fields FROM entries WHERE kind = ? ORDER BY rowid", (kind,))
            return [json.loads(fields) for (fields,) in rows]


@contextmanager
def installed():
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["SAYWELL_HOME"] = str(home)  # for this process's own requests to the app too
        room = stack.enter_context(Room())
        model = stack.enter_context(ScriptedModel(lambda body: made.reply(body)))
        (home / "settings.toml").write_text(SETTINGS.format(url=model.url, model=model.name))
        made = Installation(home, room, stack.enter_context(Display()).env(room.env), model)
        yield made
