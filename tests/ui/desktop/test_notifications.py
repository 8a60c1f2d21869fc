"""Against a real private bus, with a stand-in for the desktop's notification service."""

import json
import queue

import pytest
from PySide6.QtWidgets import QWidget

from saywell.app.conversation.tools import ToolAction, ToolCall
from saywell.app.conversation.turns import Approval, Risk
from saywell.app.conversation.updates import Alert, DesktopSettings, Discretion, Draft, Status
from tests.rig.desktop.bus import PATIENCE, Daemon, Service

Notifier = pytest.importorskip("saywell.ui.desktop.bus_notifier").BusNotifier


class Bubbles(Service):
    def __init__(self, bus):
        self._calls = queue.Queue()
        super().__init__(bus, "org.freedesktop.Notifications")

    def on_Notify(self, call):
        self._calls.put(call)

    def on_CloseNotification(self, call):
        self._calls.put(call)
        return ("",)

    def next_call(self, qtbot):
        qtbot.waitUntil(lambda: not self._calls.empty(), timeout=1000 * PATIENCE)
        call = self._calls.get()
        if call.member == "Notify":
            self.reply(call, "u", 7)
            return call.body[1], *call.body[3:5]
        return call.member, *call.body

    def shown(self):
        """Answers the next Notify, and returns what it replaces and its body."""
        call = self._calls.get(timeout=PATIENCE)
        assert (call.path, call.signature) == ("/org/freedesktop/Notifications", "susssasa{sv}i")
        self.reply(call, "u", 7)
        return call.body[1], call.body[4]


@pytest.fixture
def bus(monkeypatch):
    with Daemon() as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.address)
        yield daemon


def test_an_alert_is_a_notification_only_while_the_window_is_out_of_sight(bus, desktop, qtbot):
    desktop = desktop()

    def alert(text):
        with qtbot.waitSignal(desktop.window.findChild(QWidget, "input").textChanged):
            desktop.post(Alert(text))
            desktop.post(Draft(1, "drawn", added="drawn"))

    with Bubbles(bus) as bubbles:
        desktop.window.show()
        alert("Seen in the window")
        desktop.window.showMinimized()
        alert('<a href="x">Done</a> & \x00dusted')
        assert bubbles.shown() == (0, '&lt;a href="x"&gt;Done&lt;/a&gt; &amp; dusted')
        desktop.window.hide()
        alert("Hidden")
        assert bubbles.shown() == (7, "Hidden")


def test_with_no_overlay_a_notification_carries_the_request_until_it_is_answered(bus, desktop, qtbot):
    def asking(command, number=47, **fields):
        call = ToolCall("c", "bash", json.dumps({"command": command}), action=ToolAction.EXECUTE)
        return Status(
            approval=Approval(len(command), call, "Shop", risk=Risk.DESTRUCTIVE, number=number), **fields
        )

    def after(status):
        made.post(status)
        return bubbles.next_call(qtbot)

    made = desktop(DesktopSettings(theme="light", overlay=False))
    with Bubbles(bus) as bubbles:
        body = "$ rm &lt;b&gt;\nCheck it first. It can destroy something."
        assert after(asking("rm <b>")) == (0, "Confirm 47 · Shop wants to run a command", body)
        assert after(asking("rm <b>", 52)) == (7, "Confirm 52 · Shop wants to run a command", body)
        assert after(asking("rm <b>", discretion=frozenset({Discretion.CALL}))) == ("CloseNotification", 7)
        assert after(asking("ls" + "\n" * 9 + "rm x"))[2].startswith("This is not all of it.")
        assert after(Status()) == ("CloseNotification", 7)
        after(asking("rm x"))
        made.window.bring_to_front()
        assert bubbles.next_call(qtbot) == ("CloseNotification", 7)


def test_a_flood_while_the_service_is_slow_blocks_nobody_and_ends_with_the_latest(bus):
    with Bubbles(bus) as bubbles:
        notifier = Notifier()
        for number in range(1000):
            notifier.notify("Saywell", f"Item {number}")
        _, body = bubbles.shown()
        assert body == "Item 999" or bubbles.shown() == (7, "Item 999")


def test_a_missing_service_is_logged_without_the_words_and_tried_again(bus, caplog, qtbot):
    notifier = Notifier()
    notifier.notify("Saywell", "Private words")
    qtbot.waitUntil(lambda: "not shown" in caplog.text, timeout=60_000)
    assert "Private" not in caplog.text
    with Bubbles(bus) as bubbles:
        notifier.notify("Saywell", "Later")
        assert bubbles.shown() == (0, "Later")
