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
import time

from tests.rig import needs

PATIENCE = 60  # seconds; a busy machine is slow to start a program
_OTHER_DESKTOP = ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP")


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

    def wait_for_window(self, title="Saywell"):
        """The id of the visible window whose title matches."""
        search = ("search", "--onlyvisible", "--name", title)
        return self._until(lambda: self.xdotool(*search, check=False), f"the window {title}").split()[0]

    def focus(self, window):
        self.xdotool("windowfocus", "--sync", window)

    def click(self, x, y):
        self.xdotool("mousemove", x, y, "click", 1)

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
