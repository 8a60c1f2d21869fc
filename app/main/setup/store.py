"""The settings file as the dialog and the guide edit it: which changes are written, and which are held."""

import asyncio
import logging
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.app.main.agents import AgentConfig, named
from saywell.app.main.settings import Settings, load_settings
from saywell.app.main.setup import snapshot, trial
from saywell.app.main.setup.connections import ProgramConnections
from saywell.app.main.setup.edits import EditedSettings
from saywell.app.main.setup.review import review
from saywell.app.ports.settings_store import Asking, Changes, KeySource, Review, Snapshot
from saywell.app.settings.file import load_text, rewrite
from saywell.app.settings.setting import Key, Option, Setting
from saywell.app.system import keys
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.network.urls import same_origin

if TYPE_CHECKING:
    from saywell.audio.devices.probes import Device

log = logging.getLogger(__name__)


class FileStore:
    terminals = ProgramConnections()

    def __init__(self, path: Path, asking: Asking = Asking.AS_NEEDED) -> None:
        self.path, self._asking = path, asking
        self._held: Changes = ()

    @cached_property
    def declared(self) -> list[tuple[Key, Setting]]:
        return snapshot.declared()

    def read(self) -> Snapshot:
        edited = self._edited(self._held)
        return snapshot.snapshot(
            edited.settings, review(edited, self.path.parent) if self._held else Review()
        )

    def review(self, changes: Changes) -> Review:
        """Raises when they are invalid."""
        return review(self._edited(changes), self.path.parent)

    def write(self, changes: Changes) -> None:
        """All of them or none, onto the file as it is now."""
        servers = load_settings(self.path).servers
        rewrite(self.path, Settings, lambda text: EditedSettings(text, changes).text())
        for key, change in changes:
            if change is None and (removed := servers.get(key)) and removed.keyring and removed.url:
                try:
                    _forget_unused_key(removed.url, load_settings(self.path))
                except SaywellError as error:  # the agent is gone all the same
                    log.warning("A removed agent's key is still stored: %s", error)

    def propose(self, changes: Changes) -> bool:
        if self._held and self._apart_from_held(changes) and self._write_unasked(changes):
            return True
        together = (*self._held, *changes)
        written = self._write_unasked(together)
        self._held = () if written else together
        return written

    def accept(self, seen: Review) -> bool:
        now = self.review(self._held)
        if now.missing or now.cautions != seen.cautions:
            return False
        self.write(self._held)
        self._held = ()
        return True

    def discard(self) -> bool:
        self._held = ()
        return False

    def set_key(self, section: Key, key: str | None) -> bool:
        server = self._edited(self._held).settings.servers.get(section)
        if not (server and server.url):
            raise BadInput("Give the server's address first.")
        change = ((*section, "keyring"), True if key else None)
        if key:
            keys.store_key(server.url, key)
        else:
            _forget_unused_key(server.url, self._edited([*self._held, change]).settings)
        self.propose([change])
        return True  # the file may be as it was, and the app must still read the key anew

    def key_source(self, section: Key) -> KeySource:
        server = self._edited(self._held).settings.servers.get(section)
        if server is None:
            return "none"
        return "environment" if keys.in_environment(server) else "keyring" if keys.key_of(server) else "none"

    def list_names(self, agent: str) -> list[str]:
        return asyncio.run(trial.list_names(self._complete_agent(agent)))

    def test_agent(self, agent: str) -> str:
        return asyncio.run(trial.try_agent(self._complete_agent(agent)))

    def microphones(self) -> list[Option]:
        from saywell.audio.devices.probes import microphones

        return _device_options(microphones())

    def speakers(self) -> list[Option]:
        from saywell.audio.devices.probes import speakers

        return _device_options(speakers())

    def _edited(self, changes: Changes) -> EditedSettings:
        return EditedSettings(load_text(self.path, Settings), changes)

    def _apart_from_held(self, changes: Changes) -> bool:
        """They are in other sections, and name no agent, which could be a held one."""
        held = {_section(key) for key, _ in self._held}
        roles = {key[-1] for key, setting in self.declared if setting.role}
        return not any(_section(key) in held or key[-1] in roles for key, _ in changes)

    def _write_unasked(self, changes: Changes) -> bool:
        found = self.review(changes)
        if self._asking is Asking.NOT_FOR_DOWNLOADS:
            found = replace(found, downloads=())
        if unasked := found == Review() and self._asking is not Asking.ALWAYS:
            self.write(changes)
        return unasked

    def _complete_agent(self, name: str) -> AgentConfig:
        agent = named(self._edited(self._held).settings, name)
        for request in agent.settings.lacking().values():
            raise BadInput(request.replace(".", " first."))
        return agent


def _section(key: Key) -> Key:
    return key[:2] if key[0] == "agents" else key[:1]


def _forget_unused_key(url: str, settings: Settings) -> None:
    if not any(each.keyring and same_origin(url, each.url or "") for each in settings.servers.values()):
        keys.forget_key(url)


def _device_options(devices: "list[Device]") -> list[Option]:
    default = next((f" ({device.label})" for device in devices if device.is_default), "")
    return [("", f"The system's default{default}"), *((device.name, device.label) for device in devices)]
