"""Keys, which live in the environment or the system's keyring and never in a file of Saywell's."""

import itertools
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

from saywell.app.system.errors import SaywellError
from saywell.app.system.network.urls import origin_of

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "Saywell"
LONGEST_KEY = 8192  # characters; signed tokens run to a few thousand
LONGEST_ENTRY = 1200 if sys.platform == "win32" else 100_000  # characters; Windows takes 2,560 bytes

_INSTEAD = "put the key in an environment variable, and name that in api_key_env."
_INSTEAD_OF_SIGN_IN = 'put a token in the server\'s "headers", as ${VARIABLE}.'

_changes = 0

log = logging.getLogger(__name__)


class ServerSection(Protocol):
    """A section of the settings that names a server."""

    @property
    def url(self) -> str | None: ...

    @property
    def api_key_env(self) -> str | None: ...

    @property
    def keyring(self) -> bool: ...


def key_of(server: ServerSection) -> str | None:
    """It blocks while the keyring asks to be unlocked, and raises SaywellError if that cannot be read."""
    if key := in_environment(server):
        return key
    return stored_key(server.url) if server.keyring and server.url else None


def in_environment(server: ServerSection) -> str | None:
    return os.environ.get(server.api_key_env) if server.api_key_env else None


def key_hint(server: ServerSection, section: str) -> str:
    """Where the key belongs, for a message that says to check it."""
    if server.api_key_env and (not server.keyring or in_environment(server)):
        return server.api_key_env
    return f"Settings, under {section}"


def stored_key(url: str) -> str | None:
    origin = origin_of(url)
    with _keyring() as keyring:
        return keyring.get_password(SERVICE, origin)


def store_key(url: str, key: str) -> None:
    global _changes
    origin, key = origin_of(url), key.strip()
    if not (0 < len(key) <= LONGEST_KEY and key.isascii() and key.isprintable()):
        raise SaywellError(
            "That is not a key: it is empty, too long or holds stray characters. Copy it again."
        )
    with _keyring() as keyring:
        keyring.set_password(SERVICE, origin, key)
    _changes += 1


def forget_key(url: str) -> None:
    global _changes
    origin = origin_of(url)
    with _keyring() as keyring:
        if keyring.get_password(SERVICE, origin) is not None:
            keyring.delete_password(SERVICE, origin)
    _changes += 1


def long_secret(name: str) -> str | None:
    with _keyring(_INSTEAD_OF_SIGN_IN) as keyring:
        return "".join(_pieces(keyring, name)) or None


def store_long_secret(name: str, secret: str | None) -> None:
    """In as many entries as it takes, so its readers and writers must take turns. None removes it."""
    pieces = (
        [secret[at : at + LONGEST_ENTRY] for at in range(0, len(secret), LONGEST_ENTRY)] if secret else []
    )
    with _keyring(_INSTEAD_OF_SIGN_IN) as keyring:
        for number in reversed(range(len(pieces), len(list(_pieces(keyring, name))))):
            keyring.delete_password(SERVICE, f"{name}:{number}")
        for number, piece in enumerate(pieces):
            keyring.set_password(SERVICE, f"{name}:{number}", piece)


def _pieces(keyring: "KeyringBackend", name: str) -> Iterator[str]:
    for number in itertools.count():
        if not (piece := keyring.get_password(SERVICE, f"{name}:{number}")):
            return
        yield piece


def revision() -> int:
    """Rises when this process changes a stored key, which the settings file does not show."""
    return _changes


@contextmanager
def _keyring(instead: str = _INSTEAD) -> Iterator["KeyringBackend"]:
    from keyring.errors import InitError, KeyringLocked

    try:
        yield _system_keyring()
    except (KeyringLocked, InitError):
        raise SaywellError(
            f"The system's keyring is locked or not set up. Unlock it and try again, or {instead}"
        ) from None
    except Exception as error:
        # Each system's library has errors of its own, whose words are not ours to show.
        log.warning("The keyring failed: %s", type(error).__name__)
        remedy = "Start one, such as GNOME Keyring or KWallet" if sys.platform == "linux" else "Try again"
        raise SaywellError(f"There is no usable keyring on this system. {remedy}, or {instead}") from None


def _system_keyring() -> "KeyringBackend":
    """Named outright, since the library's own choice may be a plug-in that writes plain text."""
    backend: type[KeyringBackend]
    if sys.platform == "win32":
        from keyring.backends.Windows import WinVaultKeyring as backend
    elif sys.platform == "darwin":
        from keyring.backends.macOS import Keyring as backend
    else:
        from keyring.backends.SecretService import Keyring as backend
    _ = backend.priority  # which raises when the service is not there
    return backend()  # type: ignore[no-untyped-call, unused-ignore]
