"""Against a real private bus, with a stand-in for the desktop's notification service."""

import asyncio
import contextlib
import subprocess

import pytest
from PySide6.QtWidgets import QWidget

from saywell.ui.desktop import Desktop
from saywell.ui.notifications import Notifier
from saywell.ui.view import Alert, Draft
from tests.rig import needs

dbus_fast = pytest.importorskip("dbus_fast")
dbus_aio = pytest.importorskip("dbus_fast.aio")

# With no service folders, so that the bus starts nothing of the user's.
CONFIGURATION = """<busconfig><listen>unix:dir={}</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>"""


@pytest.fixture
def bus(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bus")
    (folder / "bus.conf").write_text(CONFIGURATION.format(folder))
    command = [
        needs.program("dbus-daemon", "dbus-daemon"),
        f"--config-file={folder}/bus.conf",
        "--print-address",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as daemon:
        address = daemon.stdout.readline().strip()
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
        yield address
        daemon.terminate()


@contextlib.asynccontextmanager
async def service(address):
    """Gives a function that answers the next Notify, and returns what it replaces and its body."""
    connection, calls = await dbus_aio.MessageBus(address).connect(), asyncio.Queue()
    connection.add_message_handler(lambda call: call.member == "Notify" and not calls.put_nowait(call))
    await connection.request_name("org.freedesktop.Notifications")

    async def shown():
        call = await asyncio.wait_for(calls.get(), 60)
        assert (call.path, call.signature) == ("/org/freedesktop/Notifications", "susssasa{sv}i")
        await connection.send(dbus_fast.Message.new_method_return(call, "u", [7]))
        return call.body[1], call.body[4]

    yield shown
    connection.disconnect()


async def test_an_alert_is_a_notification_only_while_the_window_is_out_of_sight(bus, qtbot):
    desktop = Desktop(lambda intent: None, "f9", "light")
    qtbot.addWidget(desktop.window)

    def alert(text):
        with qtbot.waitSignal(desktop.window.findChild(QWidget, "input").textChanged):
            desktop.post(Alert(text))
            desktop.post(Draft("drawn"))

    async with service(bus) as shown:
        desktop.window.show()
        alert("Seen in the window")
        desktop.window.showMinimized()
        alert('<a href="x">Done</a> & \x00dusted')
        assert await shown() == (0, '&lt;a href="x"&gt;Done&lt;/a&gt; &amp; dusted')
        desktop.window.hide()
        alert("Hidden")
        assert await shown() == (7, "Hidden")


async def test_a_flood_while_the_service_is_slow_blocks_nobody_and_ends_with_the_latest(bus):
    async with service(bus) as shown:
        notifier = Notifier()
        for number in range(1000):
            notifier.notify(f"Item {number}")
        _, body = await shown()
        assert body == "Item 999" or await shown() == (7, "Item 999")


async def test_a_missing_service_is_logged_without_the_words_and_tried_again(bus, caplog, qtbot):
    notifier = Notifier()
    notifier.notify("Private words")
    qtbot.waitUntil(lambda: "not shown" in caplog.text, timeout=60_000)
    assert "Private" not in caplog.text
    async with service(bus) as shown:
        notifier.notify("Later")
        assert await shown() == (0, "Later")
