"""A D-Bus connection as a client needs it: calls with a deadline, signals in order, one kind of error."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from typing import Any

from dbus_fast import BusType, Message, MessageFlag, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

ANSWER_SECONDS = 5.0  # a service that is running answers in milliseconds, unless it is frozen
START_SECONDS = 30.0  # the portal can wait 25 s for a back end of its own

PROPERTIES = "org.freedesktop.DBus.Properties"

_FAILURES = (DBusFastError, OSError, EOFError)  # a timeout is an OSError


class BusError(Exception):
    """The bus or the service is missing, gone or silent, or it refused."""


@dataclass(frozen=True, slots=True)
class BusObject:
    """One interface of an object on the bus."""

    service: str
    path: str
    interface: str


_DAEMON = BusObject("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


@dataclass(frozen=True, slots=True)
class OwnerChanged:
    service: str
    owner: str  # empty when the service has gone


class Bus:
    def __init__(self, connection: MessageBus) -> None:
        self._connection = connection
        self._signals: asyncio.Queue[Message | None] = asyncio.Queue()
        connection.add_message_handler(self._receive)
        self._lost = asyncio.create_task(self._wait_until_lost())

    async def call(
        self,
        remote: BusObject,
        method: str,
        signature: str = "",
        *body: object,
        seconds: float | None = ANSWER_SECONDS,
    ) -> list[Any]:
        """This never starts a service: asking whether a screen saver is active must not bring one up."""
        if not self._connection.connected:
            raise BusError("Disconnected")
        message = Message(
            remote.service,
            remote.path,
            remote.interface,
            method,
            flags=MessageFlag.NO_AUTOSTART,
            signature=signature,
            body=list(body),
        )
        try:
            async with asyncio.timeout(seconds):
                reply = await self._connection.call(message)
        except _FAILURES as cause:
            raise BusError(type(cause).__name__) from cause
        if reply.message_type is MessageType.ERROR:
            raise BusError(reply.error_name)
        return reply.body

    async def get(self, remote: BusObject, name: str, seconds: float | None = ANSWER_SECONDS) -> Any:
        properties = replace(remote, interface=PROPERTIES)
        (variant,) = await self.call(properties, "Get", "ss", remote.interface, name, seconds=seconds)
        return variant.value

    async def start(self, service: str) -> None:
        """Start the service, if it is installed and not yet running."""
        with contextlib.suppress(BusError):
            await self.call(_DAEMON, "StartServiceByName", "su", service, 0, seconds=START_SECONDS)

    async def owner(self, service: str) -> str:
        """The sender that its signals bear, or "" when it is not running. Anyone can send a signal."""
        try:
            return str((await self.call(_DAEMON, "GetNameOwner", "s", service))[0])
        except BusError:
            return ""

    async def subscribe(self, **rule: str) -> None:
        terms = [f"{key}='{value}'" for key, value in {"type": "signal", **rule}.items()]
        await self.call(_DAEMON, "AddMatch", "s", ",".join(terms))

    async def subscribe_to_owners(self, namespace: str) -> None:
        """Hear of the service of this name, and of any below it, as it comes and goes."""
        await self.subscribe(sender=_DAEMON.service, member="NameOwnerChanged", arg0namespace=namespace)

    async def signal(self) -> Message | OwnerChanged:
        message = await self._signals.get()
        if message is None:
            self._signals.put_nowait(None)
            raise BusError("Disconnected")
        if (message.sender, message.member) == (_DAEMON.service, "NameOwnerChanged"):
            return OwnerChanged(message.body[0], message.body[2])
        return message

    async def close(self) -> None:
        self._connection.disconnect()
        await self._lost

    def _receive(self, message: Message) -> None:
        if message.message_type is MessageType.SIGNAL:
            self._signals.put_nowait(message)

    async def _wait_until_lost(self) -> None:
        with contextlib.suppress(*_FAILURES):
            await self._connection.wait_for_disconnect()  # type: ignore[no-untyped-call]
        self._signals.put_nowait(None)


@contextlib.asynccontextmanager
async def connect(kind: BusType) -> AsyncIterator[Bus]:
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            bus = Bus(await MessageBus(bus_type=kind).connect())
    except _FAILURES as cause:
        raise BusError(type(cause).__name__) from cause
    try:
        yield bus
    finally:
        await bus.close()
