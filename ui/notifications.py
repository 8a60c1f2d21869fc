"""Desktop notifications over org.freedesktop.Notifications, sent from a thread of their own."""

import asyncio
import html
import logging
import os
import sys
import threading

from saywell.ui.wording import preview

BODY_CHARACTERS = 300  # a bubble shows a few lines; the window has the rest
ANSWER_SECONDS = 5.0  # a frozen service must not keep later notifications back for long

_SERVICE = "org.freedesktop.Notifications"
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
        if sys.platform != "linux" or not (bus := os.environ.get("DBUS_SESSION_BUS_ADDRESS")):
            return
        with self._lock:
            # Many servers read the body as markup, with links and images.
            self._next = html.escape(preview(text, BODY_CHARACTERS), quote=False)
            if not self._sending:
                self._sending = True
                threading.Thread(target=self._send_all, args=(bus,), name="notify", daemon=True).start()

    def _send_all(self, bus: str) -> None:
        while (body := self._take()) is not None:
            try:
                asyncio.run(asyncio.wait_for(self._send(bus, body), ANSWER_SECONDS))
            except Exception as trouble:  # whatever the bus does, later notifications must still be tried
                _log.warning("A desktop notification was not shown: %s", type(trouble).__name__)

    def _take(self) -> str | None:
        with self._lock:
            body, self._next = self._next, None
            self._sending = body is not None
        return body

    async def _send(self, address: str, body: str) -> None:
        from dbus_fast import DBusError, Message, MessageType
        from dbus_fast.aio import MessageBus

        bus = await MessageBus(address).connect()
        try:
            reply = await bus.call(
                Message(
                    destination=_SERVICE,
                    path="/org/freedesktop/Notifications",
                    interface=_SERVICE,
                    member="Notify",
                    signature="susssasa{sv}i",
                    body=["Saywell", self._bubble, "audio-input-microphone", "Saywell", body, [], {}, -1],
                )
            )
        finally:
            bus.disconnect()
            await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
        if reply.message_type is MessageType.ERROR:
            raise DBusError(str(reply.error_name), "")
        self._bubble = reply.body[0]
