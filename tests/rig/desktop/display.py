"""A private X server for tests that need a real window or a real keyboard.

with Display() as display:
    app = subprocess.Popen([...], env=display.env())
    display.wait_for_window("Saywell")
    with display.holding("ctrl+alt+space"):
        ...
    display.screenshot("window.png")
"""

import contextlib
import os
import subprocess
import sys
import time

from tests.rig import needs

PATIENCE = 60  # seconds; a busy machine is slow to start a program
TRAY_HEIGHT = 24
TRAY_ICON = (12, 12)
_OTHER_DESKTOP = ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP")

_EDITOR = """
from PySide6.QtWidgets import QApplication, QPlainTextEdit
application, editor = QApplication(), QPlainTextEdit(windowTitle="Editor")
editor.showMaximized()
application.exec()
"""


class Display:
    """Without a window manager nothing can be minimised, and the keyboard follows `focus`."""

    def __init__(self, size=(1280, 900), window_manager=False):
        self._size, self._window_manager = size, window_manager

    def __enter__(self):
        needs.program("xdotool", "xdotool")
        with contextlib.ExitStack() as self._stack:
            self._start_server()
            if self._window_manager:
                self._start([needs.program("openbox", "openbox"), "--sm-disable"], env=self.env())
                self._until(lambda: self.xdotool("get_num_desktops", check=False), "the window manager")
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def env(self, base=None):
        """`base`, or this process's environment, pointed at this display and away from the user's desktop."""
        kept = {key: value for key, value in (base or os.environ).items() if key not in _OTHER_DESKTOP}
        private = {"DISPLAY": self.name, "QT_QPA_PLATFORM": "xcb", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        return kept | private | {"QT_QPA_PLATFORMTHEME": "generic"}

    def run(self, *command, check=True):
        done = subprocess.run(
            [str(part) for part in command],
            env=self.env(),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=check,
        )
        return done.stdout.strip()

    def xdotool(self, *arguments, check=True):
        return self.run("xdotool", *arguments, check=check)

    def windows(self, title="Saywell"):
        """The ids of the visible windows whose titles match. An icon in the tray is not one of them."""
        found = self.xdotool("search", "--onlyvisible", "--name", title, check=False).split()
        return [window for window in found if self.place(window)[3] > TRAY_HEIGHT]

    def wait_for_window(self, title="Saywell"):
        return self._until(lambda: self.windows(title), f"the window {title}")[0]

    def wait_until_gone(self, title="Saywell"):
        self._until(lambda: not self.windows(title), f"the end of the window {title}")

    def place(self, window):
        """Left, top, width and height; all 0 once it has gone."""
        told = self.xdotool("getwindowgeometry", "--shell", window, check=False)
        fields = dict(line.split("=") for line in told.splitlines())
        return tuple(int(fields.get(name, 0)) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def start_tray(self):
        """A real one, in the top left corner, where its first icon is at TRAY_ICON."""
        options = f"--edge top --align left --widthtype pixel --width 60 --height {TRAY_HEIGHT}"
        self._start([needs.program("trayer", "trayer"), *options.split()], env=self.env())
        self._until(
            lambda: self.xdotool("search", "--onlyvisible", "--class", "trayer", check=False), "the tray"
        )

    def open_editor(self):
        """Another program, maximised and in front. It needs the window manager."""
        self._start([sys.executable, "-c", _EDITOR], env=self.env())
        self.xdotool("windowactivate", "--sync", self.wait_for_window("Editor"))

    def clipboard(self):
        return self.run(needs.program("xclip", "xclip"), "-selection", "clipboard", "-out", check=False)

    def color_at(self, x, y):
        crop = ("-crop", f"1x1+{x}+{y}", "-depth", "8", "-format", "#%[hex:p{0,0}]", "info:")
        return self.run(needs.program("import", "imagemagick"), "-silent", "-window", "root", *crop).lower()[
            :7
        ]

    def focus(self, window):
        self.xdotool("windowfocus", "--sync", window)

    def click(self, x, y, button=1):
        self.xdotool("mousemove", x, y, "click", button)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--", text)

    @contextlib.contextmanager
    def holding(self, chord):
        self.xdotool("keydown", chord)
        try:
            yield
        finally:
            self.xdotool("keyup", chord)

    def screenshot(self, path, window="root"):
        self.run(needs.program("import", "imagemagick"), "-silent", "-window", window, path)
        return path

    def _start_server(self):
        xvfb = needs.program("Xvfb", "xvfb")
        screen = "{}x{}x24".format(*self._size)
        # Xvfb picks a free number, and writes it once it is ready.
        options = ["-displayfd", "1", "-screen", "0", screen, "-dpi", "96", "-nolisten", "tcp", "-noreset"]
        number = self._start([xvfb, *options], stdout=subprocess.PIPE).stdout.readline().strip()
        assert number, "Xvfb did not start"
        self.name = f":{int(number)}"

    def _start(self, command, stdout=subprocess.DEVNULL, **options):
        process = subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL, **options)
        self._stack.enter_context(process)
        self._stack.callback(process.terminate)
        return process

    def _until(self, look, what):
        deadline = time.monotonic() + PATIENCE
        while not (found := look()):
            assert time.monotonic() < deadline, f"{what} did not appear"
            time.sleep(0.05)
        return found
