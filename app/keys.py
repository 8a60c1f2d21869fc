"""Keys, which live in the environment or the system's keyring and never in a file of Saywell's."""

import os
from typing import Protocol


class Server(Protocol):
    """A section of the settings that names a server."""

    @property
    def url(self) -> str | None: ...

    @property
    def api_key_env(self) -> str | None: ...

    @property
    def keyring(self) -> bool: ...


def key_of(server: Server) -> str | None:
    return os.environ.get(server.api_key_env) if server.api_key_env else None
