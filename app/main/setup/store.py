"""The settings file, as the dialog and the guide see it.

It is made before the first paint, so each method imports what it needs.
"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.app.ports.settings_store import Changes, Key, KeySource, Option, Review, Snapshot
from saywell.app.system import keys
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.network.urls import same_origin

if TYPE_CHECKING:
    from saywell.app.main.agents import AgentConfig
    from saywell.app.settings.schema import Settings
    from saywell.audio.devices.probes import Device


class FileStore:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self, held: Changes) -> Snapshot:
        from saywell.app.main.setup.snapshot import snapshot

        return snapshot(self._text(held))

    def review(self, changes: Changes) -> Review:
        from saywell.app.main.setup.review import review

        return review(self._text(()), changes, self.path.parent)

    def write(self, changes: Changes) -> None:
        from saywell.app.main.setup.edits import edited
        from saywell.app.settings.file import rewrite

        agents = self._settings(()).agents
        rewrite(self.path, lambda text: edited(text, changes))
        for key, change in changes:
            removed = agents.get(key[-1]) if key[:-1] == ("agents",) and change is None else None
            if removed and removed.keyring:
                with suppress(SaywellError):  # the agent is gone all the same
                    self._forget(removed.url, self._settings(()))

    def microphones(self) -> tuple[Option, ...]:
        from saywell.audio.devices.probes import microphones

        return _options(microphones())

    def speakers(self) -> tuple[Option, ...]:
        from saywell.audio.devices.probes import speakers

        return _options(speakers())

    def key_source(self, section: Key, held: Changes) -> KeySource:
        server = keys.servers(self._settings(held)).get(section)
        if server is None:
            return "none"
        return "environment" if keys.in_environment(server) else "keyring" if keys.key_of(server) else "none"

    def save_key(self, section: Key, held: Changes, key: str) -> None:
        keys.store_key(self._address(section, held), key)

    def forget_key(self, section: Key, held: Changes) -> None:
        self._forget(self._address(section, held), self._settings([*held, ((*section, "keyring"), None)]))

    def list_models(self, agent: str, held: Changes) -> tuple[str, ...]:
        import asyncio

        from saywell.app.main.setup.trial import list_models

        return tuple(asyncio.run(list_models(self._choice(agent, held))))

    def test_agent(self, agent: str, held: Changes) -> str:
        import asyncio

        from saywell.app.main.setup.trial import try_agent

        return asyncio.run(try_agent(self._choice(agent, held), self._settings(held).builtin.model))

    def starts_at_login(self) -> bool:
        from saywell.app.system import autostart

        return autostart.is_enabled()

    def start_at_login(self, on: bool) -> None:
        from saywell.app.system import autostart

        autostart.set_enabled(on)

    def _text(self, held: Changes) -> str:
        from saywell.app.main.setup.edits import edited
        from saywell.app.settings.file import load_text

        return edited(load_text(self.path), held)

    def _settings(self, held: Changes) -> "Settings":
        from saywell.app.main.setup.review import settings_in

        return settings_in(self._text(held))

    def _choice(self, agent: str, held: Changes) -> "AgentConfig":
        from saywell.app.main.agents import named
        from saywell.app.main.setup.review import check_complete

        check_complete(self._text(held), ("agents", agent))
        return named(self._settings(held), agent)

    def _address(self, section: Key, held: Changes) -> str:
        from saywell.app.main.setup.review import check_complete

        check_complete(self._text(held), section)
        server = keys.servers(self._settings(held)).get(section)
        if not (server and server.url):
            raise BadInput("Give the server's address first.")
        return server.url

    def _forget(self, url: str, settings: "Settings") -> None:
        users = [server.url for server in keys.servers(settings).values() if server.keyring and server.url]
        if not any(same_origin(url, other) for other in users):
            keys.forget_key(url)


def _options(devices: "list[Device]") -> tuple[Option, ...]:
    default = next((f" ({device.label})" for device in devices if device.is_default), "")
    return (("", f"The system's default{default}"), *((device.name, device.label) for device in devices))
