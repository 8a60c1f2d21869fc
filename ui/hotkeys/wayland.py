"""Hotkeys on Wayland, where the desktop owns the keyboard and Saywell can only ask its portal."""

import asyncio
import logging
import os
import re
import socket
import time
from typing import Any

from dbus_fast import Message

from saywell.app.settings.chord import Chord, Modifier
from saywell.ui.hotkeys import messages, portal
from saywell.ui.hotkeys.hold import Hold
from saywell.ui.hotkeys.reporter import HotkeyReporter
from saywell.ui.hotkeys.thread import KeyThread

FIRST_RETRY_SECONDS = 0.5  # at login, and after a crash, the portal is back in a moment
LAST_RETRY_SECONDS = 300.0  # each try starts the portal, and one that crashes should not be restarted all day

_MODIFIERS = {Modifier.CTRL: "CTRL", Modifier.ALT: "ALT", Modifier.SHIFT: "SHIFT", Modifier.SUPER: "LOGO"}
_GNOME_KEYS = re.compile(r"((?:<\w+>)+)(\w+)")
log = logging.getLogger(__name__)


class WaylandKeys(KeyThread):
    """Unless it `may_ask` the user, it only finds out whether the portal would open a session."""

    def __init__(self, reporter: HotkeyReporter, may_ask: bool) -> None:
        self._may_ask = may_ask
        # Desktops keep the keys of an id that they know and ignore our wish, so a new chord gets a new id.
        self._hotkeys = {f"{hotkey}-{trigger(chord)}": hotkey for hotkey, chord in reporter.bindings.items()}
        self._holds = {hotkey: Hold(reporter, hotkey) for hotkey in reporter.bindings}
        self._closing, self._closer = socket.socketpair()
        super().__init__(reporter)

    def _interrupt(self) -> None:
        self._closer.close()

    def _serve(self) -> None:
        with self._closing:
            self._closing.setblocking(False)
            asyncio.run(self._serve_until_interrupted())

    async def _serve_until_interrupted(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            asking = tasks.create_task(self._keep_asking())
            await asyncio.get_running_loop().sock_recv(self._closing, 1)
            asking.cancel()

    async def _keep_asking(self) -> None:
        pause = FIRST_RETRY_SECONDS
        while True:
            began = time.monotonic()
            try:
                async with portal.session(
                    self._shortcuts() if self._may_ask else {}, self._handle
                ) as session:
                    self._reporter.settled.set()
                    if self._may_ask:
                        await self._bind(session)
                    await session.listen()
            except portal.PortalUnavailable as why:
                log.debug("No session with the portal: %r", why.__cause__)
                self._reporter.trouble_for_all(str(why))
            if time.monotonic() - began > LAST_RETRY_SECONDS:
                pause = FIRST_RETRY_SECONDS
            await asyncio.sleep(pause)
            pause = min(2 * pause, LAST_RETRY_SECONDS)

    def _shortcuts(self) -> portal.Shortcuts:
        chords = self._reporter.bindings
        return {
            name: {"description": messages.PURPOSES[hotkey], "preferred_trigger": trigger(chords[hotkey])}
            for name, hotkey in self._hotkeys.items()
        }

    async def _bind(self, session: portal.PortalSession) -> None:
        bound = await session.bind()
        if bound is None:
            # The user is not asked twice. The session stays, since they can still give it keys on KDE.
            self._reporter.trouble_for_all(session.refusal)
            return
        self._describe(bound)
        for name in self._hotkeys.keys() - {name for name, _ in bound}:
            self._reporter.trouble(self._hotkeys[name], messages.unassigned(self._hotkeys[name]))

    def _handle(self, signal: Message) -> None:
        if signal.member == "ShortcutsChanged":
            self._describe(signal.body[1])
        elif signal.member == "Activated" and (hotkey := self._hotkeys.get(signal.body[1])):
            self._reporter.trouble(hotkey, "")
            self._holds[hotkey].activated()
        elif signal.member == "Deactivated" and (hotkey := self._hotkeys.get(signal.body[1])):
            self._holds[hotkey].released()

    def _describe(self, shortcuts: list[Any]) -> None:
        # Hyprland's keys are in its own configuration, and its portal describes none.
        describes = "Hyprland" not in os.environ.get("XDG_CURRENT_DESKTOP", "")
        for name, details in shortcuts:
            if hotkey := self._hotkeys.get(name):
                keys = details["trigger_description"].value if "trigger_description" in details else ""
                self._reporter.trouble(hotkey, messages.unassigned(hotkey) if describes and not keys else "")
                if keys:
                    self._reporter.name(hotkey, key_caps(keys))
                    self._holds[hotkey].has_modifiers = "+" in key_caps(keys)


def trigger(chord: Chord) -> str:
    """As the XDG shortcuts specification writes it."""
    held = [name for modifier, name in _MODIFIERS.items() if modifier in chord.modifiers]
    return "+".join((*held, chord.keysym))


def key_caps(description: str) -> str:
    """KDE says "Ctrl+Alt+Space", and GNOME says "Press <Control><Alt>space" in the user's language."""
    if found := _GNOME_KEYS.search(description):
        names = [*re.findall(r"\w+", found[1].lower().replace("control", "ctrl")), found[2]]
        return "+".join(name.capitalize() for name in names)
    return description.removeprefix("Press ")
