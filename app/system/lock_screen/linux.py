"""The lock and waking on Linux, by the signals of logind and of the screen savers."""

import asyncio
import contextlib
import logging
import sys
import time
from collections.abc import Callable

from dbus_fast import BusType, Message

from saywell.app.system.desktop.dbus import PROPERTIES, Bus, BusError, BusObject, OwnerChanged, connect
from saywell.app.system.lock_screen import lockers
from saywell.app.system.lock_screen.lock import LockState
from saywell.app.system.lock_screen.polling import poll_sleep

assert sys.platform == "linux"

FIRST_ANSWER_SECONDS = 2.0  # a frozen service must not keep back what the others know

_LOGIND = BusObject("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager")
# "auto" is the caller's session or else the user's graphical one: what systemd --user starts has none.
_OUR_SESSION = BusObject(_LOGIND.service, f"{_LOGIND.path}/session/auto", "org.freedesktop.login1.Session")
_SAVERS = {
    name: BusObject(name, "/" + name.replace(".", "/"), name)
    for name in (f"org.{maker}.ScreenSaver" for maker in ("freedesktop", "gnome", "cinnamon", "mate", "xfce"))
}
_log = logging.getLogger(__name__)


async def follow(locked: Callable[[bool], None], woke: Callable[[], None]) -> None:
    lock, logind_read, savers_read = LockState(locked), asyncio.Event(), asyncio.Event()
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(lockers.follow(lock.locker))
        tasks.create_task(_follow_logind(lock, woke, logind_read))
        tasks.create_task(_follow_savers(lock, savers_read))
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(FIRST_ANSWER_SECONDS):
                await logind_read.wait()
                await savers_read.wait()
        lock.start()


def seconds_slept() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME) - time.clock_gettime(time.CLOCK_MONOTONIC)


async def _follow_logind(lock: LockState, woke: Callable[[], None], read: asyncio.Event) -> None:
    await _listen(BusType.SYSTEM, lambda bus: _Logind(bus, lock, woke), read)
    lock.hint(False)
    await poll_sleep(seconds_slept, woke)


async def _follow_savers(lock: LockState, read: asyncio.Event) -> None:
    await _listen(BusType.SESSION, lambda bus: _Savers(bus, lock), read)
    for name in _SAVERS:
        lock.saver_gone(name)


async def _listen(kind: BusType, make: Callable[[Bus], "_Logind | _Savers"], read: asyncio.Event) -> None:
    """Returns when the bus is lost. `read` is set once the first state is known, or cannot be."""
    try:
        async with connect(kind) as bus:
            listener = make(bus)
            await listener.subscribe()
            read.set()
            while True:
                await listener.handle(await bus.signal())
    except BusError as error:
        _log.info("No word of the lock from the %s bus: %s", kind.name.lower(), error)
    read.set()


class _Logind:
    def __init__(self, bus: Bus, lock: LockState, woke: Callable[[], None]) -> None:
        self._bus, self._lock, self._woke = bus, lock, woke
        self._owner = ""

    async def subscribe(self) -> None:
        await self._bus.subscribe_to_owners(_LOGIND.service)
        for interface in (_LOGIND.interface, _OUR_SESSION.interface):
            await self._bus.subscribe(sender=_LOGIND.service, interface=interface)
        # The user's properties say which session is the graphical one.
        for changed in (_OUR_SESSION.interface, "org.freedesktop.login1.User"):
            await self._bus.subscribe(sender=_LOGIND.service, interface=PROPERTIES, arg0=changed)
        self._owner = await self._bus.owner(_LOGIND.service)
        if not self._owner:
            raise BusError("it is not running")
        await self._read_hint()

    async def handle(self, signal: Message | OwnerChanged) -> None:
        if isinstance(signal, OwnerChanged):
            self._owner = signal.owner if signal.service == _LOGIND.service else self._owner
        elif signal.sender != self._owner:
            return
        elif signal.member == "PrepareForSleep" and not signal.body[0]:
            self._woke()
        elif signal.member == "Unlock" and signal.path == await self._session_path():
            self._lock.distrust_hint()  # `loginctl unlock-session` is the way out of a broken locker
        # Signals never come from "auto", and which session it stands for can change. So ask again.
        await self._read_hint()

    async def _read_hint(self) -> None:
        try:
            # No deadline: logind is slow just after a sleep, and its silence does not mean unlocked.
            self._lock.hint(await self._bus.get(_OUR_SESSION, "LockedHint", seconds=None))
        except BusError:  # there is no session yet, or logind is restarting
            self._lock.hint(False)

    async def _session_path(self) -> str | None:
        try:
            return str((await self._bus.call(_LOGIND, "GetSession", "s", "auto"))[0])
        except BusError:
            return None


class _Savers:
    def __init__(self, bus: Bus, lock: LockState) -> None:
        self._bus, self._lock = bus, lock
        self._owners: dict[str, str] = {}

    async def subscribe(self) -> None:
        for name in _SAVERS:
            await self._bus.subscribe_to_owners(name)
            await self._bus.subscribe(sender=name, interface=name, member="ActiveChanged")
            await self._read_state(name, await self._bus.owner(name))

    async def handle(self, signal: Message | OwnerChanged) -> None:
        if isinstance(signal, OwnerChanged):
            if signal.service in _SAVERS and signal.owner != self._owners[signal.service]:
                self._lock.saver_gone(signal.service)
                await self._read_state(signal.service, signal.owner)
        elif signal.member == "ActiveChanged" and signal.sender == self._owners.get(signal.interface or ""):
            self._lock.saver(str(signal.interface), signal.body == [True])

    async def _read_state(self, name: str, owner: str) -> None:
        self._owners[name] = owner
        if owner:
            with contextlib.suppress(BusError):  # GNOME holds the freedesktop name, and does not answer this
                self._lock.saver(name, await self._bus.call(_SAVERS[name], "GetActive") == [True])
