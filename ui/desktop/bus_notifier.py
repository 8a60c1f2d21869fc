"""Desktop notifications over org.freedesktop.Notifications, sent from a thread of their own."""

import asyncio
import html
import logging
import os
import threading
from contextlib import AsyncExitStack
from queue import SimpleQueue

from dbus_fast import BusType, Variant

from saywell.app.system.desktop.dbus import Bus, BusObject, connect
from saywell.resources import APP_ID

_SERVICE = BusObject(
    "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications"
)
_USUAL_TIME = -1  # how long it stays is the desktop's to say
_UNTIL_WITHDRAWN = 0
_CRITICAL = 2  # shown over a full screen, and until it is withdrawn
_CLOSING_SECONDS = 1.0
log = logging.getLogger(__name__)


class BusNotifier:
    """Each notification replaces the last, so that a flood shows as one. No method blocks but `close`."""

    def __init__(self, *, urgent: bool = False) -> None:
        self._urgent = urgent
        self._wanted: SimpleQueue[tuple[str, str] | None] = SimpleQueue()  # None is no notification
        self._last_id = 0
        self._closing = False
        # It stays open, since GNOME removes the notifications of a sender that leaves the bus.
        self._connection = AsyncExitStack()
        self._bus: Bus | None = None
        self._thread = threading.Thread(target=self._send_all, name="notify", daemon=True)
        self._thread.start()

    def notify(self, heading: str, body: str) -> None:
        """Where there is no service, it is still in the window."""
        if os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
            self._wanted.put((heading, body))

    def withdraw(self) -> None:
        self._wanted.put(None)

    def close(self) -> None:
        self._closing = True
        self.withdraw()
        self._thread.join(_CLOSING_SECONDS)

    def _send_all(self) -> None:
        with asyncio.Runner() as runner:
            while True:
                wanted = self._wanted.get()
                if not self._wanted.empty():
                    continue  # a later one would replace it at once
                try:
                    runner.run(self._send(wanted))
                except Exception as error:  # whatever the bus does, later notifications must still be tried
                    log.warning("A desktop notification was not shown or withdrawn: %s", type(error).__name__)
                    runner.run(self._disconnect())
                if self._closing and wanted is None:
                    runner.run(self._disconnect())
                    return

    async def _send(self, wanted: tuple[str, str] | None) -> None:
        if not (wanted or self._last_id):
            return
        bus = self._bus = self._bus or await self._connection.enter_async_context(connect(BusType.SESSION))
        if wanted is None:
            shown, self._last_id = self._last_id, 0
            await bus.call(_SERVICE, "CloseNotification", "u", shown)
            return
        heading, body = wanted
        body = html.escape(body, quote=False)  # many servers read it as markup, with links and images
        hints = {"desktop-entry": Variant("s", APP_ID)}
        if self._urgent:  # a request is of no use in the desktop's history
            hints |= {"urgency": Variant("y", _CRITICAL), "transient": Variant("b", True)}
        time = _UNTIL_WITHDRAWN if self._urgent else _USUAL_TIME
        arguments: list[object] = ["Saywell", self._last_id, APP_ID, heading, body, [], hints, time]
        await bus.start(_SERVICE.service)
        (self._last_id,) = await bus.call(_SERVICE, "Notify", "susssasa{sv}i", *arguments)

    async def _disconnect(self) -> None:
        self._bus = None
        await self._connection.aclose()
