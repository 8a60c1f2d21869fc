"""Desktop notifications over org.freedesktop.Notifications, sent from a thread of their own."""

import asyncio
import html
import logging
import os
import threading
from queue import SimpleQueue

from dbus_fast import BusType, Variant

from saywell.app.system.dbus import BusObject, connect
from saywell.resources import APP_ID

_SERVICE = BusObject(
    "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications"
)
_USUAL_TIME = -1  # how long it stays is the desktop's to say
log = logging.getLogger(__name__)


class Notifier:
    """Each notification replaces the last, so that a flood shows as one."""

    def __init__(self) -> None:
        self._texts: SimpleQueue[str] = SimpleQueue()
        self._last_id = 0
        threading.Thread(target=self._send_all, name="notify", daemon=True).start()

    def notify(self, text: str) -> None:
        """Returns at once. Where there is no service, the item is still in the window."""
        if os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
            self._texts.put(text)

    def _send_all(self) -> None:
        while True:
            text = self._texts.get()
            if not self._texts.empty():
                continue  # a later one would replace it at once
            try:
                asyncio.run(self._send(text))
            except Exception as error:  # whatever the bus does, later notifications must still be tried
                log.warning("A desktop notification was not shown: %s", type(error).__name__)

    async def _send(self, text: str) -> None:
        body = html.escape(text, quote=False)  # many servers read it as markup, with links and images
        hints = {"desktop-entry": Variant("s", APP_ID)}
        arguments: list[object] = ["Saywell", self._last_id, APP_ID, "Saywell", body, [], hints, _USUAL_TIME]
        async with connect(BusType.SESSION) as bus:
            await bus.start(_SERVICE.service)
            (self._last_id,) = await bus.call(_SERVICE, "Notify", "susssasa{sv}i", *arguments)
