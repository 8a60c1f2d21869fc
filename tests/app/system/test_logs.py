import os
import subprocess
import sys

PROGRAM = """
import asyncio, gc, pathlib, sys, threading
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget
from saywell.app.system.logs import start_logging

start_logging(pathlib.Path(sys.argv[1]))

def fail(place):
    try:
        raise type(f"CauseIn{place}", (Exception,), {})(sys.argv[2])
    except Exception as cause:
        raise type(f"ErrorIn{place}", (Exception,), {})(sys.argv[2]) from cause

class Widget(QWidget):
    def timerEvent(self, event):
        self.killTimer(event.timerId())
        fail("Event")

app, widget = QApplication([]), Widget()
widget.startTimer(0)
QTimer.singleShot(0, lambda: fail("Slot"))
QTimer.singleShot(50, app.quit)
app.exec()

thread = threading.Thread(target=fail, args=["Thread"])
thread.start()
thread.join()

type("Finalized", (), {"__del__": lambda self: fail("Finalizer")})()

async def task(place):
    fail(place)

async def main():
    asyncio.get_running_loop().call_soon(fail, "Callback")
    asyncio.create_task(task("Task"))
    async with asyncio.TaskGroup() as group:
        group.create_task(task("Group"))

asyncio.run(main())
"""


def test_an_error_that_no_one_catches_reaches_the_log_with_its_cause_and_without_its_words(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, tmp_path / "log", "xyzzy"],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
    )
    logged = (tmp_path / "log").read_text()
    places = ["Event", "Slot", "Thread", "Finalizer", "Callback", "Task", "Group"]
    assert [
        place for place in places if f"CauseIn{place}" in logged and f"ErrorIn{place}" in logged
    ] == places
    assert (done.returncode, "ErrorInSlot" in done.stderr) == (1, True)
    assert "xyzzy" not in logged + done.stderr
