"""OAuth for an MCP server at an address. The SDK does all of it, and its tokens are kept in the keyring."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
from filelock import FileLock
from mcp.client.oauth import (
    Challenge,
    InMemoryOAuthStore,
    OAuthApp,
    OAuthError,
    PreRegistrationRequiredError,
    StoreKey,
    authorize_in_browser,
)

from saywell.app.system import folders, keys
from saywell.app.system.errors import SaywellError
from saywell.app.system.network.certificates import trusted
from saywell.app.system.network.urls import is_loopback
from saywell.app.system.text import quoted

LOCK_SECONDS = 60.0  # another process may be waiting for the keyring to be unlocked


def http_client(url: httpx2.URL, **options: Any) -> httpx2.AsyncClient:
    """For this machine with a transport of its own, which makes it ignore the environment's proxies."""
    transport = httpx2.AsyncHTTPTransport(verify=trusted()) if is_loopback(url.host) else None
    return httpx2.AsyncClient(transport=transport, verify=trusted(), **options)


class SignIn:
    """One server's. Its `auth` renews the tokens by itself, and only `log_in` opens a browser."""

    def __init__(self, url: httpx2.URL) -> None:
        self._store = _KeyringStore(hashlib.sha256(str(url).encode()).hexdigest()[:32])
        app = OAuthApp("Saywell", store=self._store, http_client_factory=partial(http_client, url))
        self.auth = app.auth(str(url), user_id="local")

    def changed_at(self) -> float:
        """When any process last stored its tokens, or 0."""
        return self._store.marker.stat().st_mtime if self._store.marker.exists() else 0

    def want(self, scopes: Sequence[str]) -> None:
        """A tool lacked these, so the next `log_in` asks for them too."""
        if scopes and self._store.marker.exists():
            self._store.marker.write_text(" ".join(sorted({*self._wanted(), *scopes})), "utf-8")

    async def log_in(self, open_url: Callable[[str], Awaitable[object]]) -> None:
        await asyncio.to_thread(
            keys.long_secret, self._store.name
        )  # a missing keyring shows before the browser
        lacking = {"error": "insufficient_scope", "scope": " ".join(self._wanted())}
        challenge = Challenge(server_url=self.auth.server_url, params=lacking) if lacking["scope"] else None
        try:
            await authorize_in_browser(self.auth, challenge, open_url=open_url)
        except PreRegistrationRequiredError:
            raise SaywellError(
                'That server lets no new program sign in. Put a token of yours in its "headers".'
            ) from None
        except OAuthError as error:
            raise SaywellError(f"The sign-in failed. {explain(error)}") from None

    async def log_out(self) -> bool:
        """Whether the server has revoked the tokens too."""
        try:
            return await self.auth.delete_tokens()
        except OAuthError as error:
            raise SaywellError(explain(error)) from None

    def _wanted(self) -> list[str]:
        return self._store.marker.read_text("utf-8").split() if self._store.marker.exists() else []


def explain(error: OAuthError) -> str:
    cause = error.__cause__  # the keyring's
    return str(cause) if isinstance(cause, SaywellError) else f"{quoted(str(error))}."


class _KeyringStore(InMemoryOAuthStore):
    """Only the tokens outlast the process. They hold the client's registration too."""

    def __init__(self, digest: str) -> None:
        super().__init__()
        self.name = f"mcp:{digest}"
        # Most servers need no sign-in, and must neither need a keyring nor make it ask to be unlocked.
        self.marker: Path = folders.sign_ins_folder() / digest

    async def get(self, key: StoreKey, /) -> str | None:
        return await (asyncio.to_thread(self._read) if key.kind == "tokens" else super().get(key))

    async def compare_and_set(
        self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        if key.kind == "tokens":
            return await asyncio.to_thread(self._replace, expected, value)
        return await super().compare_and_set(key, expected, value, ttl)

    def _read(self) -> str | None:
        if not self.marker.exists():
            return None
        with self._file_lock():
            return keys.long_secret(self.name)

    def _replace(self, expected: str | None, value: str | None) -> bool:
        self.marker.parent.mkdir(mode=0o700, exist_ok=True)
        with self._file_lock():  # a refresh token works once, and `talk` may run beside the app
            if (keys.long_secret(self.name) if self.marker.exists() else None) != expected:
                return False
            keys.store_long_secret(self.name, value)
            if value is None:
                self.marker.unlink(missing_ok=True)
            else:
                self.marker.touch(0o600)
            return True

    def _file_lock(self) -> FileLock:
        return FileLock(self.marker.with_name("lock"), timeout=LOCK_SECONDS, mode=0o600)
