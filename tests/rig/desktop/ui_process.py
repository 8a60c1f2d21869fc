"""The window, tray and overlay in a process of their own, with the test in the app's place."""

import contextlib
import pickle
import select
import signal
import subprocess
import sys
import threading

from tests.rig.desktop.display import PATIENCE

LOGOUT = "logout"


class Remote:
    def __init__(self, process):
        self.process = process

    def post(self, *updates):
        pickle.dump(updates, self.process.stdin)

    def intent(self):
        return pickle.load(self.process.stdout)

    def intents(self):
        """All that come until it has been quiet for a second."""
        found = []
        while select.select([self.process.stdout], [], [], 1)[0]:
            found.append(self.intent())
        return found


@contextlib.contextmanager
def running(env, look, **options):
    """It must end by itself, well and in silence."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, bufsize=0, env=env, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        try:
            remote = Remote(process)
            remote.post(look, options)
            remote.intent()  # it asks for the conversations once it is up
            yield remote
            assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")
        finally:
            process.kill()


def main():
    from PySide6.QtCore import QCoreApplication, QEvent

    from saywell.ui.desktop.desktop import Desktop

    def emit(intent):
        sys.stdout.buffer.write(pickle.dumps(intent))
        sys.stdout.flush()

    def listen():
        while True:
            for update in pickle.load(orders):
                if update == LOGOUT:  # this is how each platform tells Qt
                    QCoreApplication.postEvent(QCoreApplication.instance(), QEvent(QEvent.Type.Quit))
                else:
                    desktop.post(update)

    orders = sys.stdin.buffer.raw  # a buffer that a thread still holds at exit would abort Python
    look, options = pickle.load(orders)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    desktop = Desktop(emit, look, None, **options)
    signal.signal(signal.SIGTERM, lambda *_: desktop.quit())
    desktop.run(threading.Thread(target=listen, daemon=True).start)


if __name__ == "__main__":
    main()
