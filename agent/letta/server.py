"""Where an App Server is, and what its failures mean, in words for a person."""

from contextlib import suppress
from http import HTTPStatus

import aiohttp
from yarl import URL

from saywell.app.system.errors import AgentError
from saywell.app.system.text import quoted

_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}
_STOP_REASONS = {
    "cancelled": "Letta's reply was stopped from elsewhere. Retry to ask again.",
    "max_tokens_exceeded": "Letta's model reached its token limit before the reply ended. "
    "Ask for less, or raise the limit in Letta.",
    "max_steps": "Letta reached its limit of steps before the reply ended. Ask it to go on.",
}


class Server:
    def __init__(self, url: str, key: str | None) -> None:
        self.url = _parse(url)
        self._key = (key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise AgentError("The Letta server's token has characters that no token has. Copy it again.")
        self.headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        self.shown = f"Letta server at {self.url.with_query(None)}"  # a proxy's key may be in the query

    def quote(self, text: str | None) -> str:
        return quoted(text or "", self._key)

    def refused(self, what: str, error: str | None) -> AgentError:
        reason = self.quote(error) or "it gave no reason"
        return AgentError(f"The {self.shown} would not {what}: {reason}. Try again, or look at its log.")

    def ended_badly(self, stop_reason: str, error: str | None) -> str:
        failed = f"Letta failed during the reply: {self.quote(error or stop_reason)}. Try again."
        return _STOP_REASONS.get(stop_reason, failed)

    def unreachable(self, error: Exception) -> AgentError:
        match error:
            case aiohttp.WSServerHandshakeError():
                return AgentError(f"The {self.shown} {self._answered(error.status)}")
            case aiohttp.ClientConnectorCertificateError():
                return AgentError(
                    f"The certificate of the {self.shown} is not trusted. "
                    "Check the address, or name its authority's certificate in SSL_CERT_FILE."
                )
            case aiohttp.ClientSSLError():
                return AgentError(
                    f"No secure connection to the {self.shown}. Its address may start with ws://."
                )
            case _:
                return AgentError(
                    f"Cannot reach the {self.shown}. Check the address, and that `letta server` is running."
                )

    def _answered(self, status: int) -> str:
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            problem = "rejected the token" if self._key else "needs a token"
            return f"{problem} (HTTP {status}). Give the one from its --ws-token-file as the agent's API key."
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return "hit a rate limit (HTTP 429). Wait a little, then try again."
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return f"failed (HTTP {status}). Try again, or look at its log."
        return f"opened no websocket (HTTP {status}). Use the address that `letta server --listen` prints."


def _parse(written: str) -> URL:
    with suppress(ValueError, KeyError):
        url = URL(written.strip())
        if url.user or url.password:
            raise AgentError("The Letta server's address cannot hold a password. Give it as the API key.")
        if url.host:
            path = "/ws" if url.path == "/" else url.path
            return url.with_scheme(_SCHEMES[url.scheme]).with_path(path, keep_query=True)
    raise AgentError("The Letta server's address is not a valid URL. Write it like ws://127.0.0.1:4500.")
