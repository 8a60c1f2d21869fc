"""A speech server that the user has named: its address, its key, and its failures in words."""

from http import HTTPStatus

import httpx

from saywell.app.ports.audio import AudioError
from saywell.app.system.network.api_key import ApiKey
from saywell.app.system.network.connections import Pool, new_client
from saywell.app.system.network.failures import NOT_CONNECTED, refusal, unreachable
from saywell.app.system.network.urls import http_url
from saywell.app.system.text import error_message

KEY_HINT = "OPENAI_API_KEY"
CONNECT_SECONDS = 4.0  # the user is waiting, and a server that takes longer is not there

DROPPED = (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError)
"""How a kept connection fails when the server has just closed it."""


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

    def headers(self) -> dict[str, str]:
        """Raises when the address or the key cannot be right."""
        url, headers = self.url, self.key.headers(AudioError)
        return {} if url.userinfo else headers  # a password in the address takes the same header

    def route(self, path: str) -> httpx.URL:
        """People paste the whole address as often as its base."""
        return self.url.copy_with(path=self.url.path.rstrip("/").removesuffix(path) + path)

    def client(self, seconds: float) -> httpx.Client:
        timeout = httpx.Timeout(seconds, connect=CONNECT_SECONDS)
        return new_client(httpx.Client, self.url, self.headers(), timeout, AudioError, repeatable=True)

    def pool(self) -> Pool:
        timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
        return Pool(self.url, self.headers(), timeout, error=AudioError, repeatable=True)

    @property
    def _shown(self) -> str:
        """With only the host and port: the rest of an address may hold a password or a key."""
        return f"{self._kind} at {self.url.netloc.decode()}"

    def error(self, what_it_did: str) -> AudioError:
        return AudioError(f"The {self._shown} {what_it_did}")

    def unreachable(self, cause: Exception) -> AudioError:
        return AudioError(unreachable(self._shown, cause))

    def failed(self, cause: httpx.HTTPError | TimeoutError) -> AudioError:
        if isinstance(cause, NOT_CONNECTED):
            return self.unreachable(cause)
        if isinstance(cause, httpx.TimeoutException | TimeoutError):
            return self.error("did not answer in time. Try again, or give it a smaller model.")
        return self.stopped_short()

    def stopped_short(self) -> AudioError:
        return self.error("stopped short. Try again, or look at its log.")

    def refused(self, status: int, body: bytes) -> AudioError:
        """For any answer that is not what was asked for, one with status 200 too."""
        # The words of a 403 may repeat a part of the key.
        reason = "" if status == HTTPStatus.FORBIDDEN else self.key.reason(error_message(body))
        if usual := refusal(status, self.key, reason):
            return self.error(usual)
        if status >= HTTPStatus.BAD_REQUEST:
            return self.error(
                f"refused the request (HTTP {status}){reason}. "
                "Check its settings; the address usually ends in /v1."
            )
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            return self.error(f"redirects elsewhere (HTTP {status}). Give the address that it leads to.")
        return self.error(f"sent something unexpected{reason}. Check the address, which usually ends in /v1.")
