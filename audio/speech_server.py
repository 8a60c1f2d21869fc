"""A speech server that the user has named: its address, its key, and its failures in words."""

from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import TypeVar

import httpx

from saywell.app.ports.audio import AudioError
from saywell.app.system.network.api_key import ApiKey
from saywell.app.system.network.connections import REMOTE_IDLE_SECONDS, UNUSABLE_ENVIRONMENT, authorities
from saywell.app.system.network.urls import http_url, is_loopback
from saywell.app.system.text import error_message

KEY_HINT = "OPENAI_API_KEY"
CONNECT_SECONDS = 4.0  # the user is waiting, and a server that takes longer is not there

DROPPED = (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError)
"""How a kept connection fails when the server has just closed it."""

Client = TypeVar("Client", httpx.Client, httpx.AsyncClient)


class SpeechServer:
    """`kind` is what messages call it, such as "speech server". A bad address is refused on first use."""

    def __init__(
        self, kind: str, base_url: str, api_key: str | None, key_hint: str, *, websocket: bool = False
    ) -> None:
        self._kind, self._base_url, self._websocket = kind, base_url, websocket
        self.key = ApiKey(api_key, key_hint)

    @property
    def url(self) -> httpx.URL:
        example = "http://localhost:8000/v1"
        return http_url(self._base_url, self._kind, example, AudioError, websocket=self._websocket)

    @property
    def is_local(self) -> bool:
        return is_loopback(self.url.host)

    def headers(self) -> dict[str, str]:
        """Raises when the address or the key cannot be right."""
        url, headers = self.url, self.key.headers(AudioError)
        return {} if url.userinfo else headers  # a password in the address takes the same header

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
                headers=self.headers(),
                timeout=httpx.Timeout(seconds, connect=CONNECT_SECONDS),
                limits=httpx.Limits(keepalive_expiry=REMOTE_IDLE_SECONDS),
                verify=authorities(),
                trust_env=not self.is_local,
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            raise AudioError(UNUSABLE_ENVIRONMENT) from None

    def error(self, what_it_did: str) -> AudioError:
        """Names only the host and port: the rest of an address may hold a password or a key."""
        return AudioError(f"The {self._kind} at {self.url.netloc.decode()} {what_it_did}")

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

    def refused(self, status: int, body: bytes) -> AudioError:
        """For any answer that is not what was asked for, one with status 200 too."""
        reason = self.key.reason(error_message(body))
        if status == HTTPStatus.UNAUTHORIZED:
            return self.error(self.key.rejected)
        if status == HTTPStatus.FORBIDDEN:
            return self.error(f"denied access (HTTP 403). Check the API key in {self.key.hint}.")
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
