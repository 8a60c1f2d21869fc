"""Desktop notifications over org.freedesktop.Notifications, sent from a thread of their own."""

import asyncio
import html
import logging
import os
import threading

from dbus_fast import BusType, Variant

from saywell.app.system.dbus import BusObject, connect
from saywell.resources import APP_ID

_SERVICE = BusObject(
    "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications"
)
_USUAL_TIME = -1  # how long it stays is the desktop's to say
_log = logging.getLogger(__name__)


class Notifier:
    """Each notification replaces the last, so that a flood is one bubble."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next: str | None = None
        self._sending = False
        self._bubble = 0

    def notify(self, text: str) -> None:
        """Returns at once. Where there is no service, the item is still in the window."""
        if not os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
            return
        with self._lock:
            # Many servers read the body as markup, with links and images.
            self._next = html.escape(text, quote=False)
            if not self._sending:
                self._sending = True
                threading.Thread(target=self._send_all, name="notify", daemon=True).start()

    def _send_all(self) -> None:
        while (body := self._take()) is not None:
            try:
                asyncio.run(self._send(body))
            except Exception as trouble:  # whatever the bus does, later notifications must still be tried
                _log.warning("A desktop notification was not shown: %s", type(trouble).__name__)

    def _take(self) -> str | None:
        with self._lock:
            body, self._next = self._next, None
            self._sending = body is not None
        return body

    async def _send(self, body: str) -> None:
        hints = {"desktop-entry": Variant("s", APP_ID)}
        arguments: tuple[object, ...] = (
            "Saywell",
            self._bubble,
            APP_ID,
            "Saywell",
            body,
            [],
            hints,
            _USUAL_TIME,
        )
        async with connect(BusType.SESSION) as bus:
            await bus.start(_SERVICE.service)
            (self._bubble,) = await bus.call(_SERVICE, "Notify", "susssasa{sv}i", *arguments)
