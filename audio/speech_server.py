"""A speech server that the user has named: its address, its key, and its failures in words."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import TypeVar

import httpx

from saywell.app.ports.audio import AudioError
from saywell.app.system.connections import (
    REMOTE_IDLE_SECONDS,
    UNUSABLE_ENVIRONMENT,
    authorities,
    check_key,
    http_url,
)
from saywell.app.system.loopback import is_loopback
from saywell.app.system.text import error_message, quoted

KEY_HINT = "OPENAI_API_KEY"
CONNECT_SECONDS = 4.0  # the user is waiting, and a server that takes longer is not there

DROPPED = (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError)
"""How a kept connection fails when the server has just closed it."""

Client = TypeVar("Client", httpx.Client, httpx.AsyncClient)


@dataclass(frozen=True, slots=True)
class Server:
    kind: str
    """What messages call it, such as "speech server"."""
    base_url: str = field(repr=False)
    api_key: str | None = field(repr=False)
    key_hint: str

    @property
    def url(self) -> httpx.URL:
        return http_url(self.base_url, self.kind, "http://localhost:8000/v1", AudioError)

    @property
    def is_local(self) -> bool:
        return is_loopback(self.url.host)

    @property
    def headers(self) -> dict[str, str]:
        self.check()
        # A password in the address takes the same header.
        return {"authorization": f"Bearer {self._key}"} if self._key and not self.url.userinfo else {}

    def check(self) -> None:
        """Raises when the address or the key cannot be right."""
        if self.url:
            check_key(self._key, self.key_hint, AudioError)

    def route(self, path: str) -> httpx.URL:
        """People paste the whole address as often as its base."""
        return self.url.copy_with(path=self.url.path.rstrip("/").removesuffix(path) + path)

    def destination(self, what: str) -> str:
        """Where `what` goes, for the window. Empty when it does not leave this machine."""
        with suppress(AudioError):  # nothing is sent to an address that is not valid
            if not self.is_local:
                manner = ", unencrypted" if self.url.scheme == "http" else ""
                return f"{what} is sent to {self.url.host}{manner}."
        return ""

    def client(self, make: Callable[..., Client], seconds: float | None) -> Client:
        """It follows no redirect, so nothing goes anywhere but to the destination."""
        try:
            return make(
                headers=self.headers,
                timeout=httpx.Timeout(seconds, connect=CONNECT_SECONDS),
                limits=httpx.Limits(keepalive_expiry=REMOTE_IDLE_SECONDS),
                verify=authorities(),
                trust_env=not self.is_local,
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            raise AudioError(UNUSABLE_ENVIRONMENT) from None

    def error(self, what_it_did: str) -> AudioError:
        """Names only the host and port: the rest of an address may hold a password or a key."""
        return AudioError(f"The {self.kind} at {self.url.netloc.decode()} {what_it_did}")

    def unreachable(self, cause: Exception) -> AudioError:
        if "CERTIFICATE" in str(cause):
            return self.error("has a certificate that is not trusted. Name its authority's in SSL_CERT_FILE.")
        return self.error("cannot be reached. Check the address, and that it is running.")

    def failed(self, cause: httpx.HTTPError | TimeoutError) -> AudioError:
        if isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
            return self.unreachable(cause)
        if isinstance(cause, httpx.TimeoutException | TimeoutError):
            return self.error("did not answer in time. Try again, or give it a smaller model.")
        return self.stopped_short()

    def stopped_short(self) -> AudioError:
        return self.error("stopped short. Try again, or look at its log.")

    def rejected_key(self) -> AudioError:
        """Never with the server's words, which repeat the key, whole or in part."""
        problem = "rejected the API key" if self._key else "needs an API key"
        return self.error(f"{problem}. Put a valid one in {self.key_hint}.")

    def refused(self, status: int, body: bytes) -> AudioError:
        """For any answer that is not what was asked for, one with status 200 too."""
        reason = self.reason(error_message(body) or "")
        if status == HTTPStatus.UNAUTHORIZED:
            return self.rejected_key()
        if status == HTTPStatus.FORBIDDEN:
            return self.error(f"denied access (HTTP 403). Check the API key in {self.key_hint}.")
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return self.error(f"hit a rate limit or quota (HTTP 429){reason}. Wait a little.")
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return self.error(f"failed (HTTP {status}){reason}. Try again, or look at its log.")
        if status >= HTTPStatus.BAD_REQUEST:
            return self.error(
                f"refused the request (HTTP {status}){reason}. "
                "Check its settings; the address usually ends in /v1."
            )
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            return self.error(f"redirects elsewhere (HTTP {status}). Give the address that it leads to.")
        return self.error(f"sent something unexpected{reason}. Check the address, which usually ends in /v1.")

    def reason(self, message: str) -> str:
        """The server's own words as the end of a sentence, without the key."""
        words = quoted(message, self._key)
        return f": {words}" if words else ""

    @property
    def _key(self) -> str:
        return (self.api_key or "").strip()
