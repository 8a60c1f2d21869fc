"""One session with the GlobalShortcuts portal, over one connection to the bus."""

import contextlib
import itertools
import logging
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any

from dbus_fast import BusType, Message, Variant

from saywell.app.system.desktop.dbus import Bus, BusError, BusObject, OwnerChanged, connect
from saywell.app.system.desktop.desktop_entry import add_to_menu
from saywell.resources import APP_ID
from saywell.ui.hotkeys import messages

CLOSE_SECONDS = 0.5  # disconnecting ends the session too, but perhaps after the next one wants its keys

_PORTAL = BusObject(
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.GlobalShortcuts",
)
_REGISTRY = "org.freedesktop.host.portal.Registry"
_REQUEST = "org.freedesktop.portal.Request"
_SESSION = "org.freedesktop.portal.Session"
_BACK_ENDS = "org.freedesktop.impl.portal.desktop"
_KDE = BusObject(f"{_BACK_ENDS}.kde", _PORTAL.path, "org.freedesktop.impl.portal.GlobalShortcuts")
_SESSION_TOKEN = "saywell"  # KDE files the keys under this where the portal knows no application id
_SUCCESS = 0

Shortcuts = dict[str, dict[str, str]]  # the details of each, by its id

log = logging.getLogger(__name__)


class PortalUnavailable(Exception):
    """There is no session now, though there may be later. The message, if any, is for the user."""


class PortalSession:
    def __init__(self, bus: Bus, on_signal: Callable[[Message], None]) -> None:
        self._bus, self._on_signal = bus, on_signal
        self._portal = _PORTAL
        self._handle = ""
        self._wanted: list[Any] = []
        self._is_old_kde = False
        self._tokens = (f"saywell{number}" for number in itertools.count())
        self.refusal = messages.NOT_GRANTED
        """What to tell the user if the desktop says no."""

    async def open(self, shortcuts: Shortcuts) -> None:
        self._wanted = [(name, _variants(details)) for name, details in shortcuts.items()]
        await self._bus.start(_PORTAL.service)
        await self._bus.subscribe_to_owners(_PORTAL.service)
        await self._bus.subscribe_to_owners(_BACK_ENDS)
        if not (owner := await self._bus.owner(_PORTAL.service)):
            raise PortalUnavailable(messages.NO_PORTAL)
        self._portal = replace(_PORTAL, service=owner)
        for interface in (_PORTAL.interface, _REQUEST, _SESSION):
            await self._bus.subscribe(sender=owner, interface=interface)
        await self._register()
        await self._bus.get(self._portal, "version")  # the interface is there only if a back end has it
        with contextlib.suppress(BusError):  # another desktop
            self._is_old_kde = await self._bus.get(_KDE, "version") == 1  # an older portal says 1 for all
        options = _variants({"session_handle_token": _SESSION_TOKEN})
        if self._is_old_kde and self._wanted:
            options["shortcuts"] = Variant("a(sa{sv})", self._wanted)  # KDE 5 takes them only here
        try:
            created = await self._request("CreateSession", "", **options)
        except BusError as cause:
            raise PortalUnavailable(self.refusal) from cause
        if created is None:
            raise PortalUnavailable(self.refusal)
        self._handle = created["session_handle"].value

    async def bind(self) -> list[Any] | None:
        """The shortcuts as bound, or None if they were refused. The desktop may ask the user first."""
        if self._is_old_kde:  # where the last run's keys work again, and binding opens System Settings
            kept = _shortcuts(await self._request("ListShortcuts", "o", self._handle) or {})
            if {name for name, _ in kept} == {name for name, _ in self._wanted}:
                return kept
        bound = await self._request("BindShortcuts", "oa(sa{sv})s", self._handle, self._wanted, "")
        return None if bound is None else _shortcuts(bound)

    async def listen(self) -> None:
        while True:
            await self._next_response()

    async def aclose(self) -> None:
        if self._handle:
            with contextlib.suppress(BusError):
                session = BusObject(self._portal.service, self._handle, _SESSION)
                await self._bus.call(session, "Close", seconds=CLOSE_SECONDS)

    async def _register(self) -> None:
        """Say who is asking. It must be the first call; a portal without the registry finds out by itself."""
        try:
            await self._bus.call(replace(self._portal, interface=_REGISTRY), "Register", "sa{sv}", APP_ID, {})
        except BusError as error:
            if str(error) == "org.freedesktop.portal.Error.Failed":  # it found no desktop entry
                self.refusal = messages.NOT_INSTALLED
                if self._wanted and _added_to_menu():
                    raise PortalUnavailable from error  # a connection can say who it is only once

    async def _request(
        self, method: str, signature: str, *body: object, **options: Variant
    ) -> dict[str, Variant] | None:
        vardict = options | _variants({"handle_token": next(self._tokens)})
        (request,) = await self._bus.call(self._portal, method, signature + "a{sv}", *body, vardict)
        while (response := await self._next_response()).path != request:
            pass
        outcome, results = response.body
        # GNOME 48 leaves the outcome of a good binding unset, so it can be any number.
        return results if outcome == _SUCCESS or _shortcuts(results) else None

    async def _next_response(self) -> Message:
        """Passes on the session's signals meanwhile. Raises PortalUnavailable if the session ends."""
        while True:
            signal = await self._bus.signal()
            if isinstance(signal, OwnerChanged):
                # The portal does not say when a back end has died with our keys, nor which one had them.
                if signal.service == _PORTAL.service or not signal.owner:
                    raise PortalUnavailable(messages.WITHDRAWN)
            elif signal.sender != self._portal.service:
                continue
            elif signal.interface == _REQUEST:
                return signal
            elif signal.interface == _SESSION and signal.path == self._handle:
                raise PortalUnavailable(messages.WITHDRAWN)
            elif signal.interface == _PORTAL.interface and signal.body[0] == self._handle:
                self._on_signal(signal)


@contextlib.asynccontextmanager
async def session(shortcuts: Shortcuts, on_signal: Callable[[Message], None]) -> AsyncIterator[PortalSession]:
    """`on_signal` gets each Activated, Deactivated and ShortcutsChanged of this session.

    With no shortcuts, opening it changes nothing on the desktop.
    """
    try:
        async with (
            connect(BusType.SESSION) as bus,
            contextlib.aclosing(PortalSession(bus, on_signal)) as opened,
        ):
            await opened.open(shortcuts)
            yield opened
    except BusError as cause:
        raise PortalUnavailable(messages.NO_PORTAL) from cause


def _added_to_menu() -> bool:
    try:
        return add_to_menu()
    except OSError as error:
        log.warning("The menu entry could not be written: %s", error.strerror)
        return False


def _shortcuts(results: dict[str, Variant]) -> list[Any]:
    return results["shortcuts"].value if "shortcuts" in results else []


def _variants(texts: dict[str, str]) -> dict[str, Variant]:
    return {key: Variant("s", text) for key, text in texts.items()}
